package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A report is one query in the making. It is the sum of a few SELECTs, its parts, which count clicks and conversions
// from rollups and from raw rows. No day's clicks or conversions are in two parts, and a visitor belongs to one UTC
// day, so every measure adds up exactly.
type report struct {
	*statement
	q Query
	// scope is the query as a condition on raw rows.
	scope string
	days  []dayState
	// join is a JOIN that every part on raw rows or credits needs for its key, or empty.
	join  string
	parts []string
	// decode is the attribute whose codes are the keys of the parts, if they are codes.
	decode Dimension
}

// part is a SELECT of a report. Its fields are SQL, and a measure that is left empty is zero.
type part struct {
	// key is what the report counts by, such as a bucket or a country.
	key string

	clicks, visitors, conversions, converted, revenue string
	// currency is set in the parts that count conversions.
	currency string

	from, where string
	// within is a column to group by before the key.
	within string
}

func (s *Store) report(ctx context.Context, q Query) (*report, error) {
	r := &report{statement: s.statement(), q: q}
	hidden, err := s.hiddenLinks(ctx)
	if err != nil {
		return nil, err
	}
	if len(hidden) > 0 {
		q.Links = append(slices.Clip(q.Links), LinkSet{IDs: hidden, Exclude: true})
	}
	if r.scope, err = r.statement.scope(q); err != nil {
		return nil, err
	}
	if r.days, err = s.daysOf(ctx, q); err != nil || r.filtered() {
		return r, err
	}
	return r, s.avoidRollupsOf(ctx, hidden, r.days)
}

func (r *report) filtered() bool { return len(r.q.Filters) > 0 || len(r.q.Links) > 0 }

// split divides the days into those to read from rollups and those to read raw. A rollup counts all of a day's clicks,
// so it cannot serve a query with a filter.
func (r *report) split(usable func(dayState) bool) (rolled, raw []dayState) {
	if r.filtered() {
		return nil, r.days
	}
	return split(r.days, usable)
}

// slotsOfTraffic is the condition that a slot counts the query's kind of traffic.
func (r *report) slotsOfTraffic() string {
	kind := Human
	if r.q.Traffic == Bots || r.q.Traffic == All {
		kind = r.q.Traffic
	}
	return "traffic = '" + string(kind) + "'"
}

func (r *report) add(p part) {
	measure := func(aggregate string) string { return bigint(cmp.Or(aggregate, "0")) }
	groups := "group_key"
	if p.within != "" {
		groups = p.within + ", group_key"
	}
	r.parts = append(r.parts, fill(`
		SELECT {key} AS group_key,
			{clicks} AS clicks,
			{visitors} AS visitors,
			{conversions} AS conversions, {converted} AS converted,
			{currency} AS revenue_currency, {revenue} AS revenue
		FROM {from}
		WHERE {where}
		GROUP BY {groups}`, with{
		"key": p.key, "clicks": measure(p.clicks), "visitors": measure(p.visitors),
		"conversions": measure(p.conversions), "converted": measure(p.converted),
		"currency": cmp.Or(p.currency, "''"), "revenue": measure(p.revenue),
		"from": p.from, "where": p.where, "groups": groups,
	}))
}

// addClicks counts clicks and visitors from raw rows.
func (r *report) addClicks(key string, days []dayState) {
	if len(days) > 0 {
		r.add(part{
			key: key, clicks: "count(*)", visitors: "count(DISTINCT visitor) FILTER (WHERE visitor <> 0)",
			from: "clicks" + r.Final + r.join, where: allOf(r.scope, onDays(days)), within: "day",
		})
	}
}

// converting returns the days that may have conversions.
func converting(days []dayState) []dayState {
	return slices.DeleteFunc(slices.Clone(days), func(d dayState) bool { return d.conversions == 0 })
}

