package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A report is a sum of parts: clicks from rollups and from raw rows, and conversions likewise. Parts cover different
// UTC days, and a visitor belongs to one day, so every measure adds up exactly.
type report struct {
	*statement
	q Query
	// scope is the query as a condition on raw rows.
	scope string
	days  []dayState
	// join follows the source of raw rows.
	join  string
	parts []string
	// decode is the attribute whose codes are the keys of the parts, if they are codes.
	decode Dimension
}

// measures are the aggregates of a part. Those left empty are zero.
type measures struct {
	clicks, visitors, conversions, converted, revenue string
	currency                                          string
}

func (s *Store) report(ctx context.Context, q Query) (*report, error) {
	r := &report{statement: s.statement(), q: q}
	var err error
	if r.scope, err = r.statement.scope(q); err == nil {
		r.days, err = s.daysOf(ctx, q)
	}
	return r, err
}

// split divides the days into those to read from rollups and those to read raw. Rollups know no filters.
func (r *report) split(usable func(dayState) bool) (rolled, raw []dayState) {
	if len(r.q.Filters) > 0 || len(r.q.Links) > 0 {
		return nil, r.days
	}
	return split(r.days, usable)
}

func (r *report) traffic() Traffic { return cmp.Or(r.q.Traffic, Human) }

// add adds a part that groups the rows of a source by a key, and by more columns if given.
func (r *report) add(key string, m measures, source string, more ...string) {
	number := func(aggregate string) string { return bigint(cmp.Or(aggregate, "0")) }
	r.parts = append(r.parts, fmt.Sprintf(
		"SELECT %s AS k, %s AS unit, %s AS n_clicks, %s AS n_visitors, %s AS n_conversions, %s AS n_converted, %s AS n_revenue FROM %s GROUP BY %s",
		key, cmp.Or(m.currency, "''"), number(m.clicks), number(m.visitors), number(m.conversions), number(m.converted), number(m.revenue),
		source, strings.Join(append(more, "k"), ", ")))
}

// addClicks counts clicks and visitors from raw rows.
func (r *report) addClicks(key string, days []dayState) {
	if len(days) > 0 {
		r.add(key, measures{clicks: "count(*)", visitors: "count(DISTINCT visitor) FILTER (WHERE visitor <> 0)"},
			fmt.Sprintf("clicks%s%s WHERE %s AND %s", r.Final, r.join, r.scope, onDays(days)), "day")
	}
}

// converting returns the days that may have conversions.
func converting(days []dayState) []dayState {
	return slices.DeleteFunc(slices.Clone(days), func(d dayState) bool { return d.conversions == 0 })
}

// addEarnings counts the conversions of days whose clicks are read from rollups.
func (r *report) addEarnings(key string, dimension Dimension, days []dayState) {
	if days = converting(days); len(days) == 0 {
		return
	}
	where := fmt.Sprintf("workspace = %d AND dimension = '%s' AND %s", r.q.Workspace, dimension, inBuilds(days))
	if dimension == bySlot {
		where += fmt.Sprintf(" AND number >= %d AND number < %d", r.q.From.UnixMilli(), r.q.To.UnixMilli())
	}
	if r.q.Traffic != All {
		where += " AND " + negated("is_bot = 0", r.q.Traffic == Bots)
	}
	m := measures{currency: "currency", conversions: "sum(conversions)", converted: "sum(converted)", revenue: "sum(revenue)"}
	r.add(key, m, "earnings WHERE "+where, "currency")
}

// addConversions counts the conversions of days whose clicks are read raw. Credits serve any filter and any edge.
func (r *report) addConversions(key string, days []dayState) {
	m := measures{currency: "currency", conversions: "count(*)", converted: "sum(is_first)", revenue: "sum(amount)"}
	rolled, raw := split(converting(days), always)
	if len(rolled) > 0 {
		r.add(key, m, fmt.Sprintf("credits%s WHERE %s AND %s", r.join, r.scope, inBuilds(rolled)), "currency")
	}
	if len(raw) > 0 {
		where := fmt.Sprintf("workspace = %d AND %s", r.q.Workspace, onDays(raw))
		r.add(key, m, fmt.Sprintf("(%s) AS credited%s", r.credit(where, r.scope), r.join), "currency")
	}
}

// credit selects the conversions of some days, each beside its click. One conversion of each click is its first.
func (b *statement) credit(days, scope string) string {
	return fmt.Sprintf(`SELECT workspace, day, link, time, domain, %[1]s, currency, amount, is_first
		FROM (SELECT * FROM clicks%[2]s WHERE %[3]s AND %[4]s AND id IN (SELECT click FROM conversions WHERE %[3]s)) AS c
		JOIN (SELECT link AS click_link, time AS click_time, click, currency, amount,
				CAST(row_number() OVER (PARTITION BY link, time, click ORDER BY id) = 1 AS BIGINT) AS is_first
			FROM conversions%[2]s WHERE %[3]s) AS v
		ON c.id = v.click AND c.link = v.click_link AND c.time = v.click_time`, textColumns(), b.Final, days, scope)
}

// sum adds up the parts for each key that meets a condition, and visits the keys in the order that tail gives them.
func sum[K any](ctx context.Context, r *report, where, tail string, visit func(K, Counts)) error {
	if len(r.parts) == 0 {
		return nil
	}
	sums := "SELECT k, unit, sum(n_clicks) AS c, sum(n_visitors) AS v, sum(n_conversions) AS n, sum(n_converted) AS f, sum(n_revenue) AS r " +
		"FROM (" + union(r.parts) + ") AS parts GROUP BY k, unit"
	if r.decode != "" {
		sums = fmt.Sprintf("SELECT value AS k, unit, c, v, n, f, r FROM (%s) AS coded JOIN (%s) AS named ON coded.k = named.code", sums, textsOf(r.decode))
	}
	// The widest amounts do not fit a float, so revenue travels as text: "EUR=120000 USD=5000".
	sql := fmt.Sprintf(`SELECT k, CAST(sum(c) AS BIGINT) AS clicks, CAST(sum(v) AS BIGINT) AS visitors,
			CAST(sum(n) AS BIGINT) AS conversions, CAST(sum(f) AS BIGINT), coalesce(%s, '')
		FROM (%s) AS by_currency WHERE %s
		GROUP BY k %s`,
		fmt.Sprintf(r.Join, "CASE WHEN unit <> '' THEN concat(unit, '=', CAST(r AS VARCHAR)) END"), sums, where, tail)
	return r.run(ctx, sql, func(row Row) error {
		var key K
		var c Counts
		var revenue string
		err := row.Scan(&key, &c.Clicks, &c.Visitors, &c.Conversions, &c.Converted, &revenue)
		if err == nil {
			c.Revenue, err = parseRevenue(revenue)
		}
		if err == nil {
			visit(key, c)
		}
		return err
	})
}

func parseRevenue(text string) (revenue map[string]int64, err error) {
	for entry := range strings.FieldsSeq(text) {
		if revenue == nil {
			revenue = map[string]int64{}
		}
		currency, amount, _ := strings.Cut(entry, "=")
		if revenue[currency], err = strconv.ParseInt(amount, 10, 64); err != nil {
			return nil, fmt.Errorf("revenue in %s: %w", currency, err)
		}
	}
	return revenue, nil
}
