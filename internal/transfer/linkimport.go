package transfer

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// linkImporter turns rows into requests for link.Service, whose rules make a second run add nothing.
type linkImporter struct {
	*Import
	// lock is the hash of a password that nobody knows, for protected links that come without theirs.
	lock string
	// promised is what a dry run's earlier batches would have made: a hash of each link's URL by one of its identity.
	promised map[uint64]uint64
	// firstID is that of the first link that this run made. Ids only grow.
	firstID int64
}

// wanted is one link that a row asks for.
type wanted struct {
	row     int
	place   place
	request link.Request
	// inactive is as in linkRow.
	inactive string
	result   link.Result
	found    bool
}

func (im *Import) startLinks(ctx context.Context) (importer, error) {
	if !im.mapping.has("url") {
		return nil, unmapped("the destination URL", "url", im.table.Columns)
	}
	if err := im.settle(ctx, []string{"created_at", "starts_at", "expires_at"}, []string{"clicks", "max_clicks"}); err != nil {
		return nil, err
	}
	li := &linkImporter{Import: im, promised: map[uint64]uint64{}}
	var err error
	if im.mapping.has("protected") {
		li.lock, err = im.service.hasher.Hash(ctx, rand.Text())
	}
	return li, err
}

func (li *linkImporter) store(ctx context.Context, batch []record) ([][]Outcome, error) {
	outcomes := make([][]Outcome, len(batch))
	var wants []*wanted
	for i, r := range batch {
		ofRow, err := li.wantsOf(ctx, i, r)
		if err != nil && fault.KindOf(err) == fault.Internal {
			return nil, err
		}
		if err != nil {
			outcomes[i] = []Outcome{failure(err)}
			outcomes[i][0].URL = r.text("url")
		}
		wants = append(wants, ofRow...)
	}
	if err := li.findStrays(ctx, wants); err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(slices.Clone(wants), func(w *wanted) bool { return w.found })
	for chunk := range slices.Chunk(open, link.MaxCreations) {
		if err := li.create(ctx, chunk); err != nil {
			return nil, err
		}
	}
	for _, w := range wants {
		outcomes[w.row] = append(outcomes[w.row], li.outcome(w))
	}
	return outcomes, nil
}

func (li *linkImporter) wantsOf(ctx context.Context, index int, r record) ([]*wanted, error) {
	row, err := li.readLink(r)
	if err != nil {
		return nil, err
	}
	shortLinks, err := r.shortLinks()
	if err != nil {
		return nil, err
	}
	var wants []*wanted
	for i, s := range shortLinks {
		host, err := li.hosts.find(ctx, s.host)
		if err != nil {
			return nil, err
		}
		fields, from := row.fields, row.from
		fields.Slug, fields.Domain = sent(s.slug), sent(host.domain.Host)
		if !host.registered {
			from.FormerDomain = cmp.Or(from.FormerDomain, host.name)
		}
		if i > 0 {
			// The total is the row's, and must not be counted once for each of its links.
			from.OpeningClicks = 0
		}
		if row.protected && fields.Password == nil {
			from.PasswordHash = li.lock
		}
		if s.slug == "" && (row.protected || fields.Password != nil) {
			// A request's identity leaves out its password, so this row would get the link of an unprotected twin.
			from.Key = "protected"
		}
		wants = append(wants, &wanted{
			row: index, place: place{host, norm.NFC.String(s.slug)}, request: link.Request{Fields: fields, Import: &from}, inactive: row.inactive,
		})
	}
	return wants, nil
}

// findStrays finds the links that an earlier run put on another domain than this one would.
func (li *linkImporter) findStrays(ctx context.Context, wants []*wanted) error {
	places := make([]place, len(wants))
	for i, w := range wants {
		places[i] = w.place
	}
	strays, err := li.hosts.strays(ctx, places)
	for _, w := range wants {
		if l, ok := strays[w.place]; ok && l.Domain != w.place.host.domain.ID {
			w.result, w.found = link.Result{Link: l}, true
		}
	}
	return err
}

func (li *linkImporter) create(ctx context.Context, wants []*wanted) error {
	requests := make([]link.Request, len(wants))
	for i, w := range wants {
		requests[i] = w.request
	}
	create := li.service.links.CreateMany
	if li.options.DryRun {
		create = li.service.links.Preview
	}
	results, err := create(ctx, li.actor, requests)
	for i, result := range results {
		if li.options.DryRun && result.Created {
			result = li.promise(result)
		}
		wants[i].result = result
	}
	return err
}

// promise corrects a preview for the earlier batches, which the store has not seen.
func (li *linkImporter) promise(result link.Result) link.Result {
	l := &result.Link
	identity, url := xxh3.Hash(l.RequestHash), xxh3.HashString(l.URL)
	if l.Slug != "" {
		identity = xxh3.HashString(strconv.FormatInt(l.Domain, 10) + "/" + l.Slug)
	}
	switch earlier, ok := li.promised[identity]; {
	case !ok:
		li.promised[identity] = url
	case earlier == url:
		result.Created = false
	default:
		taken := fault.New(fault.Conflict, "slug_taken", "The slug %q is taken by an earlier row.", l.Slug)
		taken.Field = "slug"
		return link.Result{Err: taken}
	}
	return result
}

func (li *linkImporter) outcome(w *wanted) Outcome {
	host, l := w.place.host, &w.result.Link
	host.count++
	if w.result.Err != nil {
		o := failure(w.result.Err)
		if w.request.URL != nil {
			o.URL = *w.request.URL
		}
		if o.Code == "slug_taken" && !host.registered {
			o.Error += fmt.Sprintf(" If %s is yours, register it, and the link can keep its slug there.", host.name)
		}
		return o
	}
	o := Outcome{Status: Unchanged, URL: l.URL}
	if w.result.Created {
		o.Status, li.firstID = Created, cmp.Or(li.firstID, l.ID)
	} else if w.place.slug == "" && (l.ID == 0 || li.firstID != 0 && l.ID >= li.firstID) {
		o.remark("shared_link", "An earlier row has the same URL and settings, so they share a link. For a link each, give them different titles, tags or UTM values.")
	}
	if l.Slug != "" {
		o.ShortURL = li.hosts.directory.ShortURL(l.Address())
	}
	if w.request.Import.PasswordHash != "" && w.result.Created {
		o.remark("needs_password", "The link had a password, which the file does not hold. It stays locked until you set a new one.")
	}
	if (w.request.Import.PasswordHash != "" || w.request.Password != nil) && l.PasswordHash == "" {
		o.remark("not_protected", "The link that is already here has no password.")
	}
	if l.Shelf() == link.Bin {
		o.remark("in_bin", "The link is here already, but deleted. Restore it to use it.")
	}
	if w.inactive != "" && w.result.Created {
		o.remark("inactive", fmt.Sprintf("Its status was %q, so the link is archived. It still redirects.", w.inactive))
	}
	if !host.registered {
		o.remark("unregistered_domain", fmt.Sprintf("%s is not registered, so the link is on %s.", host.name, li.hosts.directory.Host(l.Domain)))
	}
	return o
}
