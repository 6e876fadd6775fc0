package sheet

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// sampleRows is how many rows are searched for the header.
const sampleRows = 50

// dataCell matches what is never a column's name: a web address, a number, a date or a time.
var dataCell = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|(mailto|tel):\S|www\.|[^\s/]+\.[a-z]{2,}/|[a-z0-9.-]+\.(com|org|net|io)$|\d[\d\s.,:/+TZ-]*$)`)

// header is where a grid's column names are.
type header struct {
	// index is the header's row in the sample, or -1 if there is none.
	index int
	// known counts the names that the caller expects.
	known int
	width int
}

// sample returns the first rows that have anything in them.
func sample(next source) ([]Row, error) {
	var rows []Row
	for len(rows) < sampleRows {
		row, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if filled(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func hasData(row Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell string) bool { return dataCell.MatchString(strings.TrimSpace(cell)) })
}

// findHeader picks the first row with the most known names. Where no name is known, it picks the fullest row above
// the data.
func findHeader(rows []Row, known func(string) bool) header {
	best, fullest, width := header{index: -1}, 0, 0
	for i, row := range rows {
		fullest, width = max(fullest, filled(row.Cells)), max(width, extent(row.Cells))
		names := 0
		for _, cell := range row.Cells {
			if known != nil && known(cell) {
				names++
			}
		}
		// A row with one known name beside a URL, a number or a date is no header. It may be a detail above the table,
		// such as "Created,2025-01-31".
		if names == 0 || names == 1 && hasData(row) {
			continue
		}
		// A title such as "Links" may stand right above a header with one known name.
		belowTitle := names == best.known && best.index == i-1 && filled(rows[i-1].Cells) == 1
		if names > best.known || belowTitle {
			best = header{index: i, known: names, width: len(row.Cells)}
		}
	}
	if best.index >= 0 && (best.known > 1 || !titleOfTable(rows, best.index)) {
		return best
	}
	best = header{index: -1, width: width}
	for i, row := range rows {
		switch cells := filled(row.Cells); {
		case hasData(row) && (cells == fullest || cells > 2):
			return best
		case !hasData(row) && 2*cells > fullest && (best.index < 0 || cells > filled(rows[best.index].Cells)):
			best = header{index: i, width: len(row.Cells)}
		}
	}
	return best
}

// titleOfTable reports whether a row is a lone cell above a wider row of names.
func titleOfTable(rows []Row, i int) bool {
	return filled(rows[i].Cells) == 1 && i+1 < len(rows) && filled(rows[i+1].Cells) > 1 && !hasData(rows[i+1])
}
