package backup

import (
	"context"
	"database/sql"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// A batch ends at either limit, so that neither a statement nor memory grows with the size of rows.
const (
	batchRows  = 50_000
	batchBytes = 16 << 20
)

// Summary describes an archive that is whole.
type Summary struct {
	Created time.Time
	// Schema is the last migration of the link store that it was made from.
	Schema   int64
	Checksum string

	Links, Users, Clicks, Conversions int64
}

// sink receives an archive in batches. The zero value discards it.
type sink struct {
	rows        func(ctx context.Context, table string, columns []string, rows [][]sql.NullString) error
	clicks      func(ctx context.Context, clicks []clickstore.Click) error
	conversions func(ctx context.Context, conversions []clickstore.Conversion) error
}

// Verify reads an archive to its end, and returns a fault if it is damaged or of a newer format.
func Verify(ctx context.Context, archive io.Reader) (Summary, error) {
	return read(ctx, archive, sink{})
}

func read(ctx context.Context, archive io.Reader, to sink) (Summary, error) {
	r, err := newLineReader(archive)
	if err != nil {
		return Summary{}, err
	}
	defer r.unzipped.Close()
	summary, err := readHead(r)
	for err == nil && r.fields[0] != endMark {
		err = readSection(ctx, r, to, &summary)
	}
	if err == nil {
		summary.Checksum, err = r.end()
	}
	return summary, err
}

// readHead leaves the reader at the first section.
func readHead(r *lineReader) (summary Summary, err error) {
	if r.next() != nil || r.fields[0] != magic || len(r.fields) < 2 {
		return summary, fault.New(fault.Invalid, "damaged_archive", "The file is not a Hoptrail archive, or it is damaged near its start.")
	}
	if r.fields[1] != strconv.Itoa(format) {
		return summary, errNewer
	}
	if summary.Created, err = time.Parse(time.RFC3339, r.fields[len(r.fields)-1]); err != nil {
		return summary, damaged("it has no date")
	}
	if err := r.next(); err != nil {
		return summary, err
	}
	if summary.Schema, err = strconv.ParseInt(r.fields[len(r.fields)-1], 10, 64); err != nil || r.fields[0] != schemaMark || summary.Schema < 1 {
		return summary, damaged("it names no schema")
	}
	return summary, r.next()
}

// readSection starts at a heading, and leaves the reader at the next.
func readSection(ctx context.Context, r *lineReader, to sink, summary *Summary) (err error) {
	mark, names := r.fields[0], slices.Clone(r.fields[1:])
	switch {
	case mark == clicksMark:
		summary.Clicks, err = readTyped(ctx, r, clickColumns(), names, to.clicks)
	case mark == conversionsMark:
		summary.Conversions, err = readTyped(ctx, r, conversionColumns(), names, to.conversions)
	case mark == tableMark && len(names) > 1:
		var count int64
		count, err = readTable(ctx, r, names[0], names[1:], to)
		if total := map[string]*int64{"links": &summary.Links, "users": &summary.Users}[names[0]]; total != nil {
			*total = count
		}
	default:
		err = damaged("a section has no heading")
	}
	return err
}

func readTable(ctx context.Context, r *lineReader, table string, columns []string, to sink) (int64, error) {
	parse := func(row *[]sql.NullString) error {
		*row = make([]sql.NullString, len(columns))
		for i, field := range r.fields {
			(*row)[i] = valueOf(field)
		}
		return nil
	}
	if to.rows == nil {
		return readRows(ctx, r, len(columns), parse, nil)
	}
	return readRows(ctx, r, len(columns), parse, func(ctx context.Context, rows [][]sql.NullString) error { return to.rows(ctx, table, columns, rows) })
}

func readTyped[T any](ctx context.Context, r *lineReader, known []column[T], names []string, store func(context.Context, []T) error) (int64, error) {
	columns, err := columnsNamed(known, names)
	if err != nil {
		return 0, err
	}
	return readRows(ctx, r, len(columns), func(row *T) error {
		for i, field := range r.fields {
			if columns[i].read(field, row) != nil {
				return damaged("a row's " + columns[i].name + " cannot be read")
			}
		}
		return nil
	}, store)
}

// readRows parses each row up to the next heading, and passes them to store unless it is nil.
func readRows[T any](ctx context.Context, r *lineReader, width int, parse func(*T) error, store func(context.Context, []T) error) (int64, error) {
	var batch []T
	for count, size := int64(0), 0; ; count++ {
		if err := r.next(); err != nil {
			return 0, err
		}
		if r.atHeading() || len(batch) == batchRows || size >= batchBytes {
			err := ctx.Err()
			if err == nil && store != nil && len(batch) > 0 {
				err = store(ctx, batch)
			}
			if err != nil || r.atHeading() {
				return count, err
			}
			batch, size = batch[:0], 0
		}
		if len(r.fields) != width {
			return 0, damaged("a row has the wrong number of fields")
		}
		batch, size = append(batch, *new(T)), size+len(r.lines.Bytes())
		if err := parse(&batch[len(batch)-1]); err != nil {
			return 0, err
		}
	}
}
