package deadlink_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/deadlink"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// fixture is a checker on a real store, for which every link is due in every round.
type fixture struct {
	t       *testing.T
	store   *sqlstore.Store
	checker *deadlink.Checker
	links   int

	mu    sync.Mutex
	asked []string
}

func newFixture(t *testing.T, every time.Duration, allowed ...string) *fixture {
	f := &fixture{t: t}
	var err error
	f.store, err = sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	f.ok(err)
	t.Cleanup(func() { f.store.Close() })
	f.ok(f.store.ChangeAlertSettings(t.Context(), 1, time.Now(), func(s *alert.Settings) ([]outbox.Event, error) {
		s.CheckDestinations = true
		return nil, nil
	}))
	guard, err := fetch.ParseGuard(allowed)
	f.ok(err)
	f.checker = deadlink.NewChecker(f.store, fetch.New(guard), func(context.Context) (*link.Directory, error) {
		return link.NewDirectory(link.Origin{Host: "go.example"}, nil), nil
	}, every)
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// site answers a path such as /404 with that status.
func (f *fixture) site(during func(*http.Request)) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		f.asked = append(f.asked, r.URL.Path)
		f.mu.Unlock()
		if during != nil {
			during(r)
		}
		status, err := strconv.Atoi(r.URL.Path[1:])
		_, noCookie := r.Cookie("seen")
		switch {
		case r.URL.Path == "/loop", r.URL.Path == "/cookie" && noCookie != nil:
			w.Header().Set("Set-Cookie", "seen=1")
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/410", http.StatusMovedPermanently)
		case err == nil:
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(status)
		}
	}))
	f.t.Cleanup(server.Close)
	return server
}

func (f *fixture) add(url string, change ...func(*link.Link)) int64 {
	f.links++
	now := time.Now()
	l := &link.Link{Workspace: 1, Domain: 1, Slug: "s" + strconv.Itoa(f.links), CreatedAt: now, UpdatedAt: now, Settings: link.Settings{URL: url}}
	for _, c := range change {
		c(l)
	}
	f.ok(f.store.InsertLinks(f.t.Context(), []*link.Link{l}, nil, link.Entry{At: now, Action: link.Created}))
	return l.ID
}

func (f *fixture) rounds(n int) {
	for range n {
		time.Sleep(2 * time.Millisecond)
		f.ok(f.checker.Job().Run(f.t.Context(), time.Now()))
	}
}

func (f *fixture) expect(what string, id int64, cause string) {
	f.t.Helper()
	links, err := f.store.LinksByID(f.t.Context(), []int64{id})
	f.ok(err)
	if l := links[id]; l.Breakage.Cause != cause || l.Broken() != (cause != "") {
		f.t.Errorf("%s: got %+v, want the cause %q", what, l.Breakage, cause)
	}
}

func TestALinkBreaksAtItsThirdFailureAndNeverForTurningAProgramAway(t *testing.T) {
	f := newFixture(t, time.Millisecond, "127.0.0.1")
	site, ids := f.site(nil), map[string]int64{}
	causes := map[string]string{
		"/404": "404", "/500": "500", "/moved": "410", "/loop": "redirects", "/200": "", "/401": "", "/403": "", "/999": "", "/cookie": "",
	}
	for path := range causes {
		ids[path] = f.add(site.URL + path)
	}
	secure := httptest.NewTLSServer(http.NotFoundHandler())
	defer secure.Close()
	ids["unknown certificate"], causes["unknown certificate"] = f.add(secure.URL), "tls"
	f.rounds(2)
	for path, id := range ids {
		f.expect(path+" after two checks", id, "")
	}
	f.rounds(1)
	for path, id := range ids {
		f.expect(path, id, causes[path])
	}
}

