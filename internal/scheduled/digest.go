package scheduled

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/explain"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const topRows = 5

var topDimensions = []clickstore.Dimension{clickstore.ByLink, clickstore.BySource, "country"}

// Digest is one report. It is also the data of the report event.
type Digest struct {
	Schedule string `json:"schedule_id"`
	View     string `json:"view_id"`
	Name     string `json:"name"`
	Every    Every  `json:"every"`
	// From and To are the period's first and last dates.
	From    string             `json:"from"`
	To      string             `json:"to"`
	Zone    string             `json:"tz"`
	Traffic clickstore.Traffic `json:"traffic"`
	Compare stats.Baseline     `json:"compare"`
	URL     string             `json:"url"`
	Totals  []Total            `json:"totals"`
	// Metric is what the top rows count, in Currency if it is revenue.
	Metric   clickstore.Measure                `json:"metric"`
	Currency string                            `json:"currency,omitempty"`
	Top      map[clickstore.Dimension][]TopRow `json:"top"`
	// Cause is nil if chance explains the change, or if all segments moved alike.
	Cause *Cause `json:"cause"`
	// CauseUnknown says that Cause is nil only because the search for it ran out of time.
	CauseUnknown bool `json:"cause_unknown,omitempty"`
}

// Pair is a number in the period, and in the one that it is compared with.
type Pair struct {
	Value    float64 `json:"value"`
	Compared float64 `json:"compared"`
}

// Total is one measure of the whole view.
type Total struct {
	Metric   clickstore.Measure `json:"metric"`
	Currency string             `json:"currency,omitempty"`
	Pair
}

// TopRow is one value of a dimension.
type TopRow struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	Title string `json:"title,omitempty"`
	Pair
}

// Cause is the segment that accounts for most of a change.
type Cause struct {
	Metric  clickstore.Measure              `json:"metric"`
	Filters map[clickstore.Dimension]string `json:"filters"`
	Labels  map[clickstore.Dimension]string `json:"labels"`
	Change  float64                         `json:"change"`
	// Whole is the change of the view.
	Whole float64 `json:"view_change"`
}

// digest counts the period that ends before a day, as an actor sees it. The period takes the place of the view's range.
func (s *Service) digest(ctx context.Context, by account.Actor, one Schedule, day time.Time) (*Digest, error) {
	view, err := s.Views.Get(ctx, by, one.View)
	if err != nil {
		return nil, err
	}
	d := &Digest{
		Schedule: strconv.FormatInt(one.ID, 10), View: strconv.FormatInt(view.ID, 10), Name: view.Name, Every: one.Every,
		From: one.Every.add(day, -1).Format(time.DateOnly), To: day.AddDate(0, 0, -1).Format(time.DateOnly), Zone: one.Zone,
		Traffic: view.Traffic, Compare: stats.PreviousPeriod, Metric: view.Metric,
	}
	// A fixed range or a second segment says nothing of how this period went.
	if view.Compare == stats.PreviousYear || view.Compare == stats.SameWeekdays {
		d.Compare = view.Compare
	}
	// A view that is too slow is rolled up as a recurring one, so that a later try can count it.
	req := stats.Request{Actor: by, From: d.From, To: d.To, Zone: d.Zone, Traffic: d.Traffic, Filters: view.Filters, Compare: d.Compare, Recurring: true}
	summary, err := s.Stats.Summary(ctx, req)
	if err != nil {
		return nil, err
	}
	if summary.AsOf.Before(summary.Period.To) {
		return nil, errNotCounted
	}
	rates, err := s.Stats.Rates(ctx, by)
	if err != nil {
		return nil, err
	}
	d.addTotals(summary.Selected, summary.Compared.Selected, rates)
	if err := d.addTop(ctx, s.Stats, req, view.ByChange, rates); err != nil {
		return nil, err
	}
	d.URL = s.AdminURL + "/analytics?" + d.query(view).Encode()
	return d, d.addCause(ctx, s.Stats, req)
}

// tooSlow reports whether a question ran out of time, which says nothing against the view.
func tooSlow(err error) bool {
	refusal, is := errors.AsType[*fault.Error](err)
	return is && refusal.Code == "query_too_slow" || errors.Is(err, context.DeadlineExceeded)
}

