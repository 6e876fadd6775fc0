package clickstore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/hoptrail/hoptrail/internal/enrich/source"
)

const (
	// surveysKept and surveyRows bound the memory of surveys, to about 10 MB each at worst and 1 MB as a rule.
	surveysKept = 6
	surveyRows  = 200_000
	// fewestSurveyed is the number of days from which one scan for all cards is worth its higher cost.
	fewestSurveyed = 3
)

// surveyedTexts are the dimensions that the analytics page opens with, beside links and sources.
var surveyedTexts = []Dimension{"country", "device", "bot"}

func isSurveyed(d Dimension) bool {
	return d == ByLink || d == BySource || slices.Contains(surveyedTexts, d)
}

// tally counts clicks.
type tally struct{ people, all int64 }

func (t tally) of(traffic Traffic) int64 {
	switch traffic {
	case All:
		return t.all
	case Bots:
		return t.all - t.people
	}
	return t.people
}

type slotTally struct {
	start int64
	tally
}

// A survey is the clicks of a scope that has no rollups, counted in one scan for all the requests of a page. It is of
// whole days at certain stamps, so it is never out of date: after a write, a request asks for another.
type survey struct {
	// days are the days that it counts, oldest first.
	days  []dayState
	slots []slotTally
	links map[int64]tally
	texts map[Dimension]map[string]tally
	// tooLarge is true if there were more rows than a survey keeps. It then holds none, and no day.
	tooLarge bool
}

// surveys holds the latest surveys of one process.
type surveys struct {
	mu sync.Mutex
	// recent has the last used one last.
	recent []*keptSurvey
}

type keptSurvey struct {
	key [sha256.Size]byte
	// turn holds a token while the survey is read or made. Others wait for that scan rather than make their own.
	turn   chan struct{}
	survey *survey
}

