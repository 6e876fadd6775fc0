package upkeep

import (
	"context"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// fewestClicks is the size from which a workspace gets scopes. Any view of a smaller one is quick.
	fewestClicks = 200_000
	// A link is busy if it is among the top few, with at least a quarter of fewestClicks in the last year.
	busyLinks = 5

	forecastEvery = 5 * time.Minute
)

// forecast knows the scopes that are worth rolling up before anyone asks: those of shared reports and busy links.
type forecast struct {
	clicks       Clicks
	links        Links
	fewestClicks int64

	made time.Time
	// sizes counts the clicks of each workspace.
	sizes  map[int64]int64
	scopes []clickstore.Scope
}

// renew looks again if the forecast is old. With sizesAtOnce it counts the clicks in any case, as after an import.
func (f *forecast) renew(ctx context.Context, now time.Time, sizesAtOnce bool) error {
	old := now.Sub(f.made) >= forecastEvery
	if !old && !sizesAtOnce {
		return nil
	}
	usage, err := f.clicks.Usage(ctx)
	if err != nil {
		return err
	}
	if f.sizes = usage.Clicks; !old {
		return nil
	}
	var scopes []clickstore.Scope
	for workspace, clicks := range f.sizes {
		if clicks < f.fewestClicks {
			continue
		}
		sets, err := f.linkSets(ctx, workspace, now)
		if err != nil {
			return err
		}
		for _, ids := range sets {
			scope := clickstore.ScopeOf(clickstore.Query{Workspace: workspace, Links: []clickstore.LinkSet{{IDs: ids}}})
			if len(ids) > 0 && scope.Buildable() {
				scopes = append(scopes, scope)
			}
		}
	}
	f.made, f.scopes = now, scopes
	return nil
}

// linkSets returns each busy link of a workspace, and then the links of each shared report.
func (f *forecast) linkSets(ctx context.Context, workspace int64, now time.Time) (sets [][]int64, err error) {
	year := clickstore.Query{
		Workspace: workspace, From: now.AddDate(-1, 0, 0).Truncate(24 * time.Hour), To: now, Traffic: clickstore.All,
		Omit: clickstore.Omitted{Visitors: true, Conversions: true},
	}
	top, err := f.clicks.Breakdown(ctx, year, clickstore.Grouping{By: clickstore.ByLink, Limit: busyLinks})
	if err != nil {
		return nil, err
	}
	for _, group := range top {
		if id, err := strconv.ParseInt(group.Value, 10, 64); err == nil && group.Clicks >= f.fewestClicks/4 {
			sets = append(sets, []int64{id})
		}
	}
	reports, err := f.links.Reports(ctx, workspace)
	if err != nil {
		return nil, err
	}
	for _, report := range reports[:min(len(reports), mostScopes)] {
		// The whole workspace is always rolled up, and a view once it has been slow.
		if report.Whole || report.View != 0 {
			continue
		}
		ids := []int64{report.Link}
		if report.Tag != "" {
			if ids, err = f.links.LinkIDsTagged(ctx, workspace, []string{report.Tag}); err != nil {
				return nil, err
			}
		}
		sets = append(sets, ids)
	}
	return sets, nil
}
