package sqlstore

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

var linkOwner = account.Actor{Workspace: 1, Role: account.Owner, Name: "tester"}

// linkFixture is the link service on a real store, with a clock that the test moves.
type linkFixture struct {
	*link.Service
	t   *testing.T
	now time.Time
}

func newLinkFixture(t *testing.T, s *Store, strategy shortcode.Strategy) *linkFixture {
	t.Helper()
	f := &linkFixture{t: t, now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	codes, err := shortcode.New(shortcode.Config{Strategy: strategy, Alphabet: "base62", Length: 4})
	f.ok(err)
	f.Service, err = link.NewService(s, link.Options{
		Base: link.Origin{Scheme: "https", Host: "hop.example"}, Codes: codes, Hasher: password.NewHasher(),
		Now: func() time.Time { return f.now },
	})
	f.ok(err)
	return f
}

func (f *linkFixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *linkFixture) equal(what string, got, want any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *linkFixture) create(r link.Request) link.Result {
	f.t.Helper()
	result, err := f.Create(f.t.Context(), linkOwner, r)
	f.ok(err)
	return result
}

func (f *linkFixture) createAll(n int, request func(i int) link.Request) (links []link.Link) {
	f.t.Helper()
	for start := 0; start < n; start += link.MaxBatch {
		var requests []link.Request
		for i := start; i < min(n, start+link.MaxBatch); i++ {
			requests = append(requests, request(i))
		}
		results, err := f.CreateMany(f.t.Context(), linkOwner, requests)
		f.ok(err)
		for _, r := range results {
			f.ok(r.Err)
			links = append(links, r.Link)
		}
	}
	return links
}

func linkTo(url, slug string) link.Request {
	r := link.Request{Fields: link.Fields{URL: &url}}
	if slug != "" {
		r.Slug = &slug
	}
	return r
}

func TestALinkComesBackWithEveryField(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		made := f.create(link.Request{
			Fields: link.Fields{
				URL: new("https://e.com/" + strings.Repeat("a", 30_000)), Slug: new(strings.Repeat("🍋", link.MaxSlugLength)),
				Title: new("'; DROP TABLE links; --\n春节 🍇"), Tags: &[]string{"b", "B", strings.Repeat("🍇", link.MaxTagLength)},
				Archived: new(true), ForwardQuery: new(false), PassClickID: new(true), RedirectStatus: new(307), MaxClicks: new(int64(500)),
				StartsAt: new(f.now), ExpiresAt: new(f.now.Add(time.Hour)), ExpiredURL: new("https://e.com/over"), Password: new("pw"),
				Rules:    &[]link.Rule{{URL: "https://e.com/de", Countries: []string{"DE"}, From: new(f.now)}},
				Variants: &[]link.Variant{{URL: "https://e.com/a", Weight: 1}, {URL: "https://e.com/b", Weight: 2}},
			},
			Import: &link.Import{CreatedAt: f.now.AddDate(-3, 0, 0), OpeningClicks: 12, FormerDomain: "old.example", Sample: true},
		}).Link
		got, err := s.LinkAt(t.Context(), made.Address())
		f.ok(err)
		f.equal("the stored link", got, made)

		edited, err := f.Update(t.Context(), linkOwner, made.ID, link.Fields{
			Title: new(""), Tags: &[]string{}, Archived: new(false), MaxClicks: new(int64(0)), Password: new(""), ExpiresAt: &time.Time{},
		})
		f.ok(err)
		got, err = f.Get(t.Context(), linkOwner, made.ID)
		f.ok(err)
		f.equal("the link after its fields were cleared", got, edited)
		f.equal("cleared fields", []any{got.Title, len(got.Tags), got.Archived, got.MaxClicks, got.PasswordHash, got.ExpiresAt.IsZero()},
			[]any{"", 0, false, int64(0), "", true})
	})
}

