package link

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxBatch is how many links one request may create or change.
	MaxBatch = 1000
	// MaxCreations is how many links one transaction may create. Other writers wait for it, for about a second.
	MaxCreations = 10_000
)

// maxRaces bounds how often a creation starts over. Each lost race means that another process made progress.
const maxRaces = 200

// Result is the outcome of one request: a new link, the link that it already had, or a fault.
type Result struct {
	Link    Link
	Created bool
	Err     error
	// Ignored names the fields that an import sent in vain, because the link was here already and has other values.
	Ignored []string
}

// Create makes one link, or finds the one that the same request made.
func (s *Service) Create(ctx context.Context, actor account.Actor, r Request) (Result, error) {
	results, err := s.CreateMany(ctx, actor, []Request{r})
	if err != nil {
		return Result{}, err
	}
	return results[0], results[0].Err
}

// CreateMany makes up to MaxCreations links in one transaction. A refused request does not stop the others.
// Upserts that found their link change it afterwards, one by one and in order.
func (s *Service) CreateMany(ctx context.Context, actor account.Actor, requests []Request) ([]Result, error) {
	results, err := s.createMany(ctx, actor, requests)
	for i, found := range results {
		if !requests[i].Upsert || found.Created || found.Err != nil {
			continue
		}
		if results[i] = s.upsert(ctx, actor, requests[i], found); results[i].Err != nil && fault.KindOf(results[i].Err) == fault.Internal {
			return nil, results[i].Err
		}
	}
	return results, err
}

func (s *Service) createMany(ctx context.Context, actor account.Actor, requests []Request) ([]Result, error) {
	b, err := s.newBatch(ctx, actor, requests)
	if err != nil {
		return nil, err
	}
	p, err := s.commit(ctx, b, Entry{At: b.now, Actor: actor.Name, Action: b.action})
	if err != nil {
		return nil, err
	}
	if s.options.Warm != nil && b.action == Created && len(p.fresh) > 0 {
		s.options.Warm(ctx, p.fresh)
	}
	return s.results(ctx, b, p)
}

// batch is a list of checked requests.
type batch struct {
	actor    account.Actor
	requests []Request
	// drafts has the link that each request describes, or the reason why it describes none.
	drafts    []outcome
	directory *Directory
	action    Action
	now       time.Time
}

type outcome struct {
	link    *Link
	created bool
	err     error
	// folder is the one that a draft names by its name.
	folder *Folder
}

func (s *Service) newBatch(ctx context.Context, actor account.Actor, requests []Request) (*batch, error) {
	if err := actor.MayEdit(); err != nil {
		return nil, err
	}
	if len(requests) > MaxCreations {
		return nil, fault.BadField("links", "The batch has %d links; the limit is %d.", len(requests), MaxCreations)
	}
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return nil, err
	}
	workspace, err := s.store.Workspace(ctx, actor.Workspace)
	if err != nil {
		return nil, err
	}
	defaults := defaultSettings()
	defaults.PassClickID = workspace.TrackConversions
	b := &batch{actor: actor, requests: requests, directory: policy.Directory, drafts: make([]outcome, len(requests)), action: Created, now: s.now()}
	for i := range requests {
		l, err := s.draft(ctx, actor, policy, defaults, &requests[i], b.now)
		if err != nil && fault.KindOf(err) == fault.Internal {
			return nil, err
		}
		if requests[i].Import != nil {
			b.action = Imported
		}
		b.drafts[i] = outcome{link: l, err: err}
	}
	return b, s.file(ctx, b)
}

// commit plans and stores a batch. If another process takes one of its slugs or makes one of its links in between, the
// store's unique indexes refuse the batch, and it is planned again.
func (s *Service) commit(ctx context.Context, b *batch, entry Entry) (*plan, error) {
	s.creating.Lock()
	defer s.creating.Unlock()
	for range maxRaces {
		stored, err := s.existing(ctx, b)
		if err != nil {
			return nil, err
		}
		p := b.plan(stored)
		if len(p.fresh) == 0 {
			return p, nil
		}
		if err := s.makeFolders(ctx, b, p); err != nil {
			return nil, err
		}
		if err := s.assignCodes(ctx, p.fresh); err != nil {
			return nil, err
		}
		if err := s.store.InsertLinks(ctx, p.fresh, p.release, entry); !errors.Is(err, ErrTaken) {
			return p, err
		}
	}
	return nil, fault.New(fault.Unavailable, "busy", "Other requests kept taking the same slugs. Try again.")
}

// plan is what a batch would do to the store as it is now.
type plan struct {
	outcomes []outcome
	fresh    []*Link
	// release lists expired links that must give up their request hash, since the same request now makes a new link.
	release []int64
}

// lookup returns the link that a draft's request has made before, the link that has its address, and the link that has
// its external id. Each may be nil.
type lookup func(draft *Link) (same, holder, namesake *Link)

