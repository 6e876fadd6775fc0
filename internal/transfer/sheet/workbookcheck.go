package sheet

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// The limits of the XML inside a workbook. Each bounds something that excelize holds in memory.
const (
	// maxPieceBytes holds for the XML of one row, one shared string, or any one tag or text.
	maxPieceBytes    = 2 * MaxLineBytes
	maxSharedStrings = 5_000_000
	// maxOtherElements holds for what is neither a sheet nor a string, such as styles.
	maxOtherElements = 500_000
	maxDepth         = 32
)

// partCheck reads the XML of a workbook's parts in a fixed amount of memory, and refuses what is past a limit.
type partCheck struct {
	// stringSizes has the length of each shared string. A cell names one by its number, so a short row can stand for
	// a great deal of text.
	stringSizes   []int32
	textBytes     int64
	otherElements int
}

// position is where a partCheck is in one part.
type position struct {
	root  string
	depth int
	// pieceDepth is the depth of the sheetData or si element that is open, or 0.
	pieceDepth int
	row        int
	rowBytes   int
	// shared is true in a cell that names a shared string, and value collects the text since the last tag.
	shared bool
	value  []byte
}

func (c *partCheck) part(ctx context.Context, part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return notWorkbook()
	}
	defer content.Close()
	piece := &io.LimitedReader{R: content, N: maxPieceBytes}
	decoder := xml.NewDecoder(piece)
	decoder.CharsetReader = charset.NewReaderLabel
	at, isTable := &position{}, partName(part) == sharedStringsPart
	for {
		token, err := decoder.Token()
		switch {
		case piece.N == 0 && at.row > 0 && at.pieceDepth > 0:
			return rowTooLong(at.row)
		case piece.N == 0:
			return tooLarge("The workbook has a text longer than the limit of %d MiB. Shorten it.", MaxLineBytes>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			// excelize would take the damage for the sheet's end, and the rows below it would be lost in silence.
			return notWorkbook()
		}
		row := at.row
		switch token := token.(type) {
		case xml.StartElement:
			err = c.open(at, token, isTable)
		case xml.EndElement:
			err = c.close(at, isTable)
		case xml.CharData:
			if at.pieceDepth > 0 {
				at.value = append(at.value, token...)
			}
		}
		if err == nil && (at.pieceDepth == 0 || at.row != row) {
			piece.N, err = maxPieceBytes, ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

func (c *partCheck) open(at *position, element xml.StartElement, isTable bool) error {
	name := element.Name.Local
	if at.depth++; at.depth == 1 {
		at.root = name
	}
	at.value = at.value[:0]
	switch {
	case at.depth > maxDepth:
		return notWorkbook()
	case isTable && name == "si" && at.pieceDepth == 0:
		at.pieceDepth, c.stringSizes = at.depth, append(c.stringSizes, 0)
		if len(c.stringSizes) > maxSharedStrings {
			return tooLarge("The workbook has more than the limit of %d different texts. Save it as CSV.", maxSharedStrings)
		}
	case isTable:
	case at.root != "worksheet":
		if c.otherElements++; c.otherElements > maxOtherElements {
			return tooLarge("The workbook has more than the limit of %d styles and other settings. Save it as CSV.", maxOtherElements)
		}
	case name == "sheetData" && at.pieceDepth == 0:
		at.pieceDepth = at.depth
	case name == "row" && at.depth == at.pieceDepth+1:
		number, err := strconv.Atoi(attribute(element, "r"))
		if err != nil {
			number = at.row + 1
		}
		// excelize joins rows that do not count up, so they count as one here too.
		if number > at.row {
			at.row, at.rowBytes = number, 0
		}
	case name == "c":
		at.shared = attribute(element, "t") == "s"
	}
	if (name == "c" || name == "row") && at.pieceDepth == 0 {
		return notWorkbook()
	}
	return nil
}

func (c *partCheck) close(at *position, isTable bool) error {
	size := len(at.value)
	if at.shared && size > 0 {
		// As in excelize, what is no number names the first string.
		if index, _ := strconv.Atoi(strings.TrimSpace(string(at.value))); index >= 0 && index < len(c.stringSizes) {
			size = int(c.stringSizes[index])
		}
	}
	if isTable && size > 0 {
		c.stringSizes[len(c.stringSizes)-1] += int32(size)
	} else {
		at.rowBytes, c.textBytes = at.rowBytes+size, c.textBytes+int64(size)
	}
	if at.depth == at.pieceDepth {
		at.pieceDepth = 0
	}
	at.depth, at.value = at.depth-1, at.value[:0]
	switch {
	case at.rowBytes > MaxLineBytes:
		return rowTooLong(at.row)
	case c.textBytes > MaxUnzippedBytes:
		return workbookTooLarge()
	default:
		return nil
	}
}

func attribute(element xml.StartElement, name string) (value string) {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			value = a.Value
		}
	}
	return value
}
