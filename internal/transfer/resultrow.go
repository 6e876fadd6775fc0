package transfer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// result returns a cell that an earlier import added to a row, or "" if the file is no result sheet.
func (im *Import) result(r sheet.Row, column string) string {
	if at, ok := im.results[column]; ok {
		return strings.TrimSpace(r.Cells[at])
	}
	return ""
}

// resultURLs returns the short URLs that an earlier import gave a row. A row that could not be split has none, since
// its cells may have slipped into other columns.
func (im *Import) resultURLs(r sheet.Row) []string {
	if r.Problem != "" {
		return nil
	}
	return strings.Fields(im.result(r, resultShortURL))
}

// rememberedChoices returns the choices of the import that wrote a result sheet, or nil.
func (im *Import) rememberedChoices() (*Choices, error) {
	if !im.results.has(resultMessage) {
		return nil, nil //nolint:nilnil // Most files remember nothing.
	}
	for row, err := range im.table.Rows() {
		if err != nil {
			return nil, err
		}
		if c := choicesIn(im.result(row, resultMessage)); c != nil {
			return c, nil
		}
	}
	return nil, nil //nolint:nilnil // The import that wrote the sheet had no options.
}

// A row that could not be split has its pieces in the wrong columns of a result sheet, where they look like a good row.
// So its message gets a checksum of the cells, and it fails again until one of them is changed.
const untouchedAdvice = " Put each cell in its column. If they are right as they are, empty result_status."

var (
	unsplitProblem = regexp.MustCompile(`^(?:The row has \d+ cells, and the header \d+\. Put quotes around text that contains the separator\.|A quote in this row is never closed\.)`)
	checksumMark   = regexp.MustCompile(`\[cells ([0-9a-f]{8})\]`)
)

func (im *Import) checksumRemark(r sheet.Row) string { return "[cells " + im.checksum(r) + "]" }

// checksum leaves out the values of cells with no letter, which a spreadsheet program may rewrite in any way.
func (im *Import) checksum(r sheet.Row) string {
	var texts []string
	for _, column := range im.own {
		switch text := sheet.Steady(r.Cells[column]); {
		case strings.ContainsFunc(text, unicode.IsLetter):
			texts = append(texts, text)
		case text != "":
			texts = append(texts, "0")
		}
	}
	return fmt.Sprintf("%08x", uint32(xxh3.HashString(strings.Join(texts, "\x00"))))
}

// untouchedProblem returns the problem of a result sheet's row that could not be split and has not been mended, or "".
func (im *Import) untouchedProblem(r sheet.Row) string {
	if im.result(r, resultStatus) != string(Failed) {
		return ""
	}
	message := im.result(r, resultMessage)
	problem := unsplitProblem.FindString(message)
	if problem == "" {
		return ""
	}
	var untouched bool
	if mark := checksumMark.FindStringSubmatch(message); mark != nil {
		untouched = mark[1] == im.checksum(r)
	} else if strings.HasPrefix(problem, "A quote") {
		// The sheets of earlier releases have no checksum, but show the damage itself.
		untouched = slices.ContainsFunc(im.own, func(column int) bool { return strings.Count(r.Cells[column], `"`)%2 == 1 })
	} else {
		untouched = len(im.own) > 0 && strings.Contains(r.Cells[im.own[len(im.own)-1]], ",")
	}
	if !untouched {
		return ""
	}
	return problem + untouchedAdvice
}
