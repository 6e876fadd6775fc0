// Package enrich turns a recorded redirect into the click that is stored: where, on what, from which campaign, and
// whether it was a person. Live clicks, imports and sample data all pass through it.
package enrich

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/enrich/inspect"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/memo"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// The values of a click's trigger.
const (
	TriggerLink = "link"
	TriggerQR   = "qr"
)

// Places finds where addresses are.
type Places interface {
	Lookup(addr netip.Addr) geo.Place
}

// Enricher enriches clicks. It is safe for concurrent use.
type Enricher struct {
	places    Places
	salts     SaltStore
	networks  NetworkStore
	agents    *memo.Table[string, *agent]
	inspector *inspect.Inspector
	languages *memo.Table[string, string]
	referrers *memo.Table[string, referrer]
	now       func() time.Time
}

// New returns an enricher.
func New(places Places, salts SaltStore) *Enricher {
	return &Enricher{
		places:    places,
		salts:     salts,
		agents:    memo.New(useragent.CachedAgents, agentOf),
		inspector: inspect.New(),
		languages: memo.New(10_000, languageOf),
		referrers: memo.New(10_000, referrerOf),
		now:       time.Now,
	}
}

// work is one click on its way through the steps.
type work struct {
	*Enricher
	event *click.Event
	click *clickstore.Click
	salt  salt
	own   map[int64][]netip.Prefix
	// sender is what the request's agent says.
	sender *agent
	// referrerChannel is what the referrer alone suggests.
	referrerChannel string
}

// steps run in this order. Each may read what those before it have set, and none can fail.
var steps = []func(*work){
	(*work).identity,
	(*work).place,
	(*work).agent,
	(*work).ownTraffic,
	(*work).verdict,
	(*work).language,
	(*work).referrer,
	(*work).campaign,
	(*work).trigger,
	(*work).channel,
	(*work).visitor,
}

// Append adds to dst one click for each event, in order. It asks the link store for the excluded networks and each
// day's salt, so pass events in batches; that is also the only way in which it can fail.
func (e *Enricher) Append(ctx context.Context, dst []clickstore.Click, events []click.Event) ([]clickstore.Click, error) {
	salts := batchSalts{store: e.salts, today: dayOf(e.now())}
	own, err := e.ownNetworks(ctx, events)
	if err != nil {
		return dst, err
	}
	w := &work{Enricher: e, own: own}
	out := slices.Grow(dst, len(events))[:len(dst)+len(events)]
	for i := range events {
		if w.salt, err = salts.of(ctx, dayOf(events[i].Time)); err != nil {
			return dst, err
		}
		w.event, w.click = &events[i], &out[len(dst)+i]
		for _, step := range steps {
			step(w)
		}
	}
	return out, nil
}

func (w *work) identity() {
	e := w.event
	*w.click = clickstore.Click{
		ID: e.ID, Time: e.Time.UTC(), Workspace: e.Workspace, Link: e.Link, Domain: e.Domain,
		Destination: Text(e.Destination, MaxDestination), Rule: Text(e.Rule, MaxText), Variant: Text(e.Variant, MaxText),
	}
}

func (w *work) place() {
	p := w.places.Lookup(w.event.IP)
	w.click.Country, w.click.Region, w.click.City, w.click.Network = p.Country, p.Region, p.City, p.Network
}

// verdict lets a bot that names itself keep its name, unless it is the workspace's own. A click that only its signs give
// away keeps its device and browser, since it may yet turn out to be a person's.
func (w *work) verdict() {
	if c := w.click; c.Bot == "" || c.Signs.Has(sign.OwnNetwork) {
		c.Bot, c.BotReason = c.Signs.Verdict()
	}
}

func (w *work) trigger() {
	w.click.Trigger = TriggerLink
	if w.event.QR {
		w.click.Trigger = TriggerQR
	}
}
