package conversion

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/retention"
)

const (
	// copyLimit is how long a request waits for the click store to take its conversion.
	copyLimit = 10 * time.Second
	// watchDeleted is how long the job goes on looking for a deleted conversion in the click store, where a copy that
	// was under way may still land.
	watchDeleted = 2 * time.Minute
)

// Store is the link store, which holds the ledger. Purging a link deletes its conversions and customers there.
type Store interface {
	Horizon(ctx context.Context, now time.Time) (retention.Horizon, error)
	Conversion(ctx context.Context, workspace int64, id uint64) (record.Entry, error)
	Entries(ctx context.Context, workspace int64, ids []uint64) ([]record.Entry, error)
	// EnterConversion adds a conversion in one atomic write and reports true, or returns the one that has its id.
	EnterConversion(ctx context.Context, e record.Entry, horizon retention.Horizon) (record.Entry, bool, error)
	MarkDeleted(ctx context.Context, e record.Entry) error
	// EachUncopied visits the entries that MarkCopied has not been told of, some of one workspace at a time.
	EachUncopied(ctx context.Context, visit func([]record.Entry) error) error
	MarkCopied(ctx context.Context, entries []record.Entry) error
	DeleteExpiredConversions(ctx context.Context, horizon retention.Horizon) error

	CustomerClick(ctx context.Context, workspace int64, customer string) (record.Click, error)
	CustomerConversions(ctx context.Context, workspace int64, customer string) ([]uint64, error)
	EraseCustomer(ctx context.Context, workspace int64, customer string) error
}

// Ledger keeps conversions in two stores. The link store has transactions, so it decides which exist. The click store
// gets a copy of each, to count beside the clicks.
type Ledger struct {
	Store Store
	// Clicks must hide purged links.
	Clicks *clickstore.Store
}

// find returns an entry, also a deleted one, or a NotFound fault.
func (l Ledger) find(ctx context.Context, workspace int64, id uint64, horizon retention.Horizon) (record.Entry, error) {
	e, err := l.Store.Conversion(ctx, workspace, id)
	if fault.KindOf(err) == fault.NotFound {
		// The click store alone has the conversions from before there was a ledger.
		e.Conversion, err = l.Clicks.Conversion(ctx, workspace, id)
	}
	if err == nil && horizon.Expired(e.ClickTime) {
		err = fault.Missing("conversion")
	}
	return e, err
}

// enter stores a conversion and reports true, or returns the one that has its id.
func (l Ledger) enter(ctx context.Context, c record.Entry, horizon retention.Horizon) (record.Entry, bool, error) {
	kept, entered, err := l.Store.EnterConversion(ctx, c, horizon)
	if entered {
		// A caller that hangs up must not cut a write to the click store in half.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), copyLimit)
		defer cancel()
		// The conversion is safe already, and this only shows it sooner. Job makes up for a failure, and reports one that lasts.
		_ = l.Clicks.AddConversions(ctx, []clickstore.Conversion{kept.Conversion})
	}
	return kept, entered, err
}

// Job sees to it that every conversion of the ledger is in the click store and no deleted one, and deletes those
// that are past retention.
func (l Ledger) Job() jobs.Job {
	return jobs.Job{Name: "conversions", Every: 2 * time.Second, Rest: 5, Run: l.catchUp}
}

func (l Ledger) catchUp(ctx context.Context, now time.Time) error {
	horizon, err := l.Store.Horizon(ctx, now)
	if err != nil {
		return err
	}
	if err := l.Store.DeleteExpiredConversions(ctx, horizon); err != nil {
		return err
	}
	var clash error
	err = l.Store.EachUncopied(ctx, func(entries []record.Entry) error {
		stored, err := l.copy(ctx, entries)
		if err != nil {
			return err
		}
		var copied []record.Entry
		for _, c := range entries {
			switch there, found := stored[c.ID]; {
			case !c.Deleted.IsZero():
				if now.Sub(c.Deleted) > watchDeleted {
					copied = append(copied, c)
				}
			case !found || horizon.Expired(there.ClickTime):
				// A purged or expired conversion still has this id in the click store. Upkeep is about to erase it.
			case agree(there, c.Conversion):
				copied = append(copied, c)
			default:
				clash = fmt.Errorf("the conversion %q with the external id %q is not counted: the click store has it with another click or amount", c.Name, c.ExternalID)
			}
		}
		return l.Store.MarkCopied(ctx, copied)
	})
	return errors.Join(err, clash)
}

// copy brings entries of one workspace to the click store, and returns what it then holds under their ids.
func (l Ledger) copy(ctx context.Context, entries []record.Entry) (map[uint64]clickstore.Conversion, error) {
	var live []clickstore.Conversion
	var ids []uint64
	for _, e := range entries {
		if e.Deleted.IsZero() {
			live, ids = append(live, e.Conversion), append(ids, e.ID)
		} else if err := l.Clicks.EraseConversion(ctx, e.Conversion); err != nil {
			return nil, err
		}
	}
	if err := l.Clicks.AddConversions(ctx, live); err != nil {
		return nil, err
	}
	return l.Clicks.Conversions(ctx, entries[0].Workspace, ids)
}

// agree reports whether two conversions with one id tell of the same thing.
func agree(a, b clickstore.Conversion) bool {
	return a.Link == b.Link && a.ClickID == b.ClickID && a.Amount == b.Amount && a.Currency == b.Currency
}