// addEarnings counts the conversions of days whose clicks are read from rollups.
func (r *report) addEarnings(key string, dimension Dimension, days []dayState) {
	if days = converting(days); len(days) == 0 || len(r.q.Events) > 0 {
		return
	}
	where := []string{fmt.Sprintf("workspace = %d AND dimension = '%s'", r.q.Workspace, dimension), inBuilds(days)}
	if dimension == bySlot {
		where = append(where, fmt.Sprintf("number >= %d AND number < %d", r.q.From.UnixMilli(), r.q.To.UnixMilli()))
	}
	if r.q.Traffic != All {
		where = append(where, negated("is_bot = 0", r.q.Traffic == Bots))
	}
	r.add(part{
		key: key, conversions: "sum(conversions)", converted: "sum(converted)", currency: "currency", revenue: "sum(revenue)",
		from: "earnings", where: allOf(where...), within: "currency",
	})
}

// addConversions counts the conversions of days whose clicks are read raw. Where such a day has a rollup, its table of
// credits spares the join with the clicks: it keeps each click's time and dimensions, so any filter and range apply to it.
//
// With a filter on events it counts those of all days, and addEarnings none.
func (r *report) addConversions(key string, days []dayState) {
	if len(r.q.Events) > 0 {
		r.addEvents(key, r.days, false)
		return
	}
	p := part{key: key, conversions: countConversions, converted: "sum(is_first)", currency: "currency", revenue: "sum(amount)", within: "currency"}
	rolled, raw := split(converting(days), always)
	if len(rolled) > 0 {
		p.from, p.where = "credits"+r.join, allOf(r.scope, inBuilds(rolled))
		r.add(p)
	}
	if len(raw) > 0 {
		onRawDays := fmt.Sprintf("workspace = %d AND %s", r.q.Workspace, onDays(raw))
		p.from, p.where = fill(`
			(
				{credits}
			) AS credited{join}`, with{"credits": r.credits(onRawDays, r.scope), "join": r.join}), "true"
		r.add(p)
	}
}

// sum adds up the parts for each group_key that meets a condition. The ranking is empty, or an ORDER BY and a LIMIT.
func sum[K any](ctx context.Context, r *report, where, ranking string, visit func(K, Counts)) error {
	if len(r.parts) == 0 {
		return nil
	}
	byCurrency := fill(`
		SELECT group_key, revenue_currency, sum(clicks) AS clicks, sum(visitors) AS visitors,
			sum(conversions) AS conversions, sum(converted) AS converted, sum(revenue) AS revenue
		FROM (
			{parts}
		) AS parts
		GROUP BY group_key, revenue_currency`, with{"parts": union(r.parts...)})
	// A group is one row whatever its currencies, so its revenue comes as text: "EUR=120000 USD=5000".
	const amount = "CASE WHEN revenue_currency <> '' THEN concat(revenue_currency, '=', CAST(revenue AS VARCHAR)) END"
	totals := fill(`
		SELECT group_key,
			CAST(sum(clicks) AS BIGINT) AS total_clicks,
			CAST(sum(visitors) AS BIGINT) AS total_visitors,
			CAST(sum(conversions) AS BIGINT) AS total_conversions,
			CAST(sum(converted) AS BIGINT) AS total_converted,
			coalesce({amounts}, '') AS total_revenue
		FROM (
			{by_currency}
		) AS by_currency
		GROUP BY group_key`, with{"amounts": fmt.Sprintf(r.Join, amount), "by_currency": byCurrency})
	if r.decode != "" {
		// The texts join last, so that no more than the top ones are ever held in memory.
		totals = fill(`
			SELECT named.value AS group_key, total_clicks, total_visitors, total_conversions, total_converted, total_revenue
			FROM ({texts}) AS named
			JOIN (
				{coded}
			) AS coded
			ON coded.group_key = named.code`, with{"coded": totals, "texts": textsOf(r.decode)})
	}
	sql := fill(`
		SELECT group_key, total_clicks, total_visitors, total_conversions, total_converted, total_revenue
		FROM (
			{totals}
		) AS totals
		WHERE {where}
		{ranking}`, with{"totals": totals, "where": where, "ranking": ranking})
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
