package clickstore

import (
	"fmt"
	"strings"
)

// A day's rollup has rows in four tables, and this file holds the query that fills each. A slot is a quarter of an hour.
//
//	slots     clicks and visitors in each slot
//	rollups   clicks and visitors for each value of each dimension
//	credits   each conversion, with the dimensions of its click
//	earnings  conversions and revenue in each slot, for each value of each dimension, and for each event
//
// A change to what any of them holds must raise rollupFormat.

// bySlot is the dimension of earnings whose number is the start of a slot.
const bySlot = "slot"

// countConversions counts the credits that are not refunds.
const countConversions = "sum(CASE WHEN amount < 0 THEN 0 ELSE 1 END)"

func (b *statement) slotOfDay() string {
	return b.divide(fmt.Sprintf("(time - day * %d)", dayMillis), slotMillis)
}

// slots selects, for each slot and kind of traffic, the clicks, the visitors whose first click of the day is in it
// (arrivals), and those whose last click is (departures).
func (b *statement) slots(where string) string {
	values := with{"day_ms": dayMillis, "slot_ms": slotMillis}
	values["kinds"] = "SELECT 'human' AS traffic UNION ALL SELECT 'bot' UNION ALL SELECT 'all'"
	// The small type lets ClickHouse pack four slots that may be null into one key, which is faster to group by.
	values["timed"] = fill(`
		SELECT day, visitor, {is_human} AS human, CAST({slot} AS SMALLINT) AS slot
		FROM clicks{final}
		WHERE {where}`, with{"is_human": b.isHuman(), "slot": b.slotOfDay(), "final": b.Final, "where": where})

	values["click_counts"] = fill(`
		SELECT day, traffic, slot, clicks, 0 AS arrivals, 0 AS departures
		FROM (
			SELECT day, human, slot, count(*) AS clicks
			FROM (
				{timed}
			) AS timed
			GROUP BY day, human, slot
		) AS counted
		CROSS JOIN ({kinds}) AS kinds
		WHERE traffic = 'all' OR (traffic = 'human') = human`, values)

	// A visitor may be a person in one click and a bot in the next. The slots of a kind that they never were are null.
	values["stays"] = fill(`
		SELECT day, human_first, human_last, bot_first, bot_last, count(*) AS visitors
		FROM (
			SELECT day,
				min(CASE WHEN human THEN slot END) AS human_first, max(CASE WHEN human THEN slot END) AS human_last,
				min(CASE WHEN NOT human THEN slot END) AS bot_first, max(CASE WHEN NOT human THEN slot END) AS bot_last
			FROM (
				{timed}
			) AS timed
			WHERE visitor <> 0
			GROUP BY day, visitor
		) AS visits
		GROUP BY day, human_first, human_last, bot_first, bot_last`, values)

	// Before ClickHouse 24.12, least and greatest are null if either argument is.
	values["visitor_counts"] = fill(`
		SELECT day, traffic,
			CASE
				WHEN traffic = 'human' AND arriving THEN human_first
				WHEN traffic = 'human' THEN human_last
				WHEN traffic = 'bot' AND arriving THEN bot_first
				WHEN traffic = 'bot' THEN bot_last
				WHEN arriving THEN coalesce(least(human_first, bot_first), human_first, bot_first)
				ELSE coalesce(greatest(human_last, bot_last), human_last, bot_last)
			END AS slot,
			0 AS clicks,
			CASE WHEN arriving THEN visitors ELSE 0 END AS arrivals,
			CASE WHEN arriving THEN 0 ELSE visitors END AS departures
		FROM (
			{stays}
		) AS stays
		CROSS JOIN ({kinds}) AS kinds
		CROSS JOIN (SELECT true AS arriving UNION ALL SELECT false) AS ends`, values)

	return fill(`
		SELECT day, traffic, day * {day_ms} + slot * {slot_ms} AS time,
			sum(clicks) AS clicks, sum(arrivals) AS arrivals, sum(departures) AS departures
		FROM (
			{click_counts}
			UNION ALL
			{visitor_counts}
		) AS parts
		WHERE slot IS NOT NULL
		GROUP BY day, traffic, slot`, values)
}

// rollups selects the clicks and visitors of each value of some dimensions, in one scan.
func (b *statement) rollups(where string, dimensions []Dimension) string {
	columns, sets := b.byDimension("day", dimensions)
	// Most visitors click once, and those can be added up. Only those who came again need the far slower count of
	// distinct values.
	return fill(`
		SELECT day,
			{dimension_columns},
			sum(is_human) AS human_clicks,
			count(*) - sum(is_human) AS bot_clicks,
			sum(human_once) + count(DISTINCT visitor) FILTER (WHERE human_again) AS human_visitors,
			sum(bot_once) + count(DISTINCT visitor) FILTER (WHERE bot_again) AS bot_visitors,
			sum(human_once) + sum(bot_once) + count(DISTINCT visitor) FILTER (WHERE again) AS all_visitors
		FROM (
			SELECT *, CAST(human AS BIGINT) AS is_human,
				CAST(visitor <> 0 AND NOT again AND human AS BIGINT) AS human_once,
				CAST(visitor <> 0 AND NOT again AND NOT human AS BIGINT) AS bot_once,
				again AND human AS human_again,
				again AND NOT human AS bot_again
			FROM (
				SELECT day, link, domain, CASE WHEN imported THEN link ELSE 0 END AS {imported_link},
					{attributes},
					visitor, {is_human} AS human,
					visitor IN (
						SELECT visitor FROM clicks
						WHERE {where} AND visitor <> 0
						GROUP BY visitor HAVING count(*) > 1
					) AS again
				FROM clicks{final}
				WHERE {where}
			) AS visits
		) AS marked
		GROUP BY {sets}`, with{
		"dimension_columns": columns, "sets": sets, "imported_link": importedLinks, "attributes": textColumns(),
		"is_human": b.isHuman(), "final": b.Final, "where": where,
	})
}

