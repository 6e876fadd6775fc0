package clickstore

import (
	"strings"
	"sync"

	"github.com/hoptrail/hoptrail/internal/enrich/source"
)

// BySource is the name of where a click came from. It has no column: this file works it out in SQL as Click.Source
// does in Go.
const BySource Dimension = "source"

// Source returns the click's value of BySource.
func (c *Click) Source() string { return source.Of(c.Referrer, c.App) }

// sourceRules are the rules of package source as SQL literals.
type sourceRules struct {
	pattern, sites, names string
}

var sourceSQL = sync.OnceValue(func() sourceRules {
	list := func(texts []string) string { return "['" + strings.Join(texts, "', '") + "']" }
	rules := source.AsRules()
	return sourceRules{pattern: "'" + rules.Pattern + "'", sites: list(rules.Sites), names: list(rules.Names)}
})

func (b *statement) sourceValues() with {
	rules := sourceSQL()
	return with{"pattern": rules.pattern, "sites": rules.sites, "names": rules.names, "groups": b.text(`\1\2\3`), "referrers": textsOf("referrer")}
}

// namedReferrers selects the code and source of each referrer, in a store that holds codes.
func (b *statement) namedReferrers() string {
	return fill(`
		SELECT code AS referrer_code, coalesce(
			{names}
			[list_position({sites}, site)],
			site
		) AS referrer_name
		FROM (
			SELECT code, regexp_replace(value, {pattern}, {groups}) AS site
			FROM ({referrers})
		)`, b.sourceValues())
}

// sourceOfRow returns the source of a click or a credit, and the JOIN that this needs. Both stores apply the pattern
// once to each different referrer, and not to each click.
func (b *statement) sourceOfRow() (name, join string) {
	if !b.Coded {
		return fill(`
			if(referrer = '', CAST(app AS String), CAST(transform(
				replaceRegexpOne(referrer, {pattern}, {groups}),
				{sites},
				{names}
			) AS String))`, b.sourceValues()), ""
	}
	return "CASE WHEN referrer = 0 THEN app_name ELSE referrer_name END", "\n" + fill(`
		JOIN (
			{referrers}
		) AS referrers ON referrer = referrer_code
		JOIN (SELECT code AS app_code, value AS app_name FROM ({apps})) AS apps ON app = app_code`,
		with{"referrers": b.namedReferrers(), "apps": textsOf("app")})
}

// sourceIn is the condition that a row's source is in a list of texts.
func (b *statement) sourceIn(list string) string {
	if !b.Coded {
		name, _ := b.sourceOfRow()
		return name + " IN (" + list + ")"
	}
	return fill(`
		(referrer <> 0 AND referrer IN (
			SELECT referrer_code FROM (
				{referrers}
			) WHERE referrer_name IN ({list})
		) OR referrer = 0 AND app IN (SELECT code FROM ({apps}) WHERE value IN ({list})))`,
		with{"referrers": b.namedReferrers(), "apps": textsOf("app"), "list": list})
}

// sourceRollups selects the clicks and visitors of each source. The rollups of referrers cannot be added up instead,
// since one visitor may have come from two hosts of a source.
func (b *statement) sourceRollups(where string) string {
	name, join := b.sourceOfRow()
	return fill(`
		SELECT day, '{dimension}' AS dimension, source_name AS value, 0 AS number,
			count(*) FILTER (WHERE human) AS human_clicks,
			count(*) FILTER (WHERE NOT human) AS bot_clicks,
			count(DISTINCT visitor) FILTER (WHERE visitor <> 0 AND human) AS human_visitors,
			count(DISTINCT visitor) FILTER (WHERE visitor <> 0 AND NOT human) AS bot_visitors,
			count(DISTINCT visitor) FILTER (WHERE visitor <> 0) AS all_visitors
		FROM (
			SELECT day, visitor, {is_human} AS human,
				{name} AS source_name
			FROM clicks{final}{join}
			WHERE {where}
		) AS named
		GROUP BY day, source_name`, with{
		"dimension": BySource, "is_human": b.isHuman(), "name": name, "final": b.Final, "join": join, "where": where,
	})
}
