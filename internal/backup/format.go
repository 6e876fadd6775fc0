// Package backup writes everything that an install holds into one archive, and restores it into an empty one of either size.
//
// An archive is one Zstandard stream of lines, whose fields are parted by tabs:
//
//	hoptrail-backup  <format>  <time>
//	\Schema  <the link store's last migration>
//	\Table  <name>  <column>...     and then its rows, for each table of the link store
//	\Clicks  <column>...            and then its rows
//	\Conversions  <column>...       and then its rows
//	\End  <SHA-256 of all lines before this one>
//
// In a row, \N is null, and \\, \t and \n stand for those bytes. Every other byte is itself.
package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	magic = "hoptrail-backup"
	// format changes only when an older reader would misread an archive. New tables and columns need no new one.
	format = 1

	schemaMark      = `\Schema`
	tableMark       = `\Table`
	clicksMark      = `\Clicks`
	conversionsMark = `\Conversions`
	endMark         = `\End`
	null            = `\N`

	// maxLine is above the largest row that the link store can hold, with every byte escaped.
	maxLine   = 128 << 20
	maxWindow = 128 << 20
)

var (
	escaper   = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n")
)

func appendText(line []byte, text string) []byte { return append(line, escaper.Replace(text)...) }

// lineWriter writes the lines of an archive, and sums them.
type lineWriter struct {
	zipped *zstd.Encoder
	sum    hash.Hash
	out    *bufio.Writer
	line   []byte
}

func newLineWriter(w io.Writer) (*lineWriter, error) {
	// One core is enough to keep up with the stores, and leaves the others to redirects.
	zipped, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	sum := sha256.New()
	return &lineWriter{zipped: zipped, sum: sum, out: bufio.NewWriterSize(io.MultiWriter(zipped, sum), 64<<10)}, err
}

// heading writes fields that need no escapes.
func (w *lineWriter) heading(fields ...string) error {
	_, err := w.out.WriteString(strings.Join(fields, "\t") + "\n")
	return err
}

// row writes n fields, which field appends to the line.
func (w *lineWriter) row(n int, field func(line []byte, i int) []byte) error {
	w.line = w.line[:0]
	for i := range n {
		w.line = append(field(w.line, i), '\t')
	}
	w.line[len(w.line)-1] = '\n'
	_, err := w.out.Write(w.line)
	return err
}

func (w *lineWriter) end() error {
	if err := w.out.Flush(); err != nil {
		return err
	}
	return errors.Join(w.heading(endMark, hex.EncodeToString(w.sum.Sum(nil))), w.out.Flush(), w.zipped.Close())
}

// lineReader reads the lines of an archive, and sums them.
type lineReader struct {
	unzipped *zstd.Decoder
	lines    *bufio.Scanner
	sum      hash.Hash
	// fields are those of the present line, still escaped.
	fields []string
}

func newLineReader(r io.Reader) (*lineReader, error) {
	unzipped, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(unzipped)
	lines.Buffer(make([]byte, 64<<10), maxLine)
	// bufio.ScanLines would drop a carriage return, which here is data.
	lines.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if i := bytes.IndexByte(data, '\n'); i >= 0 {
			return i + 1, data[:i+1], nil
		}
		if atEnd && len(data) > 0 {
			return 0, nil, io.ErrUnexpectedEOF
		}
		return 0, nil, nil
	})
	return &lineReader{unzipped: unzipped, lines: lines, sum: sha256.New()}, nil
}

func (r *lineReader) next() error {
	if !r.lines.Scan() {
		if err := r.lines.Err(); err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			return damaged(err.Error())
		}
		return damaged("it is cut short")
	}
	line := r.lines.Bytes()
	r.fields = r.fields[:0]
	for field := range strings.SplitSeq(string(line[:len(line)-1]), "\t") {
		r.fields = append(r.fields, field)
	}
	if r.fields[0] != endMark {
		r.sum.Write(line)
	}
	return nil
}

// atHeading tells a heading from a row, in which no field starts with a backslash and a capital other than \N.
func (r *lineReader) atHeading() bool {
	first := r.fields[0]
	return len(first) > 2 && first[0] == '\\' && first[1] >= 'A' && first[1] <= 'Z'
}

// end checks the last line, and returns the checksum.
func (r *lineReader) end() (string, error) {
	sum := hex.EncodeToString(r.sum.Sum(nil))
	if len(r.fields) != 2 || r.fields[1] != sum {
		return "", damaged("its checksum is wrong")
	}
	if r.lines.Scan() || r.lines.Err() != nil {
		return "", damaged("its last bytes are wrong")
	}
	return sum, nil
}

func textOf(field string) string {
	if strings.IndexByte(field, '\\') < 0 {
		return field
	}
	return unescaper.Replace(field)
}

func valueOf(field string) sql.NullString {
	if field == null {
		return sql.NullString{}
	}
	return sql.NullString{String: textOf(field), Valid: true}
}

func damaged(cause string) error {
	return fault.New(fault.Invalid, "damaged_archive", "The archive is damaged: %s.", cause)
}

var errNewer = fault.New(fault.Invalid, "newer_archive", "The archive was made by a newer Hoptrail. Upgrade this one first.")
