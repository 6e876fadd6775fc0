// Package savedview keeps named views of the statistics, and turns them into requests.
package savedview

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// View is a named view, which a member sees unless it names a link or a folder that is hidden from them.
type View struct {
	ID, Workspace int64
	Name          string
	Definition
	CreatedBy            string
	CreatedAt, UpdatedAt time.Time
}

// Definition is what a view shows. It is stored as JSON, so its fields keep their names.
type Definition struct {
	// Range moves with the clock. It is empty if From and To give a fixed range, as a stats.Request takes them.
	Range    Range
	From, To string
	Zone     string
	Traffic  clickstore.Traffic
	Filters  []clickstore.Filter

	Compare                stats.Baseline
	CompareFrom, CompareTo string
	Versus                 []clickstore.Filter

	// Metric is what the chart plots and the rows are ranked by, and ByChange whether they rank by its change.
	Metric   clickstore.Measure
	ByChange bool
	// Currency and Interval are empty unless they were chosen.
	Currency string
	Interval stats.Interval
}

// Follow brings the filters on tags up to date with a renaming, and reports whether it touched any.
func (d *Definition) Follow(r link.Renaming) (changed bool) {
	for _, filters := range [][]clickstore.Filter{d.Filters, d.Versus} {
		for i, f := range filters {
			if tags, touched := r.Follow(f.Values); touched && f.Dimension == clickstore.ByTag {
				filters[i].Values, changed = tags, true
			}
		}
	}
	return changed
}

// Request returns the question that the view asks at a time. It starts AllTime at stats.Beginning, which is right for
// totals and rankings. For a series use Service.Request, which finds the first click.
func (d Definition) Request(actor account.Actor, at time.Time) (stats.Request, error) {
	req := stats.Request{
		Actor: actor, From: d.From, To: d.To, Zone: d.Zone, Traffic: d.Traffic, Filters: d.Filters,
		Compare: d.Compare, CompareFrom: d.CompareFrom, CompareTo: d.CompareTo, Versus: d.Versus,
	}
	zone, err := req.Location()
	if err == nil && d.Range != "" {
		req.From, req.To, err = d.Range.bounds(at.In(zone))
	}
	return req, err
}
