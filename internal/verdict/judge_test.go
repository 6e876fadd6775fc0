package verdict

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// opening returns Chrome's requests for so many different links, evenly apart.
func opening(links int, apart time.Duration, edit ...func(i int, e *click.Event)) []click.Event {
	events := make([]click.Event, links)
	for i := range events {
		events[i] = click.Event{
			ID: rand.Uint64(), Time: morning.Add(time.Duration(i) * apart), Workspace: 1, Domain: 1, Link: int64(i + 1),
			IP: netip.MustParseAddr("81.2.69.1"), UserAgent: chrome, Language: "en",
		}
		for _, change := range edit {
			change(i, &events[i])
		}
	}
	return events
}

func from(ip string) func(int, *click.Event) {
	return func(_ int, e *click.Event) { e.IP = netip.MustParseAddr(ip) }
}

func onIPhone(_ int, e *click.Event)  { e.UserAgent = iPhone }
func oneLink(_ int, e *click.Event)   { e.Link = 1 }
func headFirst(i int, e *click.Event) { e.Head = i == 0 }

// verdicts counts the clicks by their reason and their later signs.
func (in *install) verdicts() map[string]int {
	counts := map[string]int{}
	for _, c := range in.stored() {
		if c.Bot == "" {
			c.BotReason += "person"
		}
		counts[strings.TrimSpace(fmt.Sprint(c.BotReason, " ", c.Signs&sign.Later))]++
	}
	return counts
}

func TestBehaviourGivesScannersAwayAndSparesPeople(t *testing.T) {
	const s = time.Second
	type counts = map[string]int
	cases := map[string]struct {
		events []click.Event
		edit   func(*clickstore.Click)
		want   counts
	}{
		"HEAD and then GET":         {events: opening(2, 10*s, oneLink, headFirst), want: counts{"head_request": 1, "scanner head_then_get": 1}},
		"both in one second of log": {events: opening(2, 0, oneLink, headFirst), want: counts{"head_request": 1, "scanner head_then_get": 1}},
		"a GET long after":          {events: opening(2, 11*s, oneLink, headFirst), want: counts{"head_request": 1, "person": 1}},
		"a GET before":              {events: opening(2, -s, oneLink, headFirst), want: counts{"head_request": 1, "person": 1}},
		"a GET of another link":     {events: opening(2, s, headFirst), want: counts{"head_request": 1, "person": 1}},
		"HEAD and GET at a proxy":   {events: opening(2, s, oneLink, headFirst, from("10.0.0.1")), want: counts{"head_request": 1, "person": 1}},
		"eight links":               {events: opening(8, s), want: counts{"scanner sweep": 8}},
		"eight on a steady iPhone":  {events: opening(8, s, onIPhone), want: counts{"scanner sweep": 8}},
		"six from a cloud":          {events: opening(6, s, from("20.1.1.1")), want: counts{"scanner sweep": 6}},
		"five from a cloud":         {events: opening(5, s, from("20.1.1.1")), want: counts{"person": 5}},
		"seven tabs":                {events: opening(7, s/2), want: counts{"person": 7}},
		"eight links, read":         {events: opening(8, 3*s), want: counts{"person": 8}},
		"one link again and again":  {events: opening(200, s/4, oneLink), want: counts{"person": 200}},
		"a fast gateway":            {events: opening(300, s/10), want: counts{"scanner sweep gateway": 300}},
		"a slow gateway":            {events: opening(300, 3*s), want: counts{"scanner gateway": 300}},
		"an office":                 {events: opening(300, 4*s), want: counts{"person": 300}},
		"a run among an office's":   {events: slices.Concat(opening(8, s), opening(40, -5*s)[1:]), want: counts{"person": 47}},
		"a carrier's iPhones":       {events: opening(300, s/10, onIPhone), want: counts{"person": 300}},
		"Private Relay":             {events: opening(300, s, onIPhone, from("172.225.1.1")), want: counts{"person": 300}},
		"a proxy on this machine":   {events: opening(300, s, from("127.0.0.1")), want: counts{"person": 300}},
		"a proxy in a cloud":        {events: opening(300, s, from("20.1.1.1"), func(_ int, e *click.Event) { e.Facts = click.Proxied }), want: counts{"person": 300}},
		"people of two languages":   {events: opening(12, s, func(i int, e *click.Event) { e.Language = []string{"en", "de"}[i%2] }), want: counts{"person": 12}},
		"one who pressed Continue":  {events: opening(8, s, func(_ int, e *click.Event) { e.Facts = click.Confirmed }), want: counts{"person": 8}},
		"a bot with a name":         {events: opening(8, s, func(_ int, e *click.Event) { e.UserAgent = "curl/8" }), want: counts{"http_library": 8}},
		"clicks with no signs kept": {events: opening(300, s), edit: func(c *clickstore.Click) { c.Signs = 0 }, want: counts{"person": 300}},
		"an imported sweep":         {events: opening(8, s), edit: func(c *clickstore.Click) { c.Imported = true }, want: counts{"scanner sweep": 8}},
		"a log with no seconds": {
			events: opening(8, 5*s), edit: func(c *clickstore.Click) { c.Imported, c.Time = true, c.Time.Truncate(time.Minute) }, want: counts{"person": 8},
		},
		"such a log, and a live click an hour later": {
			events: slices.Concat(opening(120, 0, headFirst), opening(1, 0), opening(2, time.Hour)[1:]),
			edit: func(c *clickstore.Click) {
				if c.Imported = c.Time.Equal(morning); c.Imported {
					c.Time = c.Time.Truncate(time.Minute)
				}
			},
			want: counts{"head_request": 1, "person": 121},
		},
		"an export of people by a mark": {
			events: opening(8, s), edit: func(c *clickstore.Click) { c.Signs |= sign.MarkedPerson }, want: counts{"person marked_person": 8},
		},
		"a part of an exported sweep": {
			events: opening(6, s), edit: func(c *clickstore.Click) { c.Bot, c.BotReason, c.Signs = scannerName, "scanner", c.Signs|sign.Sweep }, want: counts{"scanner sweep": 6},
		},
	}
	in := newInstall(t)
	for name, c := range cases {
		must(t, in.clicks.EraseBefore(t.Context(), morning.AddDate(0, 0, 2)))
		if c.edit != nil {
			in.add(c.events, c.edit)
		} else {
			in.add(c.events)
		}
		in.run()
		equal(t, name, in.verdicts(), c.want)
	}
}

