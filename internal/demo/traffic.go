package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// returning is the part of people's clicks that repeat the link's last visitor.
const returning = 0.2

// perDollar converts prices, roughly.
var perDollar = map[string]float64{"USD": 1, "EUR": 0.9, "CNY": 7}

// traffic makes the clicks of a year, hour by hour. A seed and an end time decide all of them.
type traffic struct {
	random     *rand.Rand
	now        time.Time
	placements []*placement
	places     gazetteer
	markets    []*market
	bots       *market
	agents     *useragent.Parser

	// links and audiences are the weights of the hour being made.
	links     choice[*placement]
	audiences map[audience]*choice[*market]
	last      map[*placement]visitor
}

type visitor struct {
	event  click.Event
	market *market
}

func newTraffic(now time.Time) (*traffic, error) {
	t := &traffic{
		random: rand.New(rand.NewPCG(1, 1)), now: now, agents: useragent.NewParser(), last: map[*placement]visitor{},
		audiences: map[audience]*choice[*market]{everyone: {}, china: {}, german: {}, english: {}},
	}
	t.placements = placements(now, t.random)
	for _, c := range countries {
		m, err := t.places.add(c)
		if err != nil {
			return nil, err
		}
		t.markets = append(t.markets, m)
	}
	var err error
	t.bots, err = t.places.add(dataCentres)
	return t, err
}

// share is how much of an audience is in the market of a rank.
func (a audience) share(m *market, rank int) float64 {
	size := 1 / float64(rank+2)
	switch {
	case a != everyone && strings.Contains(string(a), m.code):
		return size
	case a != everyone:
		return size / 100
	case m.code == "CN":
		return size / 10
	}
	return size
}

// weigh sets the weights for the hour that starts at a time, and returns how busy it is.
func (t *traffic) weigh(hour time.Time) float64 {
	activity := make([]float64, len(t.markets))
	for i, m := range t.markets {
		activity[i] = m.activity(hour)
	}
	awake := map[audience]float64{}
	for a, markets := range t.audiences {
		markets.reset()
		var size float64
		for i, m := range t.markets {
			markets.add(m, a.share(m, i)*activity[i])
			size += a.share(m, i)
		}
		awake[a] = markets.total() / size
	}
	t.links.reset()
	for _, p := range t.placements {
		t.links.add(p, p.rate(hour)*awake[p.audience])
	}
	return t.links.total()
}

// each calls visit with exactly n clicks in order of time, and with what each led to, if anything.
func (t *traffic) each(n int64, visit func(*click.Event, *clickstore.Conversion) error) error {
	first := t.now.Add(-year).Truncate(time.Hour).Add(time.Hour)
	var upTo []float64
	var total, mood float64
	for hour := first; hour.Before(t.now); hour = hour.Add(time.Hour) {
		// Good and bad spells last a day or two.
		mood = 0.97*mood + 0.03*t.random.NormFloat64()
		total += t.weigh(hour) * math.Exp(mood+0.1*t.random.NormFloat64()) * min(t.now.Sub(hour).Hours(), 1)
		upTo = append(upTo, total)
	}
	// One click in a hundred is kept for the mailing's scanners.
	scans := t.scans(n / 100)
	n -= int64(len(scans))
	scanUntil := func(at time.Time) error {
		for ; len(scans) > 0 && !scans[0].Time.After(at); scans = scans[1:] {
			if err := visit(&scans[0], nil); err != nil {
				return err
			}
		}
		return nil
	}
	var made int64
	for i, sum := range upTo {
		hour := first.Add(time.Duration(i) * time.Hour)
		count := int64(math.Round(sum/total*float64(n))) - made
		if count == 0 {
			continue
		}
		t.weigh(hour)
		step := float64(min(t.now.Sub(hour), time.Hour)) / float64(count)
		for j := range count {
			at := hour.Add(time.Duration((float64(j) + t.random.Float64()) * step)).Truncate(time.Millisecond)
			if err := scanUntil(at); err != nil {
				return err
			}
			p := t.links.pick(t.random)
			v := t.visitor(p)
			v.event.ID, v.event.Time = t.random.Uint64(), at
			if err := visit(&v.event, t.conversion(p, &v)); err != nil {
				return err
			}
		}
		made += count
	}
	return scanUntil(t.now)
}

func (t *traffic) visitor(p *placement) visitor {
	r, o, l := t.random, p.outlet, &p.stored
	v := visitor{event: click.Event{Workspace: l.Workspace, Link: l.ID, Domain: l.Domain, Destination: l.URL}}
	e := &v.event
	if r.Float64() < o.botShare {
		v.market, e.IP, e.UserAgent = t.bots, t.bots.address(r), o.bot
		if o.bot == "" || r.IntN(3) == 0 {
			e.UserAgent = crawlers.pick(r)
		} else if o == email && r.IntN(2) == 0 {
			e.UserAgent, e.Head = windows, true
		}
		t.route(l, &v)
		return v
	}
	if r.Float64() < returning {
		if last, ok := t.last[p]; ok {
			return last
		}
	}
	v.market = t.audiences[p.audience].pick(r)
	e.IP, e.Language = v.market.address(r), v.market.language.pick(r)
	e.UserAgent, e.Referrer, e.QR = o.agents.pick(r), o.referrers.pick(r), o.printed && r.IntN(10) > 0
	t.route(l, &v)
	t.last[p] = v
	return v
}

func (t *traffic) route(l *link.Link, v *visitor) {
	if len(l.Rules)+len(l.Variants) == 0 {
		return
	}
	e := &v.event
	language, _, _ := strings.Cut(e.Language, ",")
	target := l.Route(link.Visitor{OS: t.agents.Parse(e.UserAgent).OS, Language: language, Identity: e.IP.String()})
	e.Destination, e.Rule, e.Variant = target.URL, target.Rule, target.Variant
}

func (t *traffic) conversion(p *placement, v *visitor) *clickstore.Conversion {
	r, e, rate := t.random, &v.event, p.converts
	if e.Variant == winner {
		rate *= 1.4
	}
	if v.market == t.bots || r.Float64() >= rate {
		return nil
	}
	id := r.Uint64()
	c := &clickstore.Conversion{
		ID: id, Workspace: e.Workspace, Link: e.Link, ClickTime: e.Time, ClickID: e.ID, Name: "sign-up", ExternalID: fmt.Sprintf("sample-%x", id),
		Time: e.Time.Add(min(time.Duration(r.ExpFloat64()*float64(20*time.Minute)), t.now.Sub(e.Time))).Truncate(time.Millisecond),
	}
	if p.price > 0 && r.IntN(5) < 3 {
		price := math.Ceil(p.price * perDollar[v.market.currency] * math.Exp(0.3*r.NormFloat64()))
		c.Name, c.Currency, c.Amount = "purchase", v.market.currency, int64(price)*10_000
	}
	return c
}