func (s *surveys) entry(key [sha256.Size]byte) *keptSurvey {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := &keptSurvey{key: key, turn: make(chan struct{}, 1)}
	if i := slices.IndexFunc(s.recent, func(kept *keptSurvey) bool { return kept.key == key }); i >= 0 {
		entry = s.recent[i]
		s.recent = slices.Delete(s.recent, i, i+1)
	} else if len(s.recent) == surveysKept {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
	s.recent = append(s.recent, entry)
	return entry
}

// has reports whether the survey counts a day.
func (s *survey) has(d dayState) bool { return findDay(s.days, d.Number) != nil }

// others returns the days whose clicks are still to be counted.
func (s *survey) others(days []dayState) []dayState {
	return slices.DeleteFunc(slices.Clone(days), s.has)
}

// survey returns a survey of those raw days that are steady and wholly in the range. It may also count days that have
// been rolled up since it was made. It is empty where the query needs visitors, or where one of those days is not usable.
func (r *report) survey(ctx context.Context, raw []dayState, usable func(dayState) bool) (*survey, error) {
	whole := edgesOf(r.q.From, r.q.To).keepWhole
	fit := func(d dayState) bool { return d.steady && whole(d) }
	days, _ := partition(raw, fit)
	if !r.q.Omit.Visitors || len(days) < fewestSurveyed || slices.ContainsFunc(days, func(d dayState) bool { return !usable(d) }) {
		return &survey{}, nil
	}
	// Upkeep starts to roll a slow view up while its page still loads. If the key named only the raw days, each step
	// of that would make the next card scan again.
	key := fmt.Append(ScopeOf(r.q).definition(), r.hidden)
	for _, d := range r.days {
		if fit(d) {
			key = fmt.Appendf(key, " %d@%d", d.Number, d.clickStamp)
		}
	}
	entry := r.store.surveys.entry(sha256.Sum256(key))
	select {
	case entry.turn <- struct{}{}:
		defer func() { <-entry.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if entry.survey == nil || (!entry.survey.tooLarge && len(entry.survey.others(days)) > 0) {
		q := r.q
		q.Traffic = All
		made, err := answer(ctx, r.store.Hiding(func(context.Context) ([]int64, error) { return r.hidden, nil }), q,
			func(ctx context.Context, scan *report) (*survey, error) {
				// The days are taken as the scan's own report finds them, since a repeat may have arrived by now.
				same, _ := partition(scan.days, func(d dayState) bool { return findDay(days, d.Number) != nil })
				return scan.scan(ctx, same)
			})
		if err != nil {
			return nil, err
		}
		entry.survey = made
	}
	return entry.survey, nil
}

// scan makes the survey of some days.
func (r *report) scan(ctx context.Context, days []dayState) (*survey, error) {
	s := &survey{days: days, links: map[int64]tally{}, texts: map[Dimension]map[string]tally{BySource: {}}}
	for _, d := range surveyedTexts {
		s.texts[d] = map[string]tally{}
	}
	rows := 0
	var dimension, value, app string
	var number int64
	var t tally
	for _, raw := range r.rawClicks(days) {
		err := r.run(ctx, r.surveySQL(raw), func(row Row) error {
			rows++
			if err := row.Scan(&dimension, &number, &value, &app, &t.people, &t.all); err != nil {
				return err
			}
			switch Dimension(dimension) {
			case bySlot:
				s.slots = append(s.slots, slotTally{number, t})
			case ByLink:
				addTally(s.links, number, t)
			case BySource:
				addTally(s.texts[BySource], source.Of(value, app), t)
			default:
				addTally(s.texts[Dimension(dimension)], value, t)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if rows >= surveyRows {
			return &survey{tooLarge: true}, nil
		}
	}
	return s, nil
}

func addTally[K comparable](tallies map[K]tally, key K, t tally) {
	tallies[key] = tally{tallies[key].people + t.people, tallies[key].all + t.all}
}

// surveySQL counts by slot, by link, by each of surveyedTexts, and by the referrer and app that name a source.
func (r *report) surveySQL(raw rawRows) string {
	sets := "(slot), (link), (referrer, app)"
	names := []string{"WHEN grouping(slot) = 0 THEN 'slot'", "WHEN grouping(link) = 0 THEN 'link'"}
	var values []string
	for _, d := range surveyedTexts {
		sets += fmt.Sprintf(", (%s)", d)
		names = append(names, fmt.Sprintf("WHEN grouping(%[1]s) = 0 THEN '%[1]s'", d))
		values = append(values, fmt.Sprintf("WHEN grouping(%[1]s) = 0 THEN %[1]s", d))
	}
	counted := fill(`
		SELECT {dimension} AS dimension,
			CAST(CASE WHEN grouping(slot) = 0 THEN slot * {slot_ms} WHEN grouping(link) = 0 THEN link ELSE 0 END AS BIGINT) AS number,
			{value} AS label,
			app,
			CAST(sum(human) AS BIGINT) AS people, CAST(count(*) AS BIGINT) AS clicked
		FROM (
			SELECT *, CAST(day * {slots_a_day} + {slot_of_day} AS INTEGER) AS slot, CAST({is_human} AS INTEGER) AS human
			FROM {table}
			WHERE {where}
		) AS timed
		GROUP BY GROUPING SETS ({sets})
		LIMIT {most}`, with{
		"dimension": caseOf(names, "'source'"), "value": caseOf(values, "referrer"), "slot_ms": bigint(fmt.Sprint(slotMillis)),
		"slots_a_day": dayMillis / slotMillis, "slot_of_day": r.slotOfDay(), "is_human": r.isHuman(),
		"table": raw.table, "where": raw.where, "sets": sets, "most": surveyRows,
	})
	if !r.Coded {
		return counted
	}
	return fill(`
		SELECT dimension, number, coalesce(labels.value, '') AS label_text, coalesce(apps.value, '') AS app_text, people, clicked
		FROM (
			{counted}
		) AS counted
		LEFT JOIN texts AS labels ON labels.code = label AND labels.attribute = CASE WHEN dimension = 'source' THEN 'referrer' ELSE dimension END
		LEFT JOIN (SELECT code, value FROM texts WHERE attribute = 'app') AS apps ON apps.code = app`, with{"counted": counted})
}
