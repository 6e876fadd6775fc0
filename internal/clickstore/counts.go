package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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

// visitors returns an aggregate that counts visitors, unless the query omits them.
func (r *report) visitors(aggregate string) string {
	if r.q.Omit.Visitors {
		return ""
	}
	return aggregate
}

// addClicks counts clicks and visitors from raw rows.
func (r *report) addClicks(key string, days []dayState) {
	p := part{key: key, clicks: "count(*)", visitors: r.visitors("count(DISTINCT visitor) FILTER (WHERE visitor <> 0)"), within: r.visitors("day")}
	for _, raw := range r.rawClicks(days) {
		p.from, p.where = raw.table+r.join, raw.where
		r.add(p)
	}
}

// converting returns the days that may have conversions.
func converting(days []dayState) []dayState {
	return slices.DeleteFunc(slices.Clone(days), func(d dayState) bool { return d.conversions == 0 })
}

// earningsBy names the rows of earnings that hold what a report counts by.
type earningsBy struct {
	dimension Dimension
	// key is the report's key in those rows, and own the conditions on them.
	key string
	own []string
}

// addEarnings counts the conversions of all days: from earnings for those of the rolled days that have them, and
// otherwise as addConversions does.
func (r *report) addEarnings(ctx context.Context, key string, by earningsBy, rolled []dayState) error {
	earned, _ := partition(converting(rolled), func(d dayState) bool { return d.earnings != noBuild })
	if r.q.Omit.Conversions || (len(r.q.Events) > 0 && by.dimension != ByEvent) {
		earned = nil
	}
	_, rest := partition(r.days, func(d dayState) bool { return findDay(earned, d.Number) != nil })
	if err := r.addConversions(ctx, key, rest, by.dimension == ByEvent); err != nil || len(earned) == 0 {
		return err
	}
	where := []string{
		fmt.Sprintf("%s AND dimension = '%s'", r.shelf.owns(), by.dimension), inBuildsOf(earned, func(d dayState) int64 { return d.earnings }),
	}
	if by.dimension == bySlot {
		where = append(where, fmt.Sprintf("number >= %d AND number < %d", r.q.From.UnixMilli(), r.q.To.UnixMilli()))
	}
	if r.q.Traffic != All {
		where = append(where, negated("is_bot = 0", r.q.Traffic == Bots))
	}
	r.add(part{
		key: by.key, conversions: "sum(conversions)", converted: "sum(converted)", currency: "currency", revenue: "sum(revenue)",
		from: r.shelf.table("earnings"), where: allOf(append(where, by.own...)...), within: "currency",
	})
	return nil
}

// addConversions counts the conversions of some days one by one. Where a day has credits, they spare the join with the
// clicks: they keep each click's time and dimensions, so any filter and range apply to them.
//
// With perEvent, a click counts as converted once for each name.
func (r *report) addConversions(ctx context.Context, key string, days []dayState, perEvent bool) error {
	if r.q.Omit.Conversions {
		return nil
	}
	events, first := r.q.Events, isFirst
	if perEvent || keepOneName(events) {
		first = isFirstOfName
	}
	wanted := r.named("name", events)
	p := part{key: key, conversions: countConversions, converted: "sum(" + first + ")", currency: "currency", revenue: "sum(amount)", within: "currency"}
	read := func(credits string) {
		p.from, p.where = "credits"+r.join, allOf(r.scope(), credits, wanted)
		r.add(p)
	}
	join := func(clicks, conversions string) {
		p.from, p.where = fill(`
			(
				{credits}
			) AS credited{join}`, with{"credits": r.credits(allOf(clicks, r.scope()), allOf(conversions, wanted), first), "join": r.join}), "true"
		r.add(p)
	}
	ofDays := func(days []dayState) string { return fmt.Sprintf("workspace = %d AND %s", r.q.Workspace, onDays(days)) }

	raw := converting(days)
	// Credits cannot tell whether a click has a conversion of any of several names.
	if len(events) == 0 || first == isFirstOfName {
		var credited []dayState
		if credited, raw = partition(raw, func(d dayState) bool { return d.credits != noBuild }); len(credited) > 0 {
			read(inCredits(credited))
		}
		late, err := r.findLatecomers(ctx, raw)
		if err != nil {
			return err
		}
		if len(late.days) > 0 {
			read(allOf(inCredits(late.days), "NOT "+late.rows))
			theirs := allOf(ofDays(late.days), late.rows)
			join(theirs, theirs)
		}
		_, raw = partition(raw, func(d dayState) bool { return findDay(late.days, d.Number) != nil })
	}
	if len(raw) > 0 {
		join(convertedOn(ofDays(raw)), ofDays(raw))
	}
	return nil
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
