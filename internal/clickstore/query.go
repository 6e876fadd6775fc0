package clickstore

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/currency"
)

// Traffic picks people, bots or both.
type Traffic string

// The kinds of traffic.
const (
	Human Traffic = "human"
	Bots  Traffic = "bot"
	All   Traffic = "all"
)

// Query selects clicks. It holds no zone and no tag: those are resolved to instants and links before a store sees it.
type Query struct {
	Workspace int64
	// From is included and To is not.
	From, To time.Time
	Traffic  Traffic
	// Filters and Links must all hold.
	Filters []Filter
	Links   []LinkSet
	// Events are filters on ByEvent. They narrow conversions and revenue, and leave clicks alone.
	Events []Filter
	// Omit names the measures that the asker has no use for, in a series or a breakdown. They are left at zero.
	Omit Omitted
}

// Omitted are measures that are not counted. Visitors cost several times as much as clicks.
type Omitted struct{ Visitors, Conversions bool }

// Except returns what may still be omitted from a ranking by a measure.
func (o Omitted) Except(m Measure) Omitted {
	return Omitted{Visitors: o.Visitors && m != ByVisitors, Conversions: o.Conversions && m != ByConversions && m != ByRevenue}
}

// Filter keeps the clicks with one of the values, or with none of them. It is on an attribute, or on ByDomain with
// decimal ids as values.
type Filter struct {
	Dimension Dimension
	Values    []string
	Exclude   bool
}

// LinkSet keeps the clicks of these links, or of all others. It may be empty, or hold a million ids.
type LinkSet struct {
	IDs     []int64
	Exclude bool
}

// Counts are the measures of a set of clicks.
type Counts struct {
	Clicks   int64
	Visitors int64
	// Conversions counts conversions, and Converted the clicks that have at least one.
	Conversions int64
	Converted   int64
	// Revenue is in ten-thousandths, by currency. It is nil when there is none.
	Revenue map[string]int64
}

// Rate is the share of clicks that led to at least one conversion.
func (c Counts) Rate() float64 {
	if c.Clicks == 0 {
		return 0
	}
	return float64(c.Converted) / float64(c.Clicks)
}

// Totals count people, whatever the query's Traffic, and bots beside them.
type Totals struct {
	Counts
	Bots int64
}

// Measure is what a breakdown is ranked by.
type Measure string

// The measures.
const (
	ByClicks      Measure = "clicks"
	ByVisitors    Measure = "visitors"
	ByConversions Measure = "conversions"
)

// Grouping asks for the top values of a dimension, ranked by Sort, then by clicks, then by value.
type Grouping struct {
	By    Dimension
	Sort  Measure
	Limit int
	// Search keeps the values of an attribute that contain it, in any letter case.
	Search string
	// Among, unless it is empty, keeps these values. It is not for ByTag or ByEvent.
	Among []string
	// Rates rank the groups when Sort is ByRevenue.
	Rates currency.Rates
	// Tags says which links carry which tag, when By is ByTag. Clicks on other links are left out.
	Tags []Tagged
}

// Tagged is one tag on one link.
type Tagged struct {
	Link int64
	Tag  string
}

// Group is one row of a breakdown. A link's or domain's value is its decimal id.
type Group struct {
	Value string
	Counts
}

// Position is a place in the list of clicks, which runs from the greatest Time, Link and ID to the least.
type Position struct {
	Time time.Time
	Link int64
	ID   uint64
}

// Reader answers queries exactly, with every click counted once.
//
// Edges are ascending instants, from the query's From to its To; n+1 edges make n buckets, and empty ones are returned.
type Reader interface {
	Totals(ctx context.Context, q Query) (Totals, error)
	Series(ctx context.Context, q Query, edges []time.Time) ([]Counts, error)
	// Volume is Series with clicks alone, which is cheaper over thousands of buckets.
	Volume(ctx context.Context, q Query, edges []time.Time) ([]int64, error)
	// VolumeByLink is Volume for each link that has clicks.
	VolumeByLink(ctx context.Context, q Query, edges []time.Time) (map[int64][]int64, error)
	Breakdown(ctx context.Context, q Query, g Grouping) ([]Group, error)
	// Clicks returns the newest clicks that come after a position. The zero position is the top of the list.
	Clicks(ctx context.Context, q Query, after Position, limit int) ([]Click, error)
	// EachClick streams the query's clicks in bounded memory, day by day from the oldest.
	EachClick(ctx context.Context, q Query, visit func(*Click) error) error
}

// Usage is the size of a click store.
type Usage struct {
	// Clicks counts people and bots, by workspace.
	Clicks map[int64]int64
	Bytes  int64
}
