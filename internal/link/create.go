package link

import (
	"context"
	"errors"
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
func (s *Service) CreateMany(ctx context.Context, actor account.Actor, requests []Request) ([]Result, error) {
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
	return p.results(), nil
}

// Preview answers as CreateMany would, and stores nothing. New links have no id, and no slug unless they name one.
func (s *Service) Preview(ctx context.Context, actor account.Actor, requests []Request) ([]Result, error) {
	b, err := s.newBatch(ctx, actor, requests)
	if err != nil {
		return nil, err
	}
	p, err := s.plan(ctx, b)
	if err != nil {
		return nil, err
	}
	return p.results(), nil
}

// batch is a list of checked requests.
type batch struct {
	drafts []outcome
	action Action
	now    time.Time
}

type outcome struct {
	link    *Link
	created bool
	err     error
}

func (s *Service) newBatch(ctx context.Context, actor account.Actor, requests []Request) (*batch, error) {
	if err := actor.MayEdit(); err != nil {
		return nil, err
	}
	if len(requests) > MaxCreations {
		return nil, fault.BadField("links", "The batch has %d links; the limit is %d.", len(requests), MaxCreations)
	}
	policy, err := s.policy(ctx)
	if err != nil {
		return nil, err
	}
	b := &batch{drafts: make([]outcome, len(requests)), action: Created, now: s.now()}
	for i := range requests {
		l, err := s.draft(ctx, actor, policy, &requests[i], b.now)
		if err != nil && fault.KindOf(err) == fault.Internal {
			return nil, err
		}
		if requests[i].Import != nil {
			b.action = Imported
		}
		b.drafts[i] = outcome{link: l, err: err}
	}
	return b, nil
}

// commit plans and stores a batch. The store's unique indexes settle a race with another process, and the loser plans again.
func (s *Service) commit(ctx context.Context, b *batch, entry Entry) (*plan, error) {
	s.creating.Lock()
	defer s.creating.Unlock()
	for range maxRaces {
		p, err := s.plan(ctx, b)
		if err != nil || len(p.fresh) == 0 {
			return p, err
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
	// release lists expired links whose request is about to make a new one.
	release []int64
}

func (s *Service) plan(ctx context.Context, b *batch) (*plan, error) {
	byRequest, byAddress, err := s.existing(ctx, b)
	if err != nil {
		return nil, err
	}
	p := &plan{outcomes: slices.Clone(b.drafts)}
	for i, draft := range b.drafts {
		if draft.err != nil {
			continue
		}
		l := new(*draft.link)
		same, holder := byRequest[string(l.RequestHash)], byAddress[l.Address()]
		switch {
		case same != nil && (same.ID == 0 || same.hasLastingHash() || same.State(b.now) != Expired):
			p.outcomes[i] = outcome{link: same}
		case holder != nil && l.hasLastingHash() && holder.Workspace == l.Workspace && holder.URL == l.URL:
			p.outcomes[i] = outcome{link: holder}
		case holder != nil:
			p.outcomes[i] = outcome{err: slugTaken(l.Slug, holder.Workspace == l.Workspace && holder.Shelf() == Bin)}
		default:
			if same != nil {
				p.release = append(p.release, same.ID)
			}
			if l.RequestHash != nil {
				byRequest[string(l.RequestHash)] = l
			}
			if l.Slug != "" {
				byAddress[l.Address()] = l
			}
			if l.Slug != "" && l.hasLastingHash() {
				l.markHash(dormantHash)
			}
			p.outcomes[i], p.fresh = outcome{link: l, created: true}, append(p.fresh, l)
		}
	}
	return p, nil
}

// existing returns the stored links that have a batch's requests, and those that have its addresses.
func (s *Service) existing(ctx context.Context, b *batch) (map[string]*Link, map[Address]*Link, error) {
	var hashes [][]byte
	var addresses []Address
	for _, draft := range b.drafts {
		if draft.err == nil && draft.link.RequestHash != nil {
			hashes = append(hashes, draft.link.RequestHash)
		}
		if draft.err == nil && draft.link.Slug != "" {
			addresses = append(addresses, draft.link.Address())
		}
	}
	// Addresses are read first. The other way round, a link made in between would look like a stranger's on our slug.
	byAddress, err := s.store.LinksAt(ctx, addresses)
	if err != nil {
		return nil, nil, err
	}
	byRequest, err := s.store.LinksByRequest(ctx, hashes)
	return pointers(byRequest), pointers(byAddress), err
}

func pointers[K comparable](links map[K]Link) map[K]*Link {
	out := make(map[K]*Link, len(links))
	for key, l := range links {
		out[key] = &l
	}
	return out
}

func (p *plan) results() []Result {
	results := make([]Result, len(p.outcomes))
	for i, o := range p.outcomes {
		if results[i].Err = o.err; o.err == nil {
			results[i] = Result{Link: *o.link, Created: o.created}
		}
	}
	return results
}

func slugTaken(slug string, inBin bool) error {
	err := fault.New(fault.Conflict, "slug_taken", "The slug %q is taken.", slug)
	if inBin {
		err.Message += " A deleted link keeps its slug until it is purged."
	}
	err.Field = "slug"
	return err
}