func TestAHostThatAnswers429IsNotBrokenAndIsLeftAlone(t *testing.T) {
	f := newFixture(t, time.Hour, "127.0.0.1")
	site := f.site(nil)
	f.add(site.URL + "/404")
	busy := f.add(site.URL+"/429", func(l *link.Link) { l.Clicks = 5 })
	f.rounds(3)
	f.expect("429", busy, "")
	if !slices.Equal(f.asked, []string{"/429"}) {
		t.Errorf("asked for %v", f.asked)
	}

	f = newFixture(t, time.Millisecond, "127.0.0.1")
	busy = f.add(f.site(nil).URL + "/429")
	f.rounds(4)
	f.expect("429 again and again", busy, "")
}

func TestTheBusiestGoFirstWithAGapAndAPageIsFetchedOnceForAllItsLinks(t *testing.T) {
	f := newFixture(t, time.Second, "127.0.0.1")
	var times []time.Time
	site := f.site(func(*http.Request) { times = append(times, time.Now()) })
	for path, clicks := range map[string]int64{"/b": 20, "/c": 10, "/a": 30, "/a#top": 1} {
		f.add(site.URL+path, func(l *link.Link) { l.Clicks, l.Archived = clicks, path == "/b" })
	}
	f.rounds(1)
	if !slices.Equal(f.asked, []string{"/a", "/b", "/c"}) || times[2].Sub(times[0]) < 100*time.Millisecond {
		t.Errorf("asked for %v at %v", f.asked, times)
	}
}

func TestAnAddressThatTheGuardRefusesIsNotBroken(t *testing.T) {
	f := newFixture(t, time.Millisecond)
	id := f.add(f.site(nil).URL + "/404")
	f.rounds(4)
	if f.expect("refused", id, ""); len(f.asked) > 0 {
		t.Errorf("asked for %v", f.asked)
	}
}

func TestWhenNoHostAnswersNoLinkBreaks(t *testing.T) {
	f := newFixture(t, time.Millisecond, "127.0.0.1")
	one, other := f.site(nil), f.site(nil)
	first, second := f.add(one.URL), f.add(other.URL)
	f.rounds(1)
	one.Close()
	other.Close()
	f.rounds(5)
	f.expect("one", first, "")
	f.expect("the other", second, "")

	// An answer from a third shows that the network is up.
	f.add(f.site(nil).URL)
	f.rounds(3)
	f.expect("one, later", first, "connection")
}

func TestAWorkspacesOnlyHostBreaksByRefusingConnections(t *testing.T) {
	f := newFixture(t, time.Millisecond, "127.0.0.1")
	site := f.site(nil)
	id := f.add(site.URL)
	f.rounds(1)
	site.Close()
	f.rounds(3)
	f.expect("closed", id, "connection")
}

func TestSampleLinksAndLimitedPagesAreNeverFetchedEvenIfTheLimitIsSetDuringARound(t *testing.T) {
	f := newFixture(t, time.Second, "127.0.0.1")
	var edited int64
	limit := func(l *link.Link) { l.MaxClicks = 1 }
	site := f.site(func(r *http.Request) {
		if r.URL.Path != "/first" {
			return
		}
		f.add("http://"+r.Host+"/made", limit, func(l *link.Link) { l.Workspace = 2 })
		_, err := f.store.UpdateLinks(r.Context(), []int64{edited}, func(l *link.Link) (link.Entry, error) {
			limit(l)
			return link.Entry{At: time.Now(), Action: link.Edited}, nil
		})
		f.ok(err)
	})
	f.add(site.URL+"/first", func(l *link.Link) { l.Clicks = 9 })
	edited = f.add(site.URL + "/edited")
	f.add(site.URL+"/sample", func(l *link.Link) { l.Sample = true })
	f.add(site.URL+"/ticket", limit, func(l *link.Link) { l.Rules, l.DeletedAt = []link.Rule{{URL: site.URL + "/by-rule"}}, time.Now() })
	for _, path := range []string{"/made", "/by-rule", "/ticket/", "/x/../%74icket?a=1"} {
		f.add(strings.Replace(site.URL, "127.0.0.1", "127.1", 1) + path)
	}
	f.rounds(1)
	if !slices.Equal(f.asked, []string{"/first"}) {
		t.Errorf("asked for %v", f.asked)
	}
}