func (b *batch) plan(stored lookup) *plan {
	p := &plan{outcomes: slices.Clone(b.drafts)}
	byRequest, byAddress, byExternalID := map[string]*Link{}, map[Address]*Link{}, map[string]*Link{}
	for i, draft := range b.drafts {
		from := b.requests[i].Import
		if from != nil && from.Found != nil {
			p.outcomes[i] = outcome{link: from.Found}
			continue
		}
		if draft.err != nil {
			continue
		}
		l := new(*draft.link)
		same, holder, namesake := stored(l)
		namesake = cmp.Or(byExternalID[l.ExternalID], namesake)
		same, holder = cmp.Or(byRequest[string(l.RequestHash)], same), cmp.Or(byAddress[l.Address()], holder)
		aliasRefusal := takenAlias(l, stored, byAddress)
		switch {
		case b.requests[i].Upsert && b.sees(namesake):
			p.outcomes[i] = outcome{link: namesake}
		case same != nil && (same.ID == 0 || same.hasLastingHash() || same.State(b.now) != Expired):
			p.outcomes[i] = outcome{link: same}
		case b.sees(holder) && l.hasLastingHash() && holder.URL == l.URL:
			p.outcomes[i] = outcome{link: holder}
		case b.sees(namesake) && l.hasLastingHash() && l.Slug == "" && namesake.URL == l.URL:
			p.outcomes[i] = outcome{link: namesake}
		case from != nil && from.Refusal != nil:
			p.outcomes[i] = outcome{err: from.Refusal}
		case namesake != nil:
			p.outcomes[i] = outcome{err: externalIDTaken(namesake, b.actor)}
		case holder != nil:
			p.outcomes[i] = outcome{err: slugTaken(l.Slug, b.sees(holder) && holder.Shelf() == Bin)}
		case aliasRefusal != nil:
			p.outcomes[i] = outcome{err: aliasRefusal}
		default:
			if same != nil {
				p.release = append(p.release, same.ID)
			}
			if l.RequestHash != nil {
				byRequest[string(l.RequestHash)] = l
			}
			for _, a := range l.Addresses() {
				byAddress[a] = l
			}
			if l.ExternalID != "" {
				byExternalID[l.ExternalID] = l
			}
			if l.Slug != "" && l.hasLastingHash() {
				l.markHash(dormantHash)
			}
			p.outcomes[i], p.fresh = outcome{link: l, created: true}, append(p.fresh, l)
		}
	}
	return p
}

func (b *batch) sees(l *Link) bool { return l != nil && l.VisibleTo(b.actor) }

// existing reads the stored links that have a batch's addresses, its external ids and its requests.
func (s *Service) existing(ctx context.Context, b *batch) (lookup, error) {
	var hashed []*Link
	var addresses []Address
	var externalIDs []string
	for _, draft := range b.drafts {
		if draft.err != nil {
			continue
		}
		if draft.link.RequestHash != nil {
			hashed = append(hashed, draft.link)
		}
		addresses = append(addresses, draft.link.Addresses()...)
		if draft.link.ExternalID != "" {
			externalIDs = append(externalIDs, draft.link.ExternalID)
		}
	}
	// The order of the reads matters. Otherwise, if the same request made its link between two of them, the link would be
	// found by its address or external id alone, and that reported as taken.
	byAddress, err := s.store.LinksAt(ctx, addresses)
	if err != nil {
		return nil, err
	}
	byExternalID, err := s.store.LinksByExternalID(ctx, b.actor.Workspace, externalIDs)
	if err != nil {
		return nil, err
	}
	sames, err := s.madeBefore(ctx, b, hashed)
	holders, namesakes := pointers(byAddress), pointers(byExternalID)
	return func(draft *Link) (same, holder, namesake *Link) {
		return sames[string(draft.RequestHash)], holders[draft.Address()], namesakes[draft.ExternalID]
	}, err
}

// madeBefore returns by their hashes the links that the drafts' requests have made. A hidden link is never handed out:
// its draft gets another hash, and is looked up again.
func (s *Service) madeBefore(ctx context.Context, b *batch, drafts []*Link) (map[string]*Link, error) {
	sames := map[string]*Link{}
	for len(drafts) > 0 {
		hashes := make([][]byte, len(drafts))
		for i, draft := range drafts {
			hashes[i] = draft.RequestHash
		}
		found, err := s.store.LinksByRequest(ctx, hashes)
		if err != nil {
			return nil, err
		}
		maps.Copy(sames, pointers(found))
		drafts = slices.DeleteFunc(drafts, func(draft *Link) bool {
			same := sames[string(draft.RequestHash)]
			return same == nil || b.sees(same)
		})
		for _, draft := range drafts {
			draft.nextHash()
		}
	}
	return sames, nil
}

func pointers[K comparable](links map[K]Link) map[K]*Link {
	out := make(map[K]*Link, len(links))
	for key, l := range links {
		out[key] = &l
	}
	return out
}

func (s *Service) results(ctx context.Context, b *batch, p *plan) ([]Result, error) {
	results := make([]Result, len(p.outcomes))
	for i, o := range p.outcomes {
		if results[i].Err = o.err; o.err != nil {
			continue
		}
		results[i] = Result{Link: *o.link, Created: o.created}
		if r, draft := &b.requests[i], b.drafts[i]; r.Import != nil && !o.created && draft.err == nil {
			var err error
			if results[i].Ignored, err = s.ignored(ctx, r, draft.link, o.link, b.directory); err != nil {
				return nil, err
			}
			if draft.folder != nil && draft.folder.ID == 0 && !bytes.Equal(draft.link.requestDigest(), o.link.requestDigest()) {
				results[i].Ignored = append(results[i].Ignored, "folder_id")
			}
		}
	}
	return results, nil
}

func slugTaken(slug string, inBin bool) error {
	err := fault.New(fault.Conflict, "slug_taken", "The slug %q is taken.", slug)
	if inBin {
		err.Message += " A deleted link keeps its slug until it is purged."
	}
	err.Field = "slug"
	return err
}
