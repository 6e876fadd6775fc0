package conversion

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// copyLimit is how long a request waits for the click store to take its conversion.
const copyLimit = 10 * time.Second

// Store is the link store, which holds the ledger. Purging a link deletes its conversions there.
type Store interface {
	Horizon(ctx context.Context, now time.Time) (retention.Horizon, error)
	Conversion(ctx context.Context, workspace int64, id uint64) (clickstore.Conversion, error)
	// EnterConversion adds a conversion in one atomic write and reports true, or returns the one that has its id.
	EnterConversion(ctx context.Context, c clickstore.Conversion, horizon retention.Horizon) (clickstore.Conversion, bool, error)
	// EachUncopied visits the conversions that MarkCopied has not been told of, some of one workspace at a time.
	EachUncopied(ctx context.Context, visit func([]clickstore.Conversion) error) error
	MarkCopied(ctx context.Context, conversions []clickstore.Conversion) error
	DeleteExpiredConversions(ctx context.Context, horizon retention.Horizon) error
}

// Ledger keeps conversions in two stores. The link store has transactions, so it decides which exist. The click store
// gets a copy of each, to count beside the clicks.
type Ledger struct {
	Store Store
	// Clicks must hide purged links.
	Clicks *clickstore.Store
}

// enter stores a conversion and reports true, or returns the one that has its id.
func (l Ledger) enter(ctx context.Context, c clickstore.Conversion, horizon retention.Horizon) (clickstore.Conversion, bool, error) {
	if c.ExternalID != "" {
		// The click store is asked too, since it alone has the conversions from before there was a ledger.
		for _, find := range []func(context.Context, int64, uint64) (clickstore.Conversion, error){l.Store.Conversion, l.Clicks.Conversion} {
			earlier, err := find(ctx, c.Workspace, c.ID)
			if err == nil && !horizon.Expired(earlier.ClickTime) {
				return earlier, false, nil
			}
			if err != nil && fault.KindOf(err) != fault.NotFound {
				return c, false, err
			}
		}
	}
	kept, entered, err := l.Store.EnterConversion(ctx, c, horizon)
	if entered {
		// A caller that hangs up must not cut a write to the click store in half.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), copyLimit)
		defer cancel()
		// The conversion is safe already, and this only shows it sooner. Job makes up for a failure, and reports one that lasts.
		_ = l.Clicks.AddConversions(ctx, []clickstore.Conversion{kept})
	}
	return kept, entered, err
}

// Job sees to it that every conversion of the ledger is in the click store, and deletes those that are past retention.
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
	err = l.Store.EachUncopied(ctx, func(conversions []clickstore.Conversion) error {
		stored, err := l.copy(ctx, conversions)
		if err != nil {
			return err
		}
		var copied []clickstore.Conversion
		for _, c := range conversions {
			switch there, found := stored[c.ID]; {
			case !found || horizon.Expired(there.ClickTime):
				// A purged or expired conversion still has this id in the click store. Upkeep is about to erase it.
			case agree(there, c):
				copied = append(copied, c)
			default:
				clash = fmt.Errorf("the conversion %q with the external id %q is not counted: the click store has it with another click or amount", c.Name, c.ExternalID)
			}
		}
		return l.Store.MarkCopied(ctx, copied)
	})
	return errors.Join(err, clash)
}

// copy adds conversions of one workspace to the click store, and returns what it then holds under their ids.
func (l Ledger) copy(ctx context.Context, conversions []clickstore.Conversion) (map[uint64]clickstore.Conversion, error) {
	if err := l.Clicks.AddConversions(ctx, conversions); err != nil {
		return nil, err
	}
	ids := make([]uint64, len(conversions))
	for i, c := range conversions {
		ids[i] = c.ID
	}
	return l.Clicks.Conversions(ctx, conversions[0].Workspace, ids)
}

// agree reports whether two conversions with one id tell of the same thing.
func agree(a, b clickstore.Conversion) bool {
	return a.Link == b.Link && a.ClickID == b.ClickID && a.Amount == b.Amount && a.Currency == b.Currency
}
