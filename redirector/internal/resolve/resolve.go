// Package resolve finds the link that a visitor asks for, through a cache that follows the link store's changes.
package resolve

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/redirector/internal/table"
)

const (
	// Patience is how long a visitor waits for the link store.
	Patience = 3 * time.Second
	// parallelReads keeps a flood of unknown slugs from taking every connection to the store.
	parallelReads = 6
	// detourLifetime is short because new links are not in the change feed.
	detourLifetime = 250 * time.Millisecond
	maxDetours     = 10_000
)

// Store is the link store.
type Store interface {
	LinkAt(ctx context.Context, a link.Address) (link.Link, error)
	SlugsLike(ctx context.Context, a link.Address) ([]string, error)
	Domains(ctx context.Context) ([]link.Domain, error)
	DomainFiles(ctx context.Context, domain int64) (link.Files, error)
	LastChange(ctx context.Context) (int64, error)
	Changes(ctx context.Context, after int64, limit int) ([]link.Change, error)
}

// Shared is a cache of several redirectors. readAt is where the change feed stood before the link was read. Its
// methods return quickly, and treat a failure as a miss.
type Shared interface {
	Get(ctx context.Context, a link.Address) (l link.Link, readAt int64, found bool)
	Put(ctx context.Context, readAt int64, links ...link.Link)
}

// Config is what a Resolver needs.
type Config struct {
	Store Store
	// Shared may be nil.
	Shared     Shared
	Base       link.Origin
	CacheBytes uint64
	Log        *slog.Logger
}

// Resolver finds links and domains.
type Resolver struct {
	config  Config
	domains atomic.Pointer[link.Directory]
	// links holds each *Entry.
	links table.Table
	// detours holds each detour, apart from links, so that no flood of unknown slugs can evict a real one.
	detours table.Table
	// files holds each domain's knownFiles, and edition counts the changes to domains, which outdate them.
	files   table.Table
	edition atomic.Int64
	flights singleflight.Group
	reads   chan struct{}

	// mu makes "check that a link is current, then cache it" one step against "note a change, then evict it".
	mu      sync.RWMutex
	history history
}

// detour is what came of a slug that no link has.
type detour struct {
	// slug is the one that it fell back to, if any.
	slug  string
	until time.Time
}

// New returns a resolver once the store answers. Follow must run for it to see changes.
func New(ctx context.Context, config Config) (*Resolver, error) {
	r := &Resolver{
		config:  config,
		links:   table.New(config.CacheBytes, func(a table.Key, e any) uint32 { return weigh(a.Slug, e.(*Entry)) }),
		detours: table.New(maxDetours, func(table.Key, any) uint32 { return 1 }),
		files:   table.New(fileCacheBytes, weighFiles),
		reads:   make(chan struct{}, parallelReads),
	}
	return r, retry.Until(ctx, config.Log, "the link store", func() error { return r.restart(ctx) })
}

// Domains returns the current domains.
func (r *Resolver) Domains() *link.Directory { return r.domains.Load() }

// Cached returns the link with exactly this address, if it is in memory. It keeps no reference to the slug.
func (r *Resolver) Cached(a link.Address) (*Entry, bool) {
	value, _ := r.links.GetIfPresent(table.Key(a))
	entry, ok := value.(*Entry)
	return entry, ok
}

// Find returns the link that an address stands for, even a deleted one, or nil when there is none. It fails when the
// store does not answer within Patience.
func (r *Resolver) Find(a link.Address) (*Entry, error) {
	if len(a.Slug) > maxVisitedSlug {
		return nil, nil //nolint:nilnil // An unknown slug is an ordinary answer here.
	}
	a.Slug = strings.Clone(a.Slug)
	value, _ := r.detours.GetIfPresent(table.Key(a))
	last, known := value.(detour)
	lastEntry, cached := r.Cached(link.Address{Domain: a.Domain, Slug: last.slug})
	if known && time.Now().Before(last.until) && (cached || last.slug == "") {
		return lastEntry, nil
	}
	entry, err := r.searchOnce(a)
	if err != nil && cached {
		return lastEntry, nil
	}
	return entry, err
}

