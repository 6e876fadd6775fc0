package clickstore

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// builder writes the statements that roll up one scope on some days.
type builder struct {
	*statement
	version int64
	scope   Scope
	shelf   shelf
	// clicks and conversions are the days that need a build of each, and unrepeated those found to have no repeats.
	clicks, conversions, unrepeated []StaleDay
	// credits is the condition on the credits that a scope's earnings are made from. A build of everything makes its own.
	credits string
	// completeTo is a position on the clock of changes, before which new credits hold every conversion.
	completeTo int64
	// base numbers the builds. A day's is its number added to the base of its content, so one statement can write the
	// builds of several days.
	base int64
}

func (s *Store) newBuilder(scope Scope, days []StaleDay) *builder {
	b := &builder{statement: s.statement(), version: s.version, scope: scope, shelf: shelf{scope.Workspace, scope.Key()}, base: 1<<32 + rand.Int64N(1<<62)}
	b.inline = true
	for _, day := range days {
		if day.Clicks {
			b.clicks = append(b.clicks, day)
		}
		if day.Conversions {
			b.conversions = append(b.conversions, day)
		}
	}
	return b
}

func (b *builder) baseOf(c content) int64 {
	// No two days that a click can have are this far apart.
	const apart = 1 << 30
	return b.base + apart*int64(slices.Index([]content{ofClicks, ofConversions, noRepeats}, c))
}

func (b *builder) run(ctx context.Context) error {
	statements, err := b.statements()
	if err != nil {
		return err
	}
	for _, sql := range statements {
		if err := b.engine.Exec(ctx, sql); err != nil {
			first := slices.Concat(b.clicks, b.conversions, b.unrepeated)[0]
			return fmt.Errorf("roll up the days from %s: %w", first.Start.Format(time.DateOnly), err)
		}
	}
	return nil
}

// statements returns them in the order in which they must run.
func (b *builder) statements() ([]string, error) {
	narrowing, err := b.narrowing(b.scope, "")
	if err != nil || len(b.clicks)+len(b.conversions)+len(b.unrepeated) == 0 {
		return nil, err
	}
	statements := []string{b.record(false)}
	if len(b.clicks) > 0 {
		statements = append(statements, b.rollUpClicks(allOf(append([]string{onStaleDays(b.clicks)}, narrowing...)...))...)
	}
	if len(b.conversions) > 0 {
		statements = append(statements, b.rollUpConversions(narrowing)...)
	}
	return append(statements, b.record(true)), nil
}

func (b *builder) rollUpClicks(where string) []string {
	const rollupColumns = "day, dimension, value, number, human_clicks, bot_clicks, human_visitors, bot_visitors, all_visitors"
	reader := *b.statement
	if len(b.unrepeated) == len(b.clicks) {
		reader.Final = ""
	}
	statements := []string{b.insert(ofClicks, "slots", "day, traffic, time, clicks, arrivals, departures", reader.slots(where))}
	// Only links' totals read the imported links, and those have no filter.
	dimensions := slices.DeleteFunc(storedDimensions(importedLinks), func(d Dimension) bool { return d == importedLinks && b.shelf.scope != everything })
	for some := range slices.Chunk(dimensions, cmp.Or(b.DimensionsAtOnce, len(dimensions))) {
		statements = append(statements, b.insert(ofClicks, "rollups", rollupColumns, reader.rollups(where, some)))
	}
	return append(statements, b.insert(ofClicks, "rollups", rollupColumns, reader.sourceRollups(where)))
}

func (b *builder) rollUpConversions(narrowing []string) (statements []string) {
	days, credits := onStaleDays(b.conversions), b.credits
	if b.shelf.scope == everything {
		columns := "day, link, time, domain, name, currency, amount, is_first, is_first_of_name,\n" + textColumns()
		statements = append(statements, b.insert(ofConversions, "credits", columns, b.statement.credits(convertedOn(days), days, isFirst, isFirstOfName)))
		credits = fmt.Sprintf("build = %d + day", b.baseOf(ofConversions))
	}
	const columns = "day, dimension, value, number, is_bot, currency, conversions, converted, revenue"
	return append(statements, b.insert(ofConversions, "earnings", columns, b.earnings(allOf(append([]string{days, credits}, narrowing...)...))))
}

func (b *builder) insert(c content, table, columns, query string) string {
	owner, owned := "workspace", fmt.Sprintf("%d AS workspace", b.shelf.workspace)
	if b.shelf.scope != everything {
		owner, owned = owner+", scope", fmt.Sprintf("%s, %d AS scope", owned, b.shelf.scope)
	}
	return fill(`
		INSERT INTO {table} ({owner}, build, {columns})
		SELECT {owned}, {base} + day AS build, {columns}
		FROM (
			{query}
		) AS summarized`, with{"table": b.shelf.table(table), "owner": owner, "owned": owned, "columns": columns, "base": b.baseOf(c), "query": query})
}

// record lists the builds as begun, or publishes them.
func (b *builder) record(publish bool) string {
	var rows []string
	add := func(c content, days []StaleDay) {
		for _, day := range days {
			number, stamp := DayNumber(day.Start), int64(neverWritten)
			if publish && c == ofConversions {
				stamp = day.Stamp
			} else if publish {
				stamp = day.ClickStamp
			}
			var joinedAt, completeTo int64
			if publish && c == ofConversions && b.shelf.scope == everything {
				joinedAt, completeTo = day.ClickStamp, b.completeTo
			}
			rows = append(rows, fmt.Sprintf("(%d, %d, %d, %d, '%s', %d, %d, %d, %d, 0)",
				b.shelf.workspace, number, b.baseOf(c)+number, b.shelf.scope, c, b.version, stamp, joinedAt, completeTo))
		}
	}
	add(ofClicks, b.clicks)
	add(ofConversions, b.conversions)
	if b.shelf.scope == everything {
		add(noRepeats, b.unrepeated)
	}
	return "INSERT INTO builds (workspace, day, build, scope, content, version, valid_at, joined_at, complete_to, stamp) VALUES " + strings.Join(rows, ", ")
}
