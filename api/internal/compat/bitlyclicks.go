package compat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const (
	// allUnits asks for all time, and maxUnits is the longest series.
	allUnits = -1
	maxUnits = 5000
	// metricSize is how many countries or referrers are listed.
	metricSize = 50
)

// window is Bitly's range: some units, of which the last one holds the reference.
type window struct {
	unit      stats.Interval
	units     int
	reference time.Time
}

func (c *call) window() (w window, err error) {
	query := c.request.URL.Query()
	w = window{unit: stats.Interval(cmp.Or(query.Get("unit"), "day")), reference: time.Now()}
	if !slices.Contains([]stats.Interval{stats.Minute, stats.Hour, stats.Day, stats.Week, stats.Month}, w.unit) {
		return w, fault.BadField("unit", "unit must be minute, hour, day, week or month.")
	}
	if w.units, err = strconv.Atoi(cmp.Or(query.Get("units"), "-1")); err != nil || w.units != allUnits && (w.units < 1 || w.units > maxUnits) {
		return w, fault.BadField("units", "units must be from 1 to %d, or -1 for all.", maxUnits)
	}
	// A plus that was not escaped arrives as a space.
	if text := strings.ReplaceAll(query.Get("unit_reference"), " ", "+"); text != "" {
		if w.reference, err = time.Parse(bitlyTime, text); err != nil {
			w.reference, err = time.Parse(time.RFC3339, text)
		}
		if err != nil {
			return w, fault.BadField("unit_reference", "unit_reference must be a time such as 2025-01-31T14:30:00+0000.")
		}
	}
	w.reference = w.reference.UTC()
	return w, nil
}

// edge returns the start of the unit that is so many after the reference's.
func (w window) edge(units int) time.Time {
	if w.unit == stats.Month {
		return time.Date(w.reference.Year(), w.reference.Month()+time.Month(units), 1, 0, 0, 0, 0, time.UTC)
	}
	width := map[stats.Interval]time.Duration{stats.Minute: time.Minute, stats.Hour: time.Hour, stats.Day: 24 * time.Hour, stats.Week: 7 * 24 * time.Hour}[w.unit]
	return w.reference.Truncate(width).Add(time.Duration(units) * width)
}

func (c *call) question(l *link.Link, w window, units int) stats.Request {
	from := stats.Beginning
	if first := w.edge(1 - units); units != allUnits && first.Unix() > 0 {
		from = first.Format(time.RFC3339)
	}
	return stats.Request{
		Actor: c.actor, From: from, To: w.edge(1).Format(time.RFC3339),
		Filters: []clickstore.Filter{{Dimension: clickstore.ByLink, Values: []string{rest.ID(l.ID)}}},
	}
}

func (c *call) measure(id string, metric func(*link.Link, window) (gin.H, error)) (gin.H, error) {
	l, err := c.findBitlink(id)
	if err != nil {
		return nil, err
	}
	w, err := c.window()
	if err != nil {
		return nil, err
	}
	body, err := metric(&l, w)
	if err != nil {
		return nil, err
	}
	body["unit"], body["units"], body["unit_reference"] = w.unit, w.units, w.reference.Format(bitlyTime)
	return body, nil
}

// clicks lists the newest unit first. All time reaches back to the link's making, or to its first click if that is earlier.
func (c *call) clicks(l *link.Link, w window) (gin.H, error) {
	units := w.units
	if units == allUnits {
		units = maxUnits
	}
	buckets, err := c.stats.Series(c.ctx, c.question(l, w, units), w.unit)
	for w.units == allUnits && len(buckets) > 1 && buckets[0].Clicks == 0 && !buckets[1].Time.After(l.CreatedAt) {
		buckets = buckets[1:]
	}
	listed := []gin.H{}
	for _, b := range slices.Backward(buckets) {
		listed = append(listed, gin.H{"date": b.Time.Format(bitlyTime), "clicks": b.Clicks})
	}
	return gin.H{"link_clicks": listed}, err
}

func (c *call) clickSummary(l *link.Link, w window) (gin.H, error) {
	summary, err := c.stats.Summary(c.ctx, c.question(l, w, w.units))
	if w.units == allUnits && l.OpeningClicks > 0 && w.edge(1).After(time.Now()) {
		// An opening balance has no dates, so only the link's own total has it.
		summary.Clicks = max(summary.Clicks, l.Clicks)
	}
	return gin.H{"total_clicks": summary.Clicks}, err
}

func (c *call) countries(l *link.Link, w window) (gin.H, error) {
	return c.facet(l, w, "countries", "country", "")
}

func (c *call) referrers(l *link.Link, w window) (gin.H, error) {
	return c.facet(l, w, "referrers", "referrer", "direct")
}

func (c *call) facet(l *link.Link, w window, name string, by clickstore.Dimension, unknown string) (gin.H, error) {
	rows, err := c.stats.Breakdown(c.ctx, c.question(l, w, w.units), clickstore.Grouping{By: by, Sort: clickstore.ByClicks, Limit: metricSize})
	metrics := []gin.H{}
	for _, row := range rows {
		metrics = append(metrics, gin.H{"value": cmp.Or(row.Value, unknown), "clicks": row.Clicks})
	}
	return gin.H{"facet": name, "metrics": metrics}, err
}
