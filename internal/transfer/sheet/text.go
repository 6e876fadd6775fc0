package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// sampleLines is how many lines are tried with each separator.
const sampleLines = 200

func (t *Table) readText(ctx context.Context, r io.Reader, options Options) error {
	named, err := htmlindex.Get(cmp.Or(options.Encoding, "utf-8"))
	if err != nil {
		return fault.BadField("encoding", "The encoding %q is not known. Some that are: utf-8, gbk, big5, shift_jis, euc-kr, windows-1252.", options.Encoding)
	}
	if named == unicode.UTF8 {
		// The UTF-8 decoder replaces bad bytes in silence. Without it, the validator below reports them.
		named = encoding.Nop
	}
	in := newLines(transform.NewReader(r, transform.Chain(unicode.BOMOverride(named.NewDecoder()), encoding.UTF8Validator)))
	var head []line
	for size := 0; len(head) < sampleLines && size < MaxLineBytes; {
		l, err := in.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if len(head) > 0 || !blank(l.text) && !fence(l.text) {
			head, size = append(head, l), size+len(l.text)
		}
	}
	if len(head) == 0 {
		return nil
	}
	in.again = head
	first := max(0, slices.IndexFunc(head, func(l line) bool { return !blank(l.text) && !comment(l.text) }))
	switch start := strings.Join(strings.Fields(head[first].text), ""); {
	case strings.HasPrefix(start, `{"`):
		return t.readNDJSON(ctx, in)
	case start == "[" || start == "{" || strings.HasPrefix(start, "[{"):
		return unreadable("The file is one JSON document. Send CSV, a workbook, or NDJSON with one object on each line.")
	default:
		return t.readCSV(ctx, in, options)
	}
}

// fence reports whether a line is the edge of a Markdown code block, as around a table copied from a chat.
func fence(text string) bool { return strings.HasPrefix(text, "```") }

// comment reports whether a line of NDJSON is a remark.
func comment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") }

type line struct {
	number int
	text   string
}

// lines splits text at any kind of line end.
type lines struct {
	scanner *bufio.Scanner
	ended   int
	// again holds lines that were read ahead. They are given out before any new ones.
	again []line
}

func newLines(r io.Reader) *lines {
	l := &lines{scanner: bufio.NewScanner(r)}
	l.scanner.Buffer(make([]byte, writeBuffer), MaxLineBytes)
	l.scanner.Split(l.split)
	return l
}

func (l *lines) split(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0 && l.scanner.Err() == nil:
		return len(data), data, nil
	case end < 0, !atEOF && end == len(data)-1 && data[end] == '\r':
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	default:
		return end + 1, data[:end], nil
	}
}

func (l *lines) next() (line, error) {
	if len(l.again) > 0 {
		first := l.again[0]
		l.again = l.again[1:]
		return first, nil
	}
	if l.scanner != nil && l.scanner.Scan() {
		l.ended++
		return line{l.ended, l.scanner.Text()}, nil
	}
	if l.scanner == nil {
		return line{}, io.EOF
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return line{}, fault.BadField("encoding", "Line %d is not UTF-8 text. Set the encoding option to what the file was saved in, such as gbk or windows-1252, or save it as UTF-8.", l.ended+1)
	case errors.Is(err, bufio.ErrTooLong):
		return line{}, tooLarge("Line %d is longer than the limit of %d MiB.", l.ended+1, MaxLineBytes>>20)
	default:
		return line{}, cmp.Or(err, io.EOF)
	}
}
