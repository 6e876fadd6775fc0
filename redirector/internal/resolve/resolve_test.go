package resolve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// watchedStore is a real store whose reads a test can count and disturb.
type watchedStore struct {
	*sqlstore.Store
	t     *testing.T
	reads atomic.Int64
	// afterRead runs between reading a link and returning it.
	afterRead func() error
	// lost is the number of a change that the feed no longer has.
	lost int64
}

func (s *watchedStore) LinkAt(ctx context.Context, a link.Address) (link.Link, error) {
	s.reads.Add(1)
	l, err := s.Store.LinkAt(ctx, a)
	if s.afterRead != nil {
		err = errors.Join(err, s.afterRead())
	}
	return l, err
}

func (s *watchedStore) Changes(ctx context.Context, after int64, limit int) ([]link.Change, error) {
	changes, err := s.Store.Changes(ctx, after, limit)
	return slices.DeleteFunc(changes, func(c link.Change) bool { return c.Seq == s.lost }), err
}

func (s *watchedStore) add(slug, url string) int64 {
	l := &link.Link{Workspace: 1, Domain: link.DefaultDomain, Slug: slug, Custom: true, Settings: link.Settings{URL: url}}
	must(s.t, s.InsertLinks(s.t.Context(), []*link.Link{l}, nil, link.Entry{Action: link.Created}))
	return l.ID
}

func (s *watchedStore) edit(id int64, url string) {
	_, err := s.UpdateLinks(s.t.Context(), []int64{id}, func(l *link.Link) (link.Entry, error) {
		l.URL = url
		return link.Entry{Action: link.Edited, At: time.Now()}, nil
	})
	must(s.t, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func at(slug string) link.Address { return link.Address{Domain: link.DefaultDomain, Slug: slug} }

// scenario runs a test on a clock that moves only when everything waits.
func scenario(t *testing.T, test func(*testing.T, *watchedStore, *Resolver)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
		must(t, err)
		defer store.Close()
		s := &watchedStore{Store: store, t: t}
		r, err := New(t.Context(), Config{Store: s, CacheBytes: 20_000, Log: slog.New(slog.DiscardHandler)})
		must(t, err)
		test(t, s, r)
	})
}

// leads fails the test unless a slug leads to the URL, or nowhere if that is empty.
func leads(t *testing.T, r *Resolver, slug, want string) {
	t.Helper()
	entry, err := r.Find(at(slug))
	must(t, err)
	got := ""
	if entry != nil {
		got = entry.URL
	}
	if got != want {
		t.Errorf("%q leads to %q, want %q", slug, got, want)
	}
}

func TestSlugsFallBackInOrder(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		for _, slug := range []string{"menu", "menu!", "go_(game)", "Kq7", "kQ7", "café", "a/b", "Straße"} {
			s.add(slug, slug)
		}
		for visited, want := range map[string]string{
			"menu/": "menu", "menu.": "menu", "menu)": "menu", "MENU).": "menu", "menu。": "menu", "menu ": "menu", `menu">.,;)`: "menu",
			"menu!": "menu!", "Menu!": "menu!", "go_(game).": "go_(game)", "cafe\u0301": "café", "CAFÉ": "café", "a/b/": "a/b", "STRASSE": "Straße",
			"Kq7": "Kq7", "kQ7.": "kQ7", "kq7": "", "cafe": "", "menux": "", "/menu": "", "...": "", "\xff": "", strings.Repeat("x", 9000): "",
		} {
			leads(t, r, visited, want)
		}
	})
}

func TestANewLinkReplacesAMissOrAFallbackWellWithinASecond(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		s.add("menu", "lower")
		leads(t, r, "Menu", "lower")
		leads(t, r, "fresh", "")
		reads := s.reads.Load()
		leads(t, r, "Menu", "lower")
		leads(t, r, "fresh", "")
		if s.reads.Load() != reads {
			t.Error("a miss was not remembered at all")
		}
		s.add("Menu", "upper")
		s.add("fresh", "fresh")
		time.Sleep(time.Second / 2)
		leads(t, r, "Menu", "upper")
		leads(t, r, "fresh", "fresh")
	})
}

