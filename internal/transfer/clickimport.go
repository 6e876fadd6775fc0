package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// clickImporter enriches rows as the collector would, and stores those that the click store does not have.
type clickImporter struct {
	*Import
	ids       *clickIDs
	countries countries
}

// visit is a row that could be read, and its place in the batch.
type visit struct {
	clickRow
	index int
	place place
}

func (im *Import) startClicks(ctx context.Context) (importer, error) {
	if !im.mapping.has("time") {
		return nil, unmapped("the click's time", "time", im.table.Columns)
	}
	if !im.mapping.has("slug") && !im.mapping.has("short_url") && im.options.Slug == "" {
		return nil, unmapped("the link's slug or short URL", "slug", im.table.Columns)
	}
	if err := im.learnSpelling(ctx, []string{"time"}, nil); err != nil {
		return nil, err
	}
	secret, err := im.service.store.Secret(ctx, "imported_clicks")
	if err != nil {
		return nil, err
	}
	ci := &clickImporter{Import: im, ids: newClickIDs(secret, im.table.Len), countries: newCountries()}
	for r, err := range im.records() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if row, err := im.readClick(r); err == nil {
			ci.ids.observe(&row)
		}
	}
	return ci, nil
}

func (ci *clickImporter) store(ctx context.Context, batch []record) ([][]Outcome, error) {
	outcomes := make([]Outcome, len(batch))
	visits, err := ci.read(ctx, batch, outcomes)
	if err != nil {
		return nil, err
	}
	if visits, err = ci.attribute(ctx, visits, outcomes); err != nil {
		return nil, err
	}
	clicks, err := ci.enrich(ctx, visits)
	if err != nil {
		return nil, err
	}
	stored, err := ci.insertMissing(ctx, clicks)
	if err != nil {
		return nil, err
	}
	for i, v := range visits {
		if !stored[i] {
			outcomes[v.index].Status = Created
		}
	}
	return slices.Collect(slices.Chunk(outcomes, 1)), nil
}

// insertMissing stores the clicks that the store lacks, unless this is a dry run, and reports which it had before.
func (ci *clickImporter) insertMissing(ctx context.Context, clicks []clickstore.Click) (stored []bool, err error) {
	if ci.options.DryRun || len(clicks) == 0 {
		return ci.service.clicks.Stored(ctx, clicks)
	}
	err = ci.service.inTurn(ctx, ci.actor.Workspace, func(ctx context.Context) error {
		if stored, err = ci.service.clicks.Stored(ctx, clicks); err != nil {
			return err
		}
		missing := clicks[:0]
		for i := range clicks {
			if !stored[i] {
				missing = append(missing, clicks[i])
			}
		}
		return ci.service.clicks.Insert(ctx, missing)
	})
	return stored, err
}

// read returns the rows that describe a click which may be stored, and gives the others their outcome.
func (ci *clickImporter) read(ctx context.Context, batch []record, outcomes []Outcome) ([]visit, error) {
	now := time.Now()
	horizon, err := ci.service.store.Horizon(ctx, now)
	if err != nil {
		return nil, err
	}
	visits := make([]visit, 0, len(batch))
	for i, r := range batch {
		v := visit{index: i}
		if v.clickRow, err = ci.readClick(r); err == nil {
			err = checkTime(v.event.Time, horizon, now)
		}
		if err == nil {
			v.place.slug = norm.NFC.String(v.link.slug)
			v.place.host, err = ci.hosts.find(ctx, v.link.host)
		}
		switch {
		case err == nil:
			visits = append(visits, v)
		case fault.KindOf(err) == fault.Internal:
			return nil, err
		default:
			outcomes[i] = ci.failure(err)
		}
	}
	return visits, nil
}