// searchOnce shares one search among all who ask for an address. The feed's position is in the key, so that nobody
// joins a search that began before a known change.
func (r *Resolver) searchOnce(a link.Address) (*Entry, error) {
	readAt := r.position()
	outcome := r.flights.DoChan(fmt.Sprintf("%d %d %s", readAt, a.Domain, a.Slug), func() (_ any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		until := time.Now().Add(detourLifetime)
		entry, slug, err := r.search(ctx, a, readAt)
		if err == nil && (entry == nil || slug != a.Slug) {
			r.detours.Set(table.Key(a), detour{slug: slug, until: until})
		}
		return entry, err
	})
	// A driver that waits for a disk does not heed its context.
	select {
	case result := <-outcome:
		entry, _ := result.Val.(*Entry)
		return entry, result.Err
	case <-time.After(Patience):
		return nil, context.DeadlineExceeded
	}
}

// search returns the link that an address stands for and its slug, or nothing.
func (r *Resolver) search(ctx context.Context, a link.Address, readAt int64) (*Entry, string, error) {
	slugs := candidates(a.Slug)
	for _, a.Slug = range slugs {
		if entry, err := r.exact(ctx, a, readAt); fault.KindOf(err) != fault.NotFound {
			return entry, a.Slug, err
		}
	}
	for _, a.Slug = range slugs {
		like, err := read(ctx, r, a, r.config.Store.SlugsLike)
		if err != nil {
			return nil, "", err
		}
		if len(like) == 1 {
			a.Slug = like[0]
			if entry, err := r.exact(ctx, a, readAt); fault.KindOf(err) != fault.NotFound {
				return entry, a.Slug, err
			}
		}
	}
	return nil, "", nil
}

// exact returns the link at an address from the nearest place that has it, or a NotFound fault.
func (r *Resolver) exact(ctx context.Context, a link.Address, readAt int64) (*Entry, error) {
	if entry, ok := r.Cached(a); ok {
		return entry, nil
	}
	shared := r.config.Shared
	if shared != nil {
		if l, sharedReadAt, found := shared.Get(ctx, a); found {
			if entry, current := r.keep(a, l, sharedReadAt); current {
				return entry, nil
			}
		}
	}
	l, err := r.Reread(ctx, a)
	if err != nil {
		return nil, err
	}
	entry, current := r.keep(a, l, readAt)
	if current && shared != nil {
		l.Slug = a.Slug // A link that was found by an alias is shared under that alias.
		shared.Put(ctx, readAt, l)
	}
	return entry, nil
}

// Reread returns the link at an address from the store itself.
func (r *Resolver) Reread(ctx context.Context, a link.Address) (link.Link, error) {
	return read(ctx, r, a, r.config.Store.LinkAt)
}

// read asks the store about an address when its turn comes.
func read[T any](ctx context.Context, r *Resolver, a link.Address, ask func(context.Context, link.Address) (T, error)) (answer T, err error) {
	select {
	case r.reads <- struct{}{}:
		defer func() { <-r.reads }()
		return ask(ctx, a)
	case <-ctx.Done():
		return answer, ctx.Err()
	}
}

// keep returns the entry of a link that was read at a position of the feed, and caches it unless it may have changed since.
func (r *Resolver) keep(a link.Address, l link.Link, readAt int64) (entry *Entry, current bool) {
	// Side by side, the slug and the URL cost a visit one trip to main memory.
	text := a.Slug + l.URL
	a.Slug, l.URL = text[:len(a.Slug)], text[len(a.Slug):]
	entry = newEntry(&l)

	r.mu.RLock()
	defer r.mu.RUnlock()
	current = r.history.unchangedSince(a, readAt)
	if current {
		r.links.Set(table.Key(a), entry)
	}
	return entry, current
}

func (r *Resolver) position() int64 {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.history.position
}
