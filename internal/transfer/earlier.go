package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/link"
)

// The steps in this file find the link that a row has already, where the link service would not: because a spreadsheet
// has rewritten the row, because its domain has been registered since, or because an earlier release read it otherwise.

// findByResultURL finds the links that a result sheet names.
func (li *linkImporter) findByResultURL(ctx context.Context, wants []*wanted) error {
	var addresses []link.Address
	for _, w := range wants {
		addresses = append(addresses, li.resultAddresses(w)...)
	}
	links, err := li.service.store.LinksAt(ctx, addresses)
	for _, w := range wants {
		var found *link.Link
		for i, address := range li.resultAddresses(w) {
			l, ok := links[address]
			if !ok || !l.VisibleTo(li.actor) {
				continue
			}
			// The link or the row may have been edited. Only the very address that the sheet names can vouch for that.
			_, ours := li.hosts.directory.Locate(w.resultURL)
			if leadsTo(&l, w.record.value("url")) || i == 0 && ours && l.WasImported() {
				found = &l
			}
		}
		if found == nil {
			continue
		}
		if li.options.LinkPerRow && w.place.slug == "" {
			if li.keys.claimed[found.ID] {
				continue
			}
			li.keys.claimed[found.ID] = true
		}
		w.request.Import.Found, w.foundByURL = found, true
	}
	return err
}

// resultAddresses returns the address that a result sheet names, and where the link is if it has moved to its own domain.
func (li *linkImporter) resultAddresses(w *wanted) []link.Address {
	if w.resultURL == "" {
		return nil
	}
	named, _ := li.hosts.directory.Locate(w.resultURL)
	return slices.Compact([]link.Address{named, {Domain: w.place.host.domain.ID, Slug: named.Slug}})
}

// leadsTo reports whether a link has a row's destination. An import may have added a scheme or UTM values to it.
func leadsTo(l *link.Link, typed string) bool {
	typed, _, _ = strings.Cut(typed, "#")
	_, rest, found := strings.Cut(l.URL, typed)
	return found && typed != "" && (rest == "" || rest[0] == '#' || strings.HasPrefix(rest[1:], "utm_"))
}

// avoidOtherWorkspaces sends a row to the chosen domain if another workspace has its slug on the default domain, which
// all workspaces share. That is the case for every row of another workspace's export.
func (li *linkImporter) avoidOtherWorkspaces(ctx context.Context, wants []*wanted) error {
	chosen := li.hosts.fallback
	var affected []*wanted
	var addresses []link.Address
	for _, w := range wants {
		if w.open() && w.place.slug != "" && w.place.host.domain.ID == link.DefaultDomain && chosen.ID != link.DefaultDomain {
			affected = append(affected, w)
			addresses = append(addresses, link.Address{Domain: link.DefaultDomain, Slug: w.place.slug}, link.Address{Domain: chosen.ID, Slug: w.place.slug})
		}
	}
	links, err := li.service.store.LinksAt(ctx, addresses)
	for i, w := range affected {
		holder, taken := links[addresses[2*i]]
		copied, isCopied := links[addresses[2*i+1]]
		// The other workspace may have purged its link since the copy was made.
		if taken && holder.Workspace != li.actor.Workspace || !taken && isCopied && copied.WasImported() && leadsTo(&copied, w.record.value("url")) {
			w.request.Domain = &chosen.Host
		}
	}
	return err
}

// findStrays finds the links that an earlier import put on another domain than this one would.
func (li *linkImporter) findStrays(ctx context.Context, wants []*wanted) error {
	var places []place
	for _, w := range wants {
		if w.open() {
			places = append(places, w.place)
		}
	}
	strays, err := li.hosts.strays(ctx, places)
	for _, w := range wants {
		if l, ok := strays[w.place]; ok && w.open() && l.VisibleTo(li.actor) && l.Domain != w.place.host.domain.ID {
			w.request.Import.Found = &l
		}
	}
	return err
}