// attribute gives each visit its link and its id, and returns those that are still to be stored.
func (ci *clickImporter) attribute(ctx context.Context, visits []visit, outcomes []Outcome) ([]visit, error) {
	links, err := ci.linksOf(ctx, visits)
	if err != nil {
		return nil, err
	}
	kept := visits[:0]
	for _, v := range visits {
		v.place.host.count++
		l, ok := links[v.place]
		if !ok {
			outcomes[v.index] = ci.failure(fault.New(fault.NotFound, "no_link", "There is no link %.200q on %s. Import the links first, or pick their domain with the domain option.",
				v.place.slug, cmp.Or(v.place.host.name, ci.hosts.directory.Host(v.place.host.domain.ID))))
			continue
		}
		o, e := &outcomes[v.index], &v.event
		o.Status, o.ShortURL = Unchanged, l.shortURL
		if !v.exported && !e.IP.IsValid() && v.value("ip") != "" {
			o.remark("no_address", "The IP address cannot be read, so the click adds no visitor.")
		}
		var before uint64
		e.ID, before = ci.ids.next(&v.clickRow, l.ID)
		e.Workspace, e.Link, e.Domain, e.Destination = l.Workspace, l.ID, l.Domain, cmp.Or(e.Destination, l.URL)
		// An exported row says which click it is, so the same row again is the same click.
		if !v.exported || before == 0 {
			kept = append(kept, v)
		}
	}
	return kept, nil
}

type foundLink struct {
	link.Link
	shortURL string
}

// linksOf finds each place's link on the domain that stands for its host, or wherever an import put it.
func (ci *clickImporter) linksOf(ctx context.Context, visits []visit) (map[place]*foundLink, error) {
	addresses := map[place]link.Address{}
	for _, v := range visits {
		addresses[v.place] = link.Address{Domain: v.place.host.domain.ID, Slug: v.place.slug}
	}
	// A link whose slug another workspace has on the default domain was imported onto the chosen domain.
	onChosen := func(p place) link.Address { return link.Address{Domain: ci.hosts.fallback.ID, Slug: p.slug} }
	wanted := slices.Collect(maps.Values(addresses))
	for p, address := range addresses {
		if address.Domain == link.DefaultDomain && address != onChosen(p) {
			wanted = append(wanted, onChosen(p))
		}
	}
	direct, err := ci.service.store.LinksAt(ctx, wanted)
	if err != nil {
		return nil, err
	}
	strays, err := ci.hosts.strays(ctx, slices.Collect(maps.Keys(addresses)))
	found := map[place]*foundLink{}
	for p, address := range addresses {
		l, ok := direct[address]
		if address.Domain == link.DefaultDomain && (!ok || l.Workspace != ci.actor.Workspace) {
			l, ok = direct[onChosen(p)]
		}
		// If imported links remember this unregistered host, only they can be meant, and not another link with the slug.
		// A link from our own export is the exception, since it may remember an older host than the one in the file.
		stranger := !p.host.registered && p.host.strays && (ci.File.Product != hoptrail || l.FormerDomain == "")
		if ok = ok && l.Workspace == ci.actor.Workspace && !stranger; !ok {
			l, ok = strays[p]
		}
		if ok && l.VisibleTo(ci.actor) {
			found[p] = &foundLink{l, ci.hosts.directory.ShortURL(l.Address())}
		}
	}
	return found, err
}

func (ci *clickImporter) enrich(ctx context.Context, visits []visit) ([]clickstore.Click, error) {
	var events []click.Event
	for _, v := range visits {
		if !v.exported {
			events = append(events, v.event)
		}
	}
	enriched, err := ci.service.enricher.Append(ctx, nil, events)
	if err != nil {
		return nil, err
	}
	clicks := make([]clickstore.Click, len(visits))
	for i := range visits {
		v, c := &visits[i], &clicks[i]
		if e := &v.event; v.exported {
			*c = clickstore.Click{ID: e.ID, Time: e.Time, Workspace: e.Workspace, Link: e.Link, Domain: e.Domain}
			v.restore(c)
		} else {
			*c, enriched = enriched[0], enriched[1:]
			v.complete(c, ci.countries)
		}
		c.Imported = true
	}
	return clicks, nil
}