func TestALateClickCompletesTheEvidenceOnAnyDay(t *testing.T) {
	for _, daysAgo := range []int{0, 3} {
		in := newInstall(t)
		sweep := opening(8, time.Second, func(_ int, e *click.Event) { e.Time = e.Time.AddDate(0, 0, -daysAgo).Add(-4 * time.Second) })
		in.add(slices.Concat(sweep[1:], opening(3, time.Hour, from("81.2.69.2"))))
		in.run()
		equal(t, "seven links", in.verdicts(), map[string]int{"person": 10})
		in.add(sweep[:1])
		in.run()
		want := map[string]int{"person": 3, "scanner sweep": 8}
		equal(t, "the first of eight, late", in.verdicts(), want)

		in.add(sweep)
		in.run()
		writes, err := in.clicks.WriteCount(t.Context())
		must(t, err)
		in.restart()
		in.run()
		equal(t, "after a replay and a restart", in.verdicts(), want)
		after, err := in.clicks.WriteCount(t.Context())
		must(t, err)
		equal(t, "writes of judging again", after-writes, 0)
		days, err := in.clicks.UnjudgedDays(t.Context())
		must(t, err)
		equal(t, "days left to judge, which is today", len(days), 1)
	}
}

func TestARunThatTurnsOutToBeACrowdsIsGivenBack(t *testing.T) {
	in := newInstall(t)
	in.add(opening(8, time.Second))
	in.run()
	in.add(opening(11, 5*time.Second)[3:])
	in.run()
	equal(t, "verdicts", in.verdicts(), map[string]int{"person": 16})
}

