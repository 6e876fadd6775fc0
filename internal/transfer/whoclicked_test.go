package transfer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestALargeMailingHasEachRecipientOnceWithTheirOwnClicks(t *testing.T) {
	in := newInstall(t)
	const recipients = 5002
	var file strings.Builder
	file.WriteString("url,title,tags\n")
	for i := range recipients {
		fmt.Fprintf(&file, "https://example.com/%d,%d,mailing\n", i, i)
	}
	_, err := in.run(transfer.Links, file.String(), transfer.Options{})
	in.must(err)
	at, links := time.Date(2025, time.March, 2, 9, 0, 0, 0, time.UTC), in.stored()
	var clicks []clickstore.Click
	for _, i := range []int{0, 4999, 5000, 5000} {
		clicks = append(clicks, clickstore.Click{ID: uint64(len(clicks)), Time: at, Workspace: in.actor.Workspace, Link: links[i].ID})
	}
	in.must(in.clicks.Insert(t.Context(), clicks))

	file.Reset()
	q := clickstore.Query{Workspace: in.actor.Workspace, From: at, To: at.Add(time.Hour)}
	in.must(in.transfer.ExportWhoClicked(t.Context(), q, "mailing", time.UTC, sheet.CSV, &file))
	rows, clicked := in.cells(file.String())[1:], map[string]string{}
	in.equal("rows", len(rows), recipients)
	for _, row := range rows {
		if title, count := row[2], row[4]; count != "0" {
			clicked[title] = count
		}
	}
	in.equal("who clicked", clicked, map[string]string{links[0].Title: "1", links[4999].Title: "1", links[5000].Title: "2"})
}