// addTotals gives revenue as one amount if the workspace has the rates for that, and otherwise by currency.
func (d *Digest) addTotals(now, before clickstore.Counts, rates currency.Rates) {
	add := func(m clickstore.Measure, code string) {
		d.Totals = append(d.Totals, Total{m, code, pairOf(m, code, rates, now, before)})
	}
	add(clickstore.ByClicks, "")
	add(clickstore.ByVisitors, "")
	both := map[string]int64{}
	maps.Copy(both, now.Revenue)
	maps.Copy(both, before.Revenue)
	if now.Conversions+before.Conversions > 0 || len(both) > 0 {
		add(clickstore.ByConversions, "")
	}
	codes := slices.Sorted(maps.Keys(both))
	if len(codes) > 0 && !slices.ContainsFunc(codes, func(code string) bool { return code != rates.Currency && rates.Of[code] == 0 }) {
		codes = []string{rates.Currency}
	}
	for _, code := range codes {
		total := Total{clickstore.ByRevenue, code, pairOf(clickstore.ByRevenue, code, rates, now, before)}
		if len(codes) > 1 {
			total.Pair = pairOf(clickstore.ByRevenue, code, currency.Rates{}, now, before)
		}
		d.Totals = append(d.Totals, total)
	}
	if d.Metric == clickstore.ByRevenue && len(codes) == 1 {
		d.Currency = codes[0]
	} else if d.Metric == clickstore.ByRevenue {
		// Amounts in several currencies cannot be ranked.
		d.Metric = clickstore.ByConversions
	}
}

// pairOf reads a measure. Revenue is the total at the rates if code is their currency, and else what was paid in code.
func pairOf(m clickstore.Measure, code string, rates currency.Rates, now, before clickstore.Counts) Pair {
	read := func(c clickstore.Counts) float64 {
		switch m {
		case clickstore.ByVisitors:
			return float64(c.Visitors)
		case clickstore.ByConversions:
			return float64(c.Conversions)
		case clickstore.ByRevenue:
			if total, _ := rates.Total(c.Revenue); total != nil && code == rates.Currency {
				return *total
			}
			return float64(c.Revenue[code]) / currency.Scale
		}
		return float64(c.Clicks)
	}
	return Pair{read(now), read(before)}
}

func (d *Digest) addTop(ctx context.Context, statistics *stats.Service, req stats.Request, byChange bool, rates currency.Rates) error {
	rank := statistics.Breakdown
	if byChange {
		rank = statistics.Movers
	}
	d.Top = map[clickstore.Dimension][]TopRow{}
	for _, by := range topDimensions {
		g := clickstore.Grouping{By: by, Sort: d.Metric, Limit: topRows, Rates: rates}
		rows, err := rank(ctx, req, g)
		if byChange && fault.KindOf(err) == fault.Invalid {
			// There are too many values to rank by change.
			rows, err = statistics.Breakdown(ctx, req, g)
		}
		if err != nil {
			return err
		}
		d.Top[by] = []TopRow{}
		for _, row := range rows {
			if pair := pairOf(d.Metric, d.Currency, rates, row.Counts, *row.Compared); pair != (Pair{}) {
				d.Top[by] = append(d.Top[by], TopRow{Key: row.Value, Label: row.Label, Title: row.Title, Pair: pair})
			}
		}
	}
	return nil
}

func (d *Digest) addCause(ctx context.Context, statistics *stats.Service, req stats.Request) error {
	// Visitors do not add up over segments, so their clicks are explained.
	metric := d.Metric
	if metric == clickstore.ByVisitors {
		metric = clickstore.ByClicks
	}
	answer, err := explain.Change(ctx, statistics, explain.Question{Request: req, Metric: explain.Metric(metric)})
	return d.setCause(metric, answer, err)
}

// setCause lets the report go without an explanation that took too long, since the next try would take as long.
func (d *Digest) setCause(metric clickstore.Measure, answer explain.Answer, err error) error {
	if d.CauseUnknown = tooSlow(err); d.CauseUnknown {
		return nil
	}
	if err != nil || len(answer.Causes) == 0 {
		return err
	}
	first := answer.Causes[0]
	d.Cause = &Cause{Metric: metric, Change: first.Change, Whole: answer.Change, Filters: map[clickstore.Dimension]string{}, Labels: map[clickstore.Dimension]string{}}
	for _, term := range first.Terms {
		d.Cause.Filters[term.Dimension], d.Cause.Labels[term.Dimension] = term.Value, cmp.Or(term.Label, term.Value)
	}
	return nil
}

// query is that of the analytics page with the same numbers.
func (d *Digest) query(view savedview.View) url.Values {
	q := url.Values{
		"from": {d.From}, "to": {d.To}, "tz": {d.Zone}, "traffic": {string(d.Traffic)}, "compare": {string(d.Compare)},
		"metric": {string(d.Metric)}, "workspace": {strconv.FormatInt(view.Workspace, 10)},
	}
	for _, f := range view.Filters {
		name := string(f.Dimension)
		if f.Exclude {
			name += ".not"
		}
		q[name] = append(q[name], f.Values...)
	}
	return q
}
