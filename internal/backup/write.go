package backup

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// TableWriter receives the link store: first its schema's version, then each table and its rows.
type TableWriter interface {
	Schema(version int64) error
	Table(name string, columns []string) error
	// Row takes numbers in decimal. It may keep the values, and not the slice.
	Row(values []sql.NullString) error
}

// LinkSource is the link store that is backed up.
type LinkSource interface {
	// Snapshot writes every table as it is at one instant.
	Snapshot(ctx context.Context, now time.Time, w TableWriter) error
}

// ClickSource is the click store that is backed up.
type ClickSource interface {
	EachClick(ctx context.Context, q clickstore.Query, visit func(*clickstore.Click) error) error
	EachConversion(ctx context.Context, workspace int64, visit func(*clickstore.Conversion) error) error
}

// Source is an install, which may be running.
type Source struct {
	Links  LinkSource
	Clicks ClickSource
	// AwaitClicks, if set, returns once the clicks from before a time have reached the click store.
	AwaitClicks func(ctx context.Context, before time.Time) error
}

// Write streams an archive of the install as it is now. After an error, what was written is no valid archive.
func (s Source) Write(ctx context.Context, to io.Writer) error {
	lines, err := newLineWriter(to)
	if err != nil {
		return err
	}
	started := time.Now().UTC()
	if err := lines.heading(magic, strconv.Itoa(format), started.Format(time.RFC3339)); err != nil {
		return err
	}
	tables := &tableWriter{lines: lines, links: map[int64]uint64{}}
	if err := s.Links.Snapshot(ctx, started, tables); err != nil {
		return fmt.Errorf("back up the link store: %w", err)
	}
	if s.AwaitClicks != nil {
		if err := s.AwaitClicks(ctx, started); err != nil {
			return err
		}
	}
	// The snapshot decides. A click of a link that was made after it would be given to whichever link took that id next.
	belongs := func(link int64, at time.Time) bool {
		return tables.hasLink(link) && (!at.After(started) || at.After(time.Now()))
	}
	err = writeRows(lines, clicksMark, clickColumns(), tables.workspaces, func(workspace int64, write func(*clickstore.Click) error) error {
		always := clickstore.Query{Workspace: workspace, Traffic: clickstore.All, From: time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC), To: started.AddDate(100, 0, 0)}
		return s.Clicks.EachClick(ctx, always, only(func(c *clickstore.Click) bool { return belongs(c.Link, c.Time) }, write))
	})
	if err != nil {
		return fmt.Errorf("back up clicks: %w", err)
	}
	err = writeRows(lines, conversionsMark, conversionColumns(), tables.workspaces, func(workspace int64, write func(*clickstore.Conversion) error) error {
		return s.Clicks.EachConversion(ctx, workspace, only(func(c *clickstore.Conversion) bool { return belongs(c.Link, c.Time) }, write))
	})
	if err != nil {
		return fmt.Errorf("back up conversions: %w", err)
	}
	return lines.end()
}

func only[T any](wanted func(*T) bool, visit func(*T) error) func(*T) error {
	return func(row *T) error {
		if !wanted(row) {
			return nil
		}
		return visit(row)
	}
}

func writeRows[T any](lines *lineWriter, mark string, columns []column[T], workspaces []int64, each func(int64, func(*T) error) error) error {
	heading := []string{mark}
	for _, c := range columns {
		heading = append(heading, c.name)
	}
	if err := lines.heading(heading...); err != nil {
		return err
	}
	for _, workspace := range workspaces {
		err := each(workspace, func(row *T) error {
			return lines.row(len(columns), func(line []byte, i int) []byte { return columns[i].write(line, row) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// tableWriter writes the snapshot, and notes the workspaces and links in it.
type tableWriter struct {
	lines    *lineWriter
	table    string
	idColumn int

	workspaces []int64
	// links holds a bit for each id, in words of 64.
	links map[int64]uint64
}

func (w *tableWriter) hasLink(id int64) bool { return w.links[id>>6]&(1<<(id&63)) != 0 }

func (w *tableWriter) Schema(version int64) error {
	return w.lines.heading(schemaMark, strconv.FormatInt(version, 10))
}

func (w *tableWriter) Table(name string, columns []string) error {
	w.table, w.idColumn = name, slices.Index(columns, "id")
	return w.lines.heading(append([]string{tableMark, name}, columns...)...)
}

func (w *tableWriter) Row(values []sql.NullString) error {
	if w.table == "links" || w.table == "workspaces" {
		id, err := strconv.ParseInt(values[w.idColumn].String, 10, 64)
		if err != nil {
			return err
		}
		if w.table == "links" {
			w.links[id>>6] |= 1 << (id & 63)
		} else {
			w.workspaces = append(w.workspaces, id)
		}
	}
	return w.lines.row(len(values), func(line []byte, i int) []byte {
		if !values[i].Valid {
			return append(line, null...)
		}
		return appendText(line, values[i].String)
	})
}

// FileName is the usual name of an archive that was begun at a time.
func FileName(started time.Time) string { return started.UTC().Format("hoptrail-20060102-150405.zst") }