// findByEarlierRequest finds the links that a row made when it gave another request than it does now.
func (li *linkImporter) findByEarlierRequest(ctx context.Context, wants []*wanted) error {
	domains := li.hosts.directory.Domains(li.actor.Workspace)
	// Each row has a request or more for each domain, so a workspace with many domains looks up few rows at once.
	for chunk := range slices.Chunk(wants, max(1, link.MaxCreations/len(domains))) {
		var requests []link.Request
		var owners []*wanted
		for _, w := range chunk {
			for _, r := range li.earlierRequests(w, domains) {
				requests, owners = append(requests, r), append(owners, w)
			}
		}
		links, err := li.service.links.FindImported(ctx, li.actor, requests)
		if err != nil {
			return err
		}
		for i, l := range links {
			if l == nil || !owners[i].open() {
				continue
			}
			if fits, err := li.fits(ctx, owners[i], requests[i], l); err != nil {
				return err
			} else if fits {
				owners[i].request.Import.Found = l
			}
		}
	}
	return nil
}

// earlierRequests returns nothing if a row can only ever have given one request. Otherwise today's comes first.
func (li *linkImporter) earlierRequests(w *wanted, domains []link.Domain) []link.Request {
	if !w.open() {
		return nil
	}
	vary := func(r link.Request, change func(*link.Request)) link.Request {
		r.Import = new(*r.Import)
		change(&r)
		return r
	}
	readings := []link.Request{w.request}
	for _, key := range w.otherKeys {
		readings = append(readings, vary(w.request, func(r *link.Request) { r.Import.Key = key }))
	}
	if w.knownByTimes() {
		for _, reading := range readings {
			readings = append(readings, vary(reading, func(r *link.Request) { r.Import.ToTheMinute = !r.Import.ToTheMinute }))
		}
	}
	if r, ok := li.beforeKutt(w); ok {
		readings = append(readings, r)
	}
	if r, ok := li.beforeLaterFields(w.request); ok {
		readings = append(readings, r)
	}
	requests := slices.Clone(readings)
	for _, domain := range domains {
		// While the row's host was not registered, any other domain may have stood for it.
		if host := w.place.host; host.name != "" && domain.ID != host.domain.ID && (!host.registered || host.domain.ID != link.DefaultDomain) {
			for _, reading := range readings {
				requests = append(requests, vary(reading, func(r *link.Request) {
					r.Domain, r.Import.FormerDomain = sent(domain.Host), cmp.Or(r.Import.FormerDomain, host.name)
				}))
			}
		}
	}
	if len(requests) == 1 {
		return nil
	}
	return requests
}

// beforeKutt returns the request that a row of Kutt's gave in the releases that did not know its columns.
func (li *linkImporter) beforeKutt(w *wanted) (link.Request, bool) {
	if li.File.Product != kutt {
		return link.Request{}, false
	}
	r := record{w.record.Row, maps.Clone(li.mapping)}
	maps.DeleteFunc(r.mapping, func(field string, column int) bool {
		return li.layout.aliases[field] == plainName(li.table.Columns[column])
	})
	row, err := li.readLink(r, "")
	return li.requestOf(row, r.shortLink().slug, w.place.host), err == nil
}

// fits reports whether a link is this row's. Some earlier requests left out what tells two rows apart.
func (li *linkImporter) fits(ctx context.Context, w *wanted, earlier link.Request, l *link.Link) (bool, error) {
	if created := w.request.Import.CreatedAt; earlier.Slug == nil && w.request.Slug != nil {
		return created.IsZero() || created.UnixMilli() == l.CreatedAt.UnixMilli(), nil
	}
	if earlier.Import.Key != protectedKey || w.request.Password == nil {
		return true, nil
	}
	history, err := li.service.links.History(ctx, li.actor, l.ID, 0, link.MaxBatch)
	if err != nil {
		return false, err
	}
	for _, entry := range history {
		// Nobody can tell any more which password the link came with.
		if slices.ContainsFunc(entry.Edits, func(e link.Edit) bool { return e.Field == "password" }) {
			return true, nil
		}
	}
	return li.service.hasher.Matches(ctx, *w.request.Password, l.PasswordHash)
}