func TestVerdictsThatWereWrittenInPartAreFinished(t *testing.T) {
	in := newInstall(t)
	after := func(by time.Duration) func(int, *click.Event) {
		return func(_ int, e *click.Event) { e.Time = e.Time.Add(by) }
	}
	// The first lone click comes late. Only the first three clicks of the sweep are within a minute of its slice.
	lone, sweep := opening(8, 5*time.Second, after(3*time.Second)), opening(8, time.Second, after(62*time.Second))
	in.add(slices.Concat(lone[1:], sweep))
	in.run()
	equal(t, "verdicts at first", in.verdicts(), map[string]int{"person": 7, "scanner sweep": 8})

	last := in.stored()[sweep[7].ID]
	broken := last
	broken.Revision = "{"
	must(t, in.clicks.Revise(t.Context(), []clickstore.Click{broken}))
	in.add(lone[:1])
	equal(t, "the round fails", in.judge.round(t.Context(), time.Now()) != nil, true)
	written := []clickstore.Click{last}
	for _, e := range sweep[:3] {
		c := in.stored()[e.ID]
		record{}.decide(&c)
		written = append(written, c)
	}
	must(t, in.clicks.Revise(t.Context(), written))
	in.run()
	equal(t, "verdicts in the end", in.verdicts(), map[string]int{"person": 16})
}

func (in *install) convert(e click.Event) {
	must(in.t, in.clicks.AddConversions(in.t.Context(), []clickstore.Conversion{{ID: e.ID, Workspace: 1, Link: e.Link, ClickTime: e.Time, ClickID: e.ID, Time: e.Time}}))
}

func TestAClickThatConvertsIsAPersonsUnlessItIsTheTeamsOwn(t *testing.T) {
	in := newInstall(t)
	sweep, filtered, own := opening(8, time.Second), opening(1, 0, from("40.107.218.9")), opening(1, 0, from("81.2.69.7"))
	in.convert(sweep[0])
	in.add(slices.Concat(sweep, filtered))
	in.add(own, func(c *clickstore.Click) { c.Bot, c.BotReason = sign.OwnNetwork.Verdict() })
	in.run()
	equal(t, "a conversion before its click", in.verdicts(), map[string]int{"person sweep converted": 1, "scanner sweep": 7, "scanner": 1, "own_traffic": 1})
	for _, e := range []click.Event{sweep[1], filtered[0], own[0]} {
		in.convert(e)
	}
	in.run()
	equal(t, "conversions after the verdict", in.verdicts(), map[string]int{"person sweep converted": 2, "scanner sweep": 6, "person converted": 1, "own_traffic": 1})
}

func TestALateConversionCountsOnADayThatWasJudged(t *testing.T) {
	in := newInstall(t)
	sweep := opening(8, time.Second, func(_ int, e *click.Event) { e.Time = e.Time.AddDate(0, 0, -3) })
	catchUp := func(what string, want map[string]int) {
		t.Helper()
		in.run()
		equal(t, what, in.verdicts(), want)
		in.run()
		days, err := in.clicks.UnjudgedDays(t.Context())
		must(t, err)
		equal(t, "days left to judge after "+what, len(days), 0)
	}
	in.add(sweep[:7])
	catchUp("seven links", map[string]int{"person": 7})
	in.convert(sweep[0])
	catchUp("a person's conversion", map[string]int{"person": 7})
	in.add(sweep[7:])
	in.mark(1, clickstore.Human, clickstore.All, 3)
	catchUp("the eighth link", map[string]int{"person sweep converted": 1, "person sweep marked_person": 1, "scanner sweep": 6})
	in.convert(sweep[1])
	in.convert(sweep[2])
	catchUp("two more conversions", map[string]int{"person sweep converted": 2, "person sweep converted marked_person": 1, "scanner sweep": 5})
}

func TestABuyerStaysAPersonWhenTheConversionIsDeleted(t *testing.T) {
	in := newInstall(t)
	gateway := opening(120, time.Second/10)
	in.add(gateway[:10])
	in.convert(gateway[0])
	in.run()
	e := gateway[0]
	must(t, in.clicks.EraseConversion(t.Context(), clickstore.Conversion{ID: e.ID, Workspace: 1, Link: e.Link, ClickTime: e.Time, ClickID: e.ID, Time: e.Time}))
	in.add(gateway[10:])
	in.run()
	equal(t, "verdicts", in.verdicts(), map[string]int{"person sweep gateway converted": 1, "scanner sweep gateway": 119})
}
