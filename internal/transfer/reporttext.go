package transfer

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// shownRows is how many failures and notes are printed. The result sheet has all.
const shownRows = 20

var likenessWords = map[string]string{"slug": "the slug", "clicks": "a total of clicks", "expires_at": "an expiry"}

// Print writes the report for a terminal. It returns an error if a row failed, so that a script notices.
func (r *Report) Print(w io.Writer, kind Kind) error {
	var used, unused []string
	for _, column := range r.File.Columns {
		if column.Field == "" {
			unused = append(unused, strconv.Quote(column.Name))
		} else {
			used = append(used, fmt.Sprintf("%q as %s", column.Name, column.Field))
		}
	}
	fmt.Fprintf(w, "Read %s.\n", strings.Join(used, ", "))
	if len(unused) > 0 {
		fmt.Fprintf(w, "Left out %s.\n", strings.Join(unused, ", "))
	}
	for _, column := range r.File.Columns {
		if column.LooksLike != "" {
			fmt.Fprintf(w, "Warning: %q looks like %s, and is not read. To read it, add --map %q.\n", column.Name, likenessWords[column.LooksLike], column.LooksLike+":"+column.Name)
		}
	}
	if r.File.Remembered != nil {
		fmt.Fprintln(w, "The result sheet remembers the options of its first import. They hold unless you give others.")
	}
	if others := r.File.OtherWorksheets; len(others) > 0 {
		fmt.Fprintf(w, "Read the sheet %q, and not %q.\n", r.File.Worksheet, others)
	}
	for _, d := range r.Domains {
		fmt.Fprintf(w, "%s is not registered, so %s stands for it (%s: %d).\n", d.Host, d.Used, kind, d.Count)
	}
	shown := 0
	for _, row := range r.Rows {
		if row.Code == "" || row.Code == "unregistered_domain" {
			continue
		}
		if shown++; shown > shownRows {
			fmt.Fprintln(w, "There are more. --result writes every row with its outcome to a file.")
			break
		}
		fmt.Fprintf(w, "Line %d: %s\n", row.Line, row.Error+row.Note)
	}
	fmt.Fprintf(w, "%d created, %d unchanged, %d failed.\n", r.Created, r.Unchanged, r.Failed)
	if r.Shared > 0 {
		fmt.Fprintf(w, "Rows that share the link of an earlier row: %d. --link-per-row gives each its own.\n", r.Shared)
	}
	if r.Balances > 0 {
		fmt.Fprintf(w, "Links that were here without an opening balance, and get the file's: %d.\n", r.Balances)
	}
	if r.DryRun {
		fmt.Fprintln(w, "This was a dry run: nothing was stored.")
	}
	if r.Failed > 0 {
		return errors.New("some rows failed; correct them and import the file again, which adds only what is missing")
	}
	return nil
}