func TestSlugsDifferByCaseAccentAndEmoji(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		for i, slug := range []string{"Kq7", "kQ7", "🍋", "🍇", "春节", "cafe", "caf\u00e9"} {
			made := f.create(linkTo(fmt.Sprint("https://e.com/", i), slug)).Link
			got, err := s.LinkAt(t.Context(), made.Address())
			f.ok(err)
			f.equal(slug, got.ID, made.ID)
		}
		_, err := f.Create(t.Context(), linkOwner, linkTo("https://e.com/nfd", "cafe\u0301"))
		f.equal("the NFD spelling", fault.KindOf(err), fault.Conflict)
		for visited, want := range map[string][]string{"CAF\u00c9": {"caf\u00e9"}, "kq7": {"Kq7", "kQ7"}} {
			like, err := s.SlugsLike(t.Context(), link.Address{Domain: link.DefaultDomain, Slug: visited})
			f.ok(err)
			f.equal("slugs like "+visited, slices.Sorted(slices.Values(like)), want)
		}
	})
}

func TestARequestGetsItsLinkAgainOnlyWhileThatIsLiveAndUnedited(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.MD5)
		r := linkTo("https://example.com/", "")
		r.ExpiresAt = new(f.now.Add(time.Hour))
		last := f.create(r).Link
		slugs := []string{last.Slug}
		for _, spoil := range []func() error{
			func() error {
				_, err := f.Update(t.Context(), linkOwner, last.ID, link.Fields{Title: new("x")})
				return err
			},
			func() error { _, err := f.Delete(t.Context(), linkOwner, []int64{last.ID}); return err },
			func() error { f.now = f.now.Add(time.Hour); return nil },
		} {
			again := f.create(r)
			f.equal("the same request", []any{again.Created, again.Link.ID}, []any{false, last.ID})
			f.ok(spoil())
			last = f.create(r).Link
			slugs = append(slugs, last.Slug)
		}
		f.equal("the codes of one URL", slugs, []string{"Bwtzcm", "FbytAz", "snEarF", "rrguDe"})
		f.equal("a fifth code", len(f.create(r).Link.Slug), 6)
	})
}

func TestAnImportedLinkIsMadeOnceWhateverHappensToIt(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		r := linkTo("https://e.com/", "")
		r.Import = &link.Import{OpeningClicks: 100}
		first := f.create(r).Link
		_, err := f.Update(t.Context(), linkOwner, first.ID, link.Fields{URL: new("https://e.com/new")})
		f.ok(err)
		f.equal("the second import", f.create(r).Link.ID, first.ID)

		for tally, want := range map[link.Tally]int64{{Live: 3}: 103, {Live: 3, Imported: 80}: 103, {Imported: 120}: 120} {
			f.ok(s.SetClicks(t.Context(), map[int64]link.Tally{first.ID: tally}))
			f.equal(fmt.Sprint("clicks with ", tally), f.create(r).Link.Clicks, want)
		}

		named := linkTo("https://e.com/", "old")
		named.Import = &link.Import{}
		first = f.create(named).Link
		for _, edit := range []link.Fields{{}, {URL: new("https://e.com/new")}, {Slug: new("new")}} {
			_, err := f.Update(t.Context(), linkOwner, first.ID, edit)
			f.ok(err)
			f.equal("the link of a row with a slug", f.create(named).Link.ID, first.ID)
		}
	})
}