// Of a click's conversions one has isFirst set, so its sum is the number of clicks that converted. Of those with one
// name, one has isFirstOfName set. A refund has neither.
const (
	isFirst       = "is_first"
	isFirstOfName = "is_first_of_name"
)

// convertedOn narrows a condition on days to the clicks that may have a conversion.
func convertedOn(days string) string {
	return allOf(days, "id IN (SELECT click FROM conversions WHERE "+days+")")
}

// conversionsThat returns a table of the conversions that meet a condition, each once. The table is stored by id, so
// Dialect.Final would check all of it for repeats, at six times the cost. Copies of a conversion meet the same conditions.
func (d Dialect) conversionsThat(where string) string {
	if d.Final == "" {
		return "conversions\nWHERE " + where
	}
	return fill(`
		(
			SELECT * FROM conversions
			WHERE {where}
			ORDER BY version DESC LIMIT 1 BY workspace, id
		) AS once`, with{"where": where})
}

// credits joins the clicks and the conversions that meet a condition each. It selects each conversion with the dimensions
// of its click, and with isFirst, isFirstOfName or both. Each of those takes a sort.
func (b *statement) credits(clicks, conversions string, firsts ...string) string {
	var marks []string
	for _, first := range firsts {
		once := "link, time, click"
		if first == isFirstOfName {
			once += ", name"
		}
		marks = append(marks, "CAST(row_number() OVER (PARTITION BY "+once+" ORDER BY amount DESC, id) = 1 AND amount >= 0 AS BIGINT) AS "+first)
	}
	return fill(`
		SELECT day, link, time, domain, name, currency, amount, {firsts},
			{attributes}
		FROM (
			SELECT * FROM clicks{final}
			WHERE {clicks}
		) AS clicked
		JOIN (
			SELECT link AS click_link, time AS click_time, click AS click_id, name, currency, amount,
				{marks}
			FROM {conversions}
		) AS converted
		ON clicked.id = converted.click_id AND clicked.link = converted.click_link AND clicked.time = converted.click_time`, with{
		"attributes": textColumns(), "final": b.Final, "clicks": clicks, "conversions": b.conversionsThat(conversions),
		"firsts": strings.Join(firsts, ", "), "marks": strings.Join(marks, ",\n"),
	})
}

// earnings selects the conversions of each slot, of each value of each dimension, and of each event, from credits.
func (b *statement) earnings(where string) string {
	columns, sets := b.byDimension("day, is_bot, currency", storedDimensions(bySlot))
	source, join := b.sourceOfRow()
	values := with{
		"dimension_columns": columns, "sets": sets, "is_bot": b.isBot(), "where": where,
		"day_ms": dayMillis, "slot_of_day": b.slotOfDay(), "slot_ms": slotMillis, "slot": bySlot, "conversions": countConversions,
	}
	byText := func(dimension Dimension, text, join, first string) string {
		values["dimension"], values["text"], values["join"], values["first"] = dimension, text, join, first
		return fill(`
			SELECT day, '{dimension}' AS dimension, label AS value, 0 AS number,
				is_bot, currency, {conversions} AS conversions, sum({first}) AS converted, sum(amount) AS revenue
			FROM (
				SELECT day, currency, amount, {first}, CAST({is_bot} AS BIGINT) AS is_bot,
					{text} AS label
				FROM credits{join}
				WHERE {where}
			) AS labelled
			GROUP BY day, is_bot, currency, label`, values)
	}
	return union(fill(`
		SELECT day,
			{dimension_columns},
			is_bot, currency, {conversions} AS conversions, sum(is_first) AS converted, sum(amount) AS revenue
		FROM (
			SELECT *, CAST({is_bot} AS BIGINT) AS is_bot, day * {day_ms} + {slot_of_day} * {slot_ms} AS {slot}
			FROM credits
			WHERE {where}
		) AS timed
		GROUP BY {sets}`, values), byText(BySource, source, join, isFirst), byText(ByEvent, "name", "", isFirstOfName))
}

// storedDimensions returns those that are columns of a click, and one more that the caller's query works out.
func storedDimensions(extra Dimension) []Dimension {
	dimensions := []Dimension{ByLink, ByDomain, extra}
	for _, a := range Attributes {
		dimensions = append(dimensions, a.Name)
	}
	return dimensions
}

// byDimension returns grouping sets that each add one dimension to some keys. It also returns three columns for a
// group: "dimension" names its dimension, and either "value" holds its text or "number" its id or code.
func (b *statement) byDimension(keys string, dimensions []Dimension) (columns, sets string) {
	var groupings, names, texts, numbers []string
	for _, name := range dimensions {
		values := &numbers
		if _, err := attribute(name); err == nil && !b.Coded {
			values = &texts
		}
		groupings = append(groupings, fmt.Sprintf(`(%s, "%s")`, keys, name))
		names = append(names, fmt.Sprintf(`WHEN grouping("%[1]s") = 0 THEN '%[1]s'`, name))
		*values = append(*values, fmt.Sprintf(`WHEN grouping("%[1]s") = 0 THEN "%[1]s"`, name))
	}
	columns = fill(`
		{dimension} AS dimension,
		{value} AS value,
		{number} AS number`, with{"dimension": caseOf(names, "''"), "value": caseOf(texts, "''"), "number": caseOf(numbers, "0")})
	return columns, "GROUPING SETS (\n\t" + strings.Join(groupings, ",\n\t") + "\n)"
}