func TestALinkIsReadOnceHoweverManyAsk(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		s.add("hot", "hot")
		s.afterRead = func() error { time.Sleep(time.Second); return nil }
		var visitors sync.WaitGroup
		for range 100 {
			visitors.Go(func() { leads(t, r, "hot", "hot") })
		}
		visitors.Wait()
		if reads := s.reads.Load(); reads != 1 {
			t.Errorf("%d reads", reads)
		}
	})
}

func TestAnEditDuringAReadLeavesNothingStale(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		id := s.add("menu", "old")
		release := make(chan struct{})
		s.afterRead = func() error {
			if s.reads.Load() == 1 {
				<-release
			}
			return nil
		}
		var slow sync.WaitGroup
		slow.Go(func() { leads(t, r, "menu", "old") })
		synctest.Wait()
		s.edit(id, "new")
		must(t, r.poll(t.Context()))
		leads(t, r, "menu", "new")
		close(release)
		slow.Wait()
		leads(t, r, "menu", "new")
	})
}

func TestAChangeEvictsItsLinkAndAGapEvictsAll(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		one, two := s.add("one", "old"), s.add("two", "old")
		leads(t, r, "one", "old")
		leads(t, r, "two", "old")
		s.edit(one, "new")
		must(t, r.poll(t.Context()))
		leads(t, r, "one", "new")
		if _, ok := r.Cached(at("two")); !ok {
			t.Error("an unchanged link was evicted")
		}

		s.edit(two, "new")
		s.edit(one, "newer")
		s.lost = 2
		must(t, r.poll(t.Context()))
		leads(t, r, "one", "newer")
		leads(t, r, "two", "new")
	})
}

func TestUnknownSlugsEvictNoLinkAndMemoryStaysBounded(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		s.add("real", "real")
		leads(t, r, "real", "real")
		for i := range 2 * maxDetours {
			leads(t, r, fmt.Sprintf("no such %d", i), "")
		}
		r.detours.CleanUp()
		if _, ok := r.Cached(at("real")); !ok || r.detours.EstimatedSize() > maxDetours {
			t.Errorf("the link is cached: %t; %d misses are kept", ok, r.detours.EstimatedSize())
		}

		long := strings.Repeat("u", 2000)
		for i := range 30 {
			s.add(fmt.Sprint("link", i), long)
			leads(t, r, fmt.Sprint("link", i), long)
		}
		r.links.CleanUp()
		if kept := r.links.EstimatedSize(); kept > 10 {
			t.Errorf("%d links of 2 KB fit in 20 KB", kept)
		}
	})
}

func TestAFailingStoreIsAnErrorOnlyForWhatIsNotCached(t *testing.T) {
	scenario(t, func(t *testing.T, s *watchedStore, r *Resolver) {
		s.add("cached", "cached")
		leads(t, r, "Cached", "cached")
		hung := make(chan struct{})
		defer close(hung)
		for name, failure := range map[string]func() error{
			"panics": func() error { panic("a bug") },
			"hangs":  func() error { <-hung; return nil },
		} {
			time.Sleep(time.Second)
			s.afterRead = failure
			leads(t, r, "cached", "cached")
			leads(t, r, "Cached", "cached")
			start := time.Now()
			if _, err := r.Find(at(name)); err == nil || time.Since(start) > Patience {
				t.Errorf("a store that %s gave %v after %v", name, err, time.Since(start))
			}
		}
	})
}

func TestAPositionIsTrustedOnlyWhereTheHistoryVouchesForIt(t *testing.T) {
	h := historyFrom(10)
	h.add(link.Change{Seq: 11, Address: at("a")})
	h.add(link.Change{Seq: 12, Address: at("b")})
	for _, c := range []struct {
		slug   string
		readAt int64
		want   bool
	}{{"a", 10, false}, {"a", 11, true}, {"b", 11, false}, {"c", 10, true}, {"c", 9, false}, {"c", 13, false}} {
		if got := h.unchangedSince(at(c.slug), c.readAt); got != c.want {
			t.Errorf("%s at %d: %t", c.slug, c.readAt, got)
		}
	}
	for seq := int64(13); seq < 2*maxHistory; seq++ {
		h.add(link.Change{Seq: seq, Address: at(fmt.Sprint(seq))})
	}
	if len(h.latest) > maxHistory || h.unchangedSince(at("a"), 10) {
		t.Errorf("%d changes are kept, or a forgotten one is vouched for", len(h.latest))
	}
}
