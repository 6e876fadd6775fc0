package sheet

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

const (
	// noSeparator reads each line as one cell, as in a plain list of URLs, which may have commas in them.
	noSeparator = "\n"
	// maxRowLines is how far a closing quote is looked for.
	maxRowLines = 1000
)

func (t *Table) readCSV(ctx context.Context, in *lines, options Options) error {
	t.Format = CSV
	rows := &csvRows{in: in}
	if named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(in.again[0].text, `" `)), "sep="); ok && len(named) == 1 {
		rows.separator, in.again = named, in.again[1:]
	} else {
		rows.separator = findSeparator(in.again, options.Known)
	}
	t.separator = rows.separator
	head, err := sample(rows.next)
	if err != nil {
		return err
	}
	return t.keepBelow(ctx, head, findHeader(head, options.Known), rows.next)
}

// findSeparator picks the separator that gives the header the most known names. On a tie, it picks the one that gives
// the most rows as many cells as the header has.
func findSeparator(head []line, known func(string) bool) string {
	best, bestScore := noSeparator, []int{0, 0, 0}
	for _, separator := range []string{",", ";", "\t", "|"} {
		rows, _ := sample((&csvRows{in: &lines{again: head}, separator: separator}).next) // Lines in memory cannot fail.
		h := findHeader(rows, known)
		alike := 0
		for _, row := range rows[h.index+1:] {
			if len(row.Cells) == h.width {
				alike++
			}
		}
		if len(rows) == 0 {
			return separator
		}
		if h.width < 2 || h.index < 0 && 2*alike <= len(rows) {
			continue
		}
		if score := []int{h.known, alike, h.width}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// csvRows parses CSV. encoding/csv either refuses an unmatched quote or lets it swallow the rows that follow, while here it
// spoils its own row at most.
type csvRows struct {
	in        *lines
	separator string
	// rest is what is left of the row's current line, and taken are the row's lines after its first.
	rest  string
	taken []line
	// size counts the bytes of all the row's lines.
	size int
}

var errUnclosed = errors.New("unclosed quote")

func (c *csvRows) next() (Row, error) {
	first, err := c.in.next()
	if err != nil || fence(first.text) {
		return Row{}, err
	}
	row := Row{Line: first.number, Cells: make([]string, 0, min(MaxColumns, strings.Count(first.text, c.separator)+1))}
	c.rest, c.taken, c.size = first.text, nil, len(first.text)
	for more := true; more; {
		if len(row.Cells) == MaxColumns {
			// What is past the last possible column stays one cell, since a line of separators would make a million.
			row.Cells = append(row.Cells, strings.Trim(c.rest, c.separator))
			break
		}
		var cell string
		cell, more, err = c.cell()
		if errors.Is(err, errUnclosed) {
			c.in.again = append(c.taken, c.in.again...)
			row.Cells, row.Problem = strings.SplitN(first.text, c.separator, MaxColumns+1), "A quote in this row is never closed."
			return row, nil
		}
		if err != nil {
			return Row{}, err
		}
		row.Cells = append(row.Cells, cell)
	}
	return row, nil
}

func (c *csvRows) cell() (cell string, more bool, err error) {
	if quoted, ok := strings.CutPrefix(strings.TrimLeft(c.rest, " "), `"`); ok {
		before := len(c.taken)
		cell, after, err := c.unquote(quoted)
		if err != nil {
			return "", false, err
		}
		if c.rest, more = strings.CutPrefix(after, c.separator); more || after == "" {
			return cell, more, nil
		}
		if len(c.taken) > before {
			return "", false, errUnclosed
		}
		// Text goes on after the quote, as in `"Best" deals`, so the quotes are part of it.
		c.rest = `"` + quoted
	}
	cell, c.rest, more = strings.Cut(c.rest, c.separator)
	return cell, more, nil
}

// unquote reads up to the closing quote, over as many lines as it takes.
func (c *csvRows) unquote(text string) (cell, after string, err error) {
	var b strings.Builder
	for {
		part, rest, closed := strings.Cut(text, `"`)
		b.WriteString(part)
		switch {
		case closed && strings.HasPrefix(rest, `"`):
			b.WriteByte('"')
			text = rest[1:]
		case closed:
			return b.String(), strings.TrimLeft(rest, " "), nil
		case len(c.taken) == maxRowLines || c.size > MaxLineBytes:
			return "", "", errUnclosed
		default:
			l, err := c.in.next()
			if errors.Is(err, io.EOF) {
				err = errUnclosed
			}
			if err != nil {
				return "", "", err
			}
			b.WriteByte('\n')
			c.taken, c.size, text = append(c.taken, l), c.size+len(l.text), l.text
		}
	}
}
