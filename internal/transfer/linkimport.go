package transfer

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// linkImporter turns rows into requests for link.Service. Before it sends them, it looks for the links that earlier
// imports made from the same rows.
type linkImporter struct {
	*Import
	// createMany is that of the link service, or in a dry run that of a link.Preview.
	createMany func(context.Context, account.Actor, []link.Request) ([]link.Result, error)
	// lock is the hash of a password that nobody knows, for protected links that come without theirs.
	lock string
	keys *rowKeys
	// given holds the links that rows with no slug have got so far, by a hash of the request that made each.
	given map[uint64]bool
	// creators is as creatorsByLabel returns it.
	creators map[string]string
	// strangers holds hashes of the creators whom the file names and the workspace does not have.
	strangers map[uint64]bool
}

// wanted is one link that a row asks for.
type wanted struct {
	record record
	// index is the row's place in the batch.
	index   int
	place   place
	request link.Request
	// inactive and unread are as in linkRow.
	inactive string
	unread   []string
	// unreadable is the error of a row's cells. Such a row can still be found by its result sheet's short URL.
	unreadable error
	// resultURL is the short URL that a result sheet has for this link, and foundByURL says that it led to one.
	resultURL  string
	foundByURL bool
	// otherKeys are the keys that the row would have had under other options or in an earlier release.
	otherKeys []string

	result       link.Result
	balanceAdded bool
}

// open reports whether the row is sound, and no link has been found for it yet.
func (w *wanted) open() bool { return w.unreadable == nil && w.request.Import.Found == nil }

func (im *Import) startLinks(ctx context.Context) (importer, error) {
	if !im.mapping.has("url") {
		return nil, unmapped("the destination URL", "url", im.table.Columns)
	}
	if err := im.learnSpelling(ctx, []string{"created_at", "starts_at", "expires_at"}, []string{"clicks", "max_clicks"}); err != nil {
		return nil, err
	}
	li := &linkImporter{Import: im, createMany: im.service.links.CreateMany, given: map[uint64]bool{}, strangers: map[uint64]bool{}}
	if im.options.DryRun {
		li.createMany = im.service.links.NewPreview().CreateMany
	}
	var err error
	if im.mapping.has("protected") || im.File.Product == kutt {
		if li.lock, err = im.service.hasher.Hash(ctx, rand.Text()); err != nil {
			return nil, err
		}
	}
	if li.creators, err = im.creatorsByLabel(ctx); err != nil {
		return nil, err
	}
	li.keys, err = li.newRowKeys(ctx)
	return li, err
}

func (li *linkImporter) store(ctx context.Context, batch []record) ([][]Outcome, error) {
	var wants []*wanted
	for i, r := range batch {
		ofRow, err := li.wantsOf(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, w := range ofRow {
			w.index, wants = i, append(wants, w)
		}
	}
	for _, step := range []func(context.Context, []*wanted) error{
		li.findByResultURL, li.keys.assign, li.avoidOtherWorkspaces, li.findStrays, li.findByEarlierRequest, li.create, li.addBalances,
	} {
		if err := step(ctx, wants); err != nil {
			return nil, err
		}
	}
	outcomes := make([][]Outcome, len(batch))
	for _, w := range wants {
		outcomes[w.index] = append(outcomes[w.index], li.outcome(w))
	}
	return outcomes, nil
}

// wantsOf returns at least one wanted link. Its error is the store's, and never the row's.
func (li *linkImporter) wantsOf(ctx context.Context, r record) ([]*wanted, error) {
	row, unreadable := li.readLink(r, li.File.Product)
	row.from.CreatedBy = li.creators[link.Fold(r.text("created_by"))]
	shortLinks, err := r.shortLinks()
	if unreadable = cmp.Or(unreadable, err); unreadable != nil && len(shortLinks) != len(li.resultURLs(r.Row)) || err != nil {
		shortLinks = []shortLink{{}}
	}
	var wants []*wanted
	for i, s := range shortLinks {
		host, err := li.hosts.find(ctx, s.host)
		if err != nil && fault.KindOf(err) == fault.Internal {
			return nil, err
		}
		if err != nil {
			return []*wanted{{record: r, unreadable: cmp.Or(unreadable, err), request: link.Request{Import: &link.Import{}}}}, nil
		}
		w := &wanted{record: r, place: place{host, norm.NFC.String(s.slug)}, inactive: row.inactive, unread: row.unread, unreadable: unreadable}
		w.request = li.requestOf(row, s.slug, host)
		if i > 0 {
			// The total is the row's, and must not be counted once for each of its links.
			w.request.Import.OpeningClicks = 0
			// Only one link can have the row's id and aliases.
			w.request.ExternalID, w.request.Aliases = nil, nil
		}
		if urls := li.resultURLs(r.Row); len(urls) == len(shortLinks) {
			w.resultURL = urls[i]
		}
		wants = append(wants, w)
	}
	return wants, nil
}

// requestOf must give the same row the same fields in every release, since stored links are found by their hash.
func (li *linkImporter) requestOf(row linkRow, slug string, host *host) link.Request {
	fields, from := row.fields, row.from
	fields.Slug, fields.Domain = sent(slug), sent(host.domain.Host)
	if !host.registered {
		from.FormerDomain = cmp.Or(from.FormerDomain, host.name)
	}
	if row.protected && fields.Password == nil {
		from.PasswordHash = li.lock
	}
	if slug == "" && (row.protected || fields.Password != nil) {
		from.Key = protectedKey
	}
	from.MoreTags, from.PassClickID = li.options.Tags, cmp.Or(from.PassClickID, li.options.TrackConversions)
	return link.Request{Fields: fields, Import: &from}
}

func (li *linkImporter) create(ctx context.Context, wants []*wanted) error {
	var sound []*wanted
	for _, w := range wants {
		switch found := w.request.Import.Found; {
		case w.unreadable == nil:
			sound = append(sound, w)
		case found != nil:
			w.result.Link = *found
		default:
			w.result.Err = w.unreadable
		}
	}
	for chunk := range slices.Chunk(sound, link.MaxCreations) {
		requests := make([]link.Request, len(chunk))
		for i, w := range chunk {
			requests[i] = w.request
		}
		results, err := li.createMany(ctx, li.actor, requests)
		if err != nil {
			return err
		}
		for i, w := range chunk {
			w.result = results[i]
		}
	}
	return nil
}
