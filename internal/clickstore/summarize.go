package clickstore

import (
	"fmt"
	"strings"
)

// bySlot is the dimension of earnings whose number is the start of a quarter of an hour.
const bySlot = "slot"

func (b *statement) slotOfDay() string {
	return b.divide(fmt.Sprintf("(time - day * %d)", dayMillis), slotMillis)
}

// slots selects, for each quarter of an hour and kind of traffic, the clicks and the visitors first and last seen.
func (b *statement) slots(where string) string {
	rows := fmt.Sprintf("(SELECT day, visitor, %s AS human, %s AS slot FROM clicks%s WHERE %s) AS timed",
		b.isHuman(), b.slotOfDay(), b.Final, where)
	const kinds = "(SELECT 'human' AS traffic UNION ALL SELECT 'bot' UNION ALL SELECT 'all') AS kinds"

	clicks := fmt.Sprintf(`SELECT day, traffic, slot, n AS c, 0 AS a, 0 AS d
		FROM (SELECT day, human, slot, count(*) AS n FROM %s GROUP BY day, human, slot) AS counted CROSS JOIN %s
		WHERE traffic = 'all' OR (traffic = 'human') = human`, rows, kinds)

	// A visitor may be a person in one click and a bot in the next. Slots 999 and -1 stand for never.
	stays := fmt.Sprintf(`SELECT day, human_first, human_last, bot_first, bot_last, count(*) AS n
		FROM (SELECT day,
				min(CASE WHEN human THEN slot ELSE 999 END) AS human_first, max(CASE WHEN human THEN slot ELSE -1 END) AS human_last,
				min(CASE WHEN human THEN 999 ELSE slot END) AS bot_first, max(CASE WHEN human THEN -1 ELSE slot END) AS bot_last
			FROM %s WHERE visitor <> 0 GROUP BY day, visitor) AS visits
		GROUP BY day, human_first, human_last, bot_first, bot_last`, rows)
	visitors := fmt.Sprintf(`SELECT day, traffic,
			CASE WHEN arriving THEN CASE traffic WHEN 'human' THEN human_first WHEN 'bot' THEN bot_first ELSE least(human_first, bot_first) END
				ELSE CASE traffic WHEN 'human' THEN human_last WHEN 'bot' THEN bot_last ELSE greatest(human_last, bot_last) END END,
			0, CASE WHEN arriving THEN n ELSE 0 END, CASE WHEN arriving THEN 0 ELSE n END
		FROM (%s) AS stays CROSS JOIN %s CROSS JOIN (SELECT true AS arriving UNION ALL SELECT false) AS ends`, stays, kinds)

	return fmt.Sprintf(`SELECT day, traffic, day * %d + slot * %d, sum(c), sum(a), sum(d) FROM (%s UNION ALL %s) AS parts
		WHERE slot NOT IN (999, -1) GROUP BY day, traffic, slot`, dayMillis, slotMillis, clicks, visitors)
}

// byDimension returns grouping sets that each add one dimension to some keys, and the columns that tell a group's
// dimension and its value as a text or as a number.
func (b *statement) byDimension(keys string, extra Dimension) (columns, sets string) {
	var list []string
	var dimension, value, number strings.Builder
	add := func(name Dimension, into *strings.Builder) {
		list = append(list, fmt.Sprintf(`(%s, "%s")`, keys, name))
		fmt.Fprintf(&dimension, ` WHEN grouping("%[1]s") = 0 THEN '%[1]s'`, name)
		fmt.Fprintf(into, ` WHEN grouping("%[1]s") = 0 THEN "%[1]s"`, name)
	}
	for _, name := range []Dimension{ByLink, ByDomain, extra} {
		add(name, &number)
	}
	for _, a := range Attributes {
		if b.Coded {
			add(a.Name, &number)
		} else {
			add(a.Name, &value)
		}
	}
	columns = fmt.Sprintf("CASE%s ELSE '' END, CASE WHEN false THEN ''%s ELSE '' END, CASE%s ELSE 0 END", &dimension, &value, &number)
	return columns, "GROUPING SETS (" + strings.Join(list, ", ") + ")"
}

// earnings selects the conversions of each slot, and of each value of each dimension, from credits.
func (b *statement) earnings(where string) string {
	columns, sets := b.byDimension("day, is_bot, currency", bySlot)
	return fmt.Sprintf(`SELECT day, %s, is_bot, currency, count(*), sum(is_first), sum(amount)
		FROM (SELECT *, %s AS is_bot, day * %d + %s * %d AS %s FROM credits WHERE %s) AS timed GROUP BY %s`,
		columns, bigint(b.isBot()), dayMillis, b.slotOfDay(), slotMillis, bySlot, where, sets)
}

// rollups selects the clicks and visitors of each value of each dimension, in one scan.
func (b *statement) rollups(where string) string {
	columns, sets := b.byDimension("day", importedLinks)
	// Most visitors click once, and those can be added up. Only the others need the far dearer count of distinct values.
	rows := fmt.Sprintf(`SELECT day, link, domain, CASE WHEN imported THEN link ELSE 0 END AS %[1]s, %[2]s, visitor, %[3]s AS human,
			visitor IN (SELECT visitor FROM clicks WHERE %[4]s AND visitor <> 0 GROUP BY visitor HAVING count(*) > 1) AS again
		FROM clicks%[5]s WHERE %[4]s`, importedLinks, textColumns(), b.isHuman(), where, b.Final)
	marked := fmt.Sprintf(`SELECT *, %s AS is_human, %s AS lone_human, %s AS lone_bot, again AND human AS human_again, again AND NOT human AS bot_again
		FROM (%s) AS visits`, bigint("human"), bigint("visitor <> 0 AND NOT again AND human"), bigint("visitor <> 0 AND NOT again AND NOT human"), rows)
	return fmt.Sprintf(`SELECT day, %s, sum(is_human), count(*) - sum(is_human),
			sum(lone_human) + count(DISTINCT visitor) FILTER (WHERE human_again),
			sum(lone_bot) + count(DISTINCT visitor) FILTER (WHERE bot_again),
			sum(lone_human) + sum(lone_bot) + count(DISTINCT visitor) FILTER (WHERE again)
		FROM (%s) AS marked GROUP BY %s`, columns, marked, sets)
}