func TestTwoProcessesRacingNeverShareACodeASlugOrARequest(t *testing.T) {
	for _, strategy := range []shortcode.Strategy{shortcode.Sequence, shortcode.MD5} {
		eachStore(t, func(t *testing.T, s *Store) {
			processes := []*linkFixture{newLinkFixture(t, s, strategy), newLinkFixture(t, s, strategy)}
			race := func(request func(i int) link.Request) (created, conflicts, slugs int) {
				var mu sync.Mutex
				var wg sync.WaitGroup
				seen := map[string]bool{}
				for i := range 30 {
					wg.Go(func() {
						result, err := processes[i%2].Create(t.Context(), linkOwner, request(i))
						mu.Lock()
						defer mu.Unlock()
						switch {
						case fault.KindOf(err) == fault.Conflict:
							conflicts++
						case err != nil:
							t.Error(err)
						default:
							seen[result.Link.Slug] = true
						}
						if result.Created {
							created++
						}
					})
				}
				wg.Wait()
				return created, conflicts, len(seen)
			}
			for want, request := range map[[3]int]func(int) link.Request{
				{1, 29, 1}: func(i int) link.Request { return linkTo(fmt.Sprint("https://e.com/", i), "one") },
				{1, 0, 1}:  func(int) link.Request { return linkTo("https://e.com/same", "") },
				{30, 0, 30}: func(int) link.Request {
					return link.Request{Fields: link.Fields{URL: new("e.com/new")}, AlwaysNew: true}
				},
			} {
				created, conflicts, slugs := race(request)
				processes[0].equal("created, conflicts and slugs", [3]int{created, conflicts, slugs}, want)
			}
		})
	}
}

func TestTheSequenceSkipsCodesThatAnImportTook(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Sequence)
		codes, err := shortcode.New(shortcode.Config{Strategy: shortcode.Sequence, Alphabet: "base62", Length: 4})
		f.ok(err)
		code := func(n int) string { c, _ := codes.Encode(int64(n)); return c }
		f.createAll(700, func(i int) link.Request { return linkTo("https://e.com/", code(i+2)) })
		made := f.createAll(3, func(i int) link.Request { return linkTo(fmt.Sprint("https://e.com/", i), "") })
		f.equal("codes", convert(made, func(l link.Link) string { return l.Slug }), []string{code(1), code(702), code(703)})
	})
}

func TestEveryChangeIsInTheFeedAndAPurgedIDIsNeverUsedAgain(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		made := f.create(linkTo("https://e.com/", "old")).Link
		_, err := f.Update(ctx, linkOwner, made.ID, link.Fields{Slug: new("new"), Tags: &[]string{"t"}})
		f.ok(err)
		f.ok(f.Purge(ctx, linkOwner, []int64{made.ID}))

		changes, err := s.Changes(ctx, 0, 10)
		f.ok(err)
		f.equal("numbers", convert(changes, func(c link.Change) int64 { return c.Seq }), []int64{1, 2, 3})
		f.equal("slugs", slices.Sorted(slices.Values(convert(changes, func(c link.Change) string { return c.Slug }))), []string{"new", "new", "old"})
		for _, table := range []string{"links", "link_tags", "link_words", "link_history"} {
			var rows int64
			f.ok(s.read(ctx).Table(table).Count(&rows).Error)
			f.equal("rows left in "+table, rows, int64(0))
		}
		again := f.create(linkTo("https://e.com/", "new")).Link
		purged, err := s.PurgedAmong(ctx, []int64{made.ID, again.ID})
		f.ok(err)
		f.equal("purged ids", purged, []int64{made.ID})
	})
}

func TestAClickLimitIsExactUnderParallelVisits(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		id := f.create(link.Request{Fields: link.Fields{URL: new("e.com"), MaxClicks: new(int64(5))}}).Link.ID
		granted := make(chan bool, 40)
		var wg sync.WaitGroup
		for range cap(granted) {
			wg.Go(func() {
				if ok, err := s.UseClick(t.Context(), id); ok && err == nil {
					granted <- true
				}
			})
		}
		wg.Wait()
		f.equal("visits let through", len(granted), 5)
	})
}

func TestTheHorizonNeverMovesBack(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f := newLinkFixture(t, s, shortcode.Scrambled)
		cut := time.Date(2026, 2, 19, 0, 0, 0, 0, time.UTC)
		for _, step := range []struct {
			days int
			want time.Time
		}{{0, time.Time{}}, {10, cut}, {30, cut}, {0, cut}} {
			f.ok(s.SetRetentionDays(t.Context(), step.days))
			got, err := s.Horizon(t.Context(), f.now)
			f.ok(err)
			f.equal(fmt.Sprint("the horizon at ", step.days), got.Start, step.want)
		}
	})
}
