package sheet

import (
	"archive/zip"
	"context"
	"io"
	"regexp"
	"strings"
)

const (
	// maxOtherBytes holds for all parts of a workbook but its large sheets and its large table of strings.
	maxOtherBytes = 128 << 20
	// maxDirectoryBytes holds for the archive's list of parts, and is enough for tens of thousands.
	maxDirectoryBytes = 4 << 20

	sharedStringsPart = "xl/sharedstrings.xml"
)

var (
	// neededPart matches the sheets and what describes them: the workbook's own file, its styles and its strings.
	neededPart = regexp.MustCompile(`^(?:(?:xl/|xl/worksheets/|xl/chartsheets/)?[^/]+\.xml|(?:xl/)?_rels/[^/]*\.rels)$`)
	// skippedPart matches what lies beside those, holds no cells, and can be large in an ordinary workbook.
	skippedPart = regexp.MustCompile(`^xl/(?:calcchain|comments|cellimages|metadata)[^/]*$`)
)

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

// copyCheckedParts writes a workbook with only the parts that its cells need, once each has passed the limits. excelize
// takes in whatever it is given, and a small archive can unzip to gigabytes.
func copyCheckedParts(ctx context.Context, out io.Writer, r io.Reader) error {
	upload, err := NewScratch()
	if err != nil {
		return err
	}
	defer upload.Close()
	size, err := io.Copy(upload, io.LimitReader(r, MaxUnzippedBytes+1))
	if err != nil {
		return err
	}
	parts, err := listParts(upload, size)
	if err != nil {
		return err
	}
	check, checked := &partCheck{}, zip.NewWriter(out)
	for _, part := range parts {
		if err := check.part(ctx, part); err != nil {
			return err
		}
		if err := checked.Copy(part); err != nil {
			return err
		}
	}
	return checked.Close()
}

// listParts returns the needed parts. The table of strings comes first, since the size of a row depends on it.
func listParts(file io.ReaderAt, size int64) ([]*zip.File, error) {
	if size > MaxUnzippedBytes {
		return nil, workbookTooLarge()
	}
	limited := &limitedReaderAt{file, maxDirectoryBytes}
	archive, err := zip.NewReader(limited, size)
	if limited.left < 0 {
		return nil, tooLarge("The workbook's list of parts is longer than the limit of %d MiB. Save it as CSV.", maxDirectoryBytes>>20)
	}
	if err != nil {
		return nil, notWorkbook()
	}
	limited.left = 4 * MaxUnzippedBytes
	var tables, others []*zip.File
	var all, other uint64
	for _, part := range archive.File {
		// archive/zip fails on a part that unzips to more than it claims.
		name, unzipped := partName(part), min(part.UncompressedSize64, MaxUnzippedBytes+1)
		all += unzipped
		if unzipped <= maxPartInMemory || !strings.HasPrefix(name, "xl/worksheets/sheet") && name != sharedStringsPart {
			other += unzipped
		}
		if name == sharedStringsPart {
			tables = append(tables, part)
		} else if neededPart.MatchString(name) && !skippedPart.MatchString(name) {
			others = append(others, part)
		}
	}
	if all > MaxUnzippedBytes || other > maxOtherBytes {
		return nil, workbookTooLarge()
	}
	if len(tables) > 1 {
		return nil, notWorkbook()
	}
	return append(tables, others...), nil
}

func workbookTooLarge() error {
	return tooLarge("Unzipped, the workbook is larger than the limit of %d GiB of cells and %d MiB of pictures and other parts. Save it as CSV.", MaxUnzippedBytes>>30, maxOtherBytes>>20)
}

// limitedReaderAt fails once more than a number of bytes have been asked of it.
type limitedReaderAt struct {
	file io.ReaderAt
	left int64
}

func (l *limitedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if l.left -= int64(len(p)); l.left < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return l.file.ReadAt(p, offset)
}
