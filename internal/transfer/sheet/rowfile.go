package sheet

import (
	"bufio"
	"encoding/binary"
	"io"
	"iter"
	"math"
	"os"
	"slices"
)

// Scratch is a temporary file that leaves nothing behind, even if the process is killed.
type Scratch struct {
	*os.File
	named bool
}

// NewScratch makes a Scratch in the system's folder for temporary files.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "hoptrail-")
	if err != nil {
		return nil, err
	}
	// Windows cannot remove a file that is open, so there Close removes it.
	return &Scratch{File: file, named: os.Remove(file.Name()) != nil}, nil
}

// Content reads the file from its start.
func (s *Scratch) Content() io.Reader { return io.NewSectionReader(s, 0, math.MaxInt64) }

// Close frees the file.
func (s *Scratch) Close() error {
	if s.named {
		defer os.Remove(s.Name())
	}
	return s.File.Close()
}

// rowFile keeps a table's rows on disk. A record is its size in 4 bytes, the row's line number, and then the row's problem
// and cells, each as a length and a text.
type rowFile struct {
	file   *Scratch
	out    *bufio.Writer
	record []byte
}

func newRowFile() (*rowFile, error) {
	file, err := NewScratch()
	if err != nil {
		return nil, err
	}
	return &rowFile{file: file, out: bufio.NewWriterSize(file, writeBuffer)}, nil
}

func (f *rowFile) append(row Row) error {
	f.record = binary.AppendUvarint(append(f.record[:0], 0, 0, 0, 0), uint64(row.Line))
	f.add(row.Problem)
	for _, cell := range row.Cells[:min(len(row.Cells), MaxColumns)] {
		f.add(cell)
	}
	binary.LittleEndian.PutUint32(f.record, uint32(len(f.record)-4))
	_, err := f.out.Write(f.record)
	return err
}

func (f *rowFile) add(text string) {
	f.record = append(binary.AppendUvarint(f.record, uint64(len(text))), text...)
}

func (f *rowFile) flush() error { return f.out.Flush() }

func (f *rowFile) all(rows, width int) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		in := bufio.NewReaderSize(f.file.Content(), writeBuffer)
		record := make([]byte, 4)
		for range rows {
			_, err := io.ReadFull(in, record[:4])
			if err == nil {
				size := int(binary.LittleEndian.Uint32(record[:4]))
				record = slices.Grow(record[:0], size)[:size]
				_, err = io.ReadFull(in, record)
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			if !yield(decodeRow(record, width), nil) {
				return
			}
		}
	}
}

func decodeRow(record []byte, width int) Row {
	line, at := binary.Uvarint(record)
	text := string(record)
	texts := make([]string, 1+width)
	for i := 0; i < len(texts) && at < len(record); i++ {
		size, n := binary.Uvarint(record[at:])
		texts[i] = text[at+n : at+n+int(size)]
		at += n + int(size)
	}
	return Row{Line: int(line), Problem: texts[0], Cells: texts[1:]}
}
