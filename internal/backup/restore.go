package backup

import (
	"context"
	"database/sql"
	"fmt"
	"io"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// LinkTarget is the link store that is restored into.
type LinkTarget interface {
	// SchemaVersion returns the last migration that was applied.
	SchemaVersion(ctx context.Context) (int64, error)
	// Holdings names something that people have put into the store, or returns "".
	Holdings(ctx context.Context) (string, error)
	// UnfinishedRestore returns the checksum of an archive whose restore has begun and not ended, or "".
	UnfinishedRestore(ctx context.Context) (string, error)
	// BeginRestore notes the checksum, and replaces every table with an empty one of the given schema.
	BeginRestore(ctx context.Context, checksum string, schema int64) error
	LoadRows(ctx context.Context, table string, columns []string, rows [][]sql.NullString) error
	EndRestore(ctx context.Context) error
}

// ClickTarget is the click store that is restored into.
type ClickTarget interface {
	Usage(ctx context.Context) (clickstore.Usage, error)
	Insert(ctx context.Context, clicks []clickstore.Click) error
	AddConversions(ctx context.Context, conversions []clickstore.Conversion) error
}

// Target is an install that is not running.
type Target struct {
	Links  LinkTarget
	Clicks ClickTarget
}

// Restore fills an empty target from an archive, given what Verify said of it. It also finishes an interrupted restore
// of the same archive: the link store starts again, and the click store ignores what it already has.
//
// The link store is left at the archive's schema. Opening it again applies the later migrations, as in any upgrade.
func (t Target) Restore(ctx context.Context, archive io.Reader, verified Summary) error {
	if err := t.check(ctx, verified); err != nil {
		return err
	}
	if err := t.Links.BeginRestore(ctx, verified.Checksum, verified.Schema); err != nil {
		return fmt.Errorf("prepare the link store: %w", err)
	}
	restored, err := read(ctx, archive, sink{rows: t.Links.LoadRows, clicks: t.Clicks.Insert, conversions: t.Clicks.AddConversions})
	if err == nil && restored.Checksum != verified.Checksum {
		err = damaged("it changed while it was read")
	}
	if err != nil {
		return fmt.Errorf("the restore is unfinished; run it again: %w", err)
	}
	return t.Links.EndRestore(ctx)
}

func (t Target) check(ctx context.Context, archive Summary) error {
	schema, err := t.Links.SchemaVersion(ctx)
	if err != nil {
		return err
	}
	if archive.Schema > schema {
		return errNewer
	}
	unfinished, err := t.Links.UnfinishedRestore(ctx)
	if err != nil || unfinished == archive.Checksum {
		return err
	}
	if unfinished != "" {
		return notEmpty("part of another archive, whose restore was interrupted")
	}
	holdings, err := t.Links.Holdings(ctx)
	if err != nil {
		return err
	}
	if holdings != "" {
		return notEmpty(holdings)
	}
	usage, err := t.Clicks.Usage(ctx)
	for _, clicks := range usage.Clicks {
		if clicks > 0 {
			return notEmpty("clicks")
		}
	}
	return err
}

func notEmpty(holdings string) error {
	return fault.New(fault.Conflict, "not_empty", "The target is not empty: it holds %s. Nothing was written. Restore into a new data folder or new databases.", holdings)
}
