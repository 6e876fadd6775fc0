package transfer

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
)

// bringsBalance reports whether a row has a total for a link that was here already. The totals of our own export do not
// count, since they may be made of the very clicks that the link has here.
func (li *linkImporter) bringsBalance(w *wanted) bool {
	return w.unreadable == nil && w.result.Err == nil && !w.result.Created && w.request.Import.OpeningClicks > 0 && li.File.Product != hoptrail
}

// addBalances gives the rows' totals to the links that an earlier import made without one.
func (li *linkImporter) addBalances(ctx context.Context, wants []*wanted) error {
	rows := map[int64]*wanted{}
	for _, w := range wants {
		if l := &w.result.Link; li.bringsBalance(w) && l.WasImported() && l.OpeningClicks == 0 && l.Shelf() != link.Bin && rows[l.ID] == nil {
			rows[l.ID], w.balanceAdded = w, true
		}
	}
	if len(rows) == 0 || li.options.DryRun {
		return nil
	}
	horizon, err := li.service.store.Horizon(ctx, time.Now())
	if err != nil {
		return err
	}
	logged, err := li.service.clicks.ImportedPeople(ctx, li.actor.Workspace, slices.Collect(maps.Keys(rows)), horizon.Start)
	if err != nil {
		return err
	}
	balances := map[int64]link.Balance{}
	for id, w := range rows {
		balances[id] = link.Balance{Opening: w.request.Import.OpeningClicks, Logged: logged[id]}
	}
	added, err := li.service.links.AddBalances(ctx, li.actor, balances)
	for id, w := range rows {
		w.balanceAdded = added[id]
	}
	return err
}
