package harness

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Install is one of everything that a backup must carry, and the means to check that it is still there.
type Install struct {
	// readers hold a session, a read-only key, a shared report and another workspace's session.
	readers []Client
	// clickID was handed to a destination before the backup.
	clickID string
	// until is where the compared statistics end, so that later visits do not count.
	until time.Time
	want  map[string]string
}

// FillInstall gives a running server users, keys, a domain, links of each kind, clicks and a conversion.
func FillInstall(t testing.TB, p *Process) *Install {
	t.Helper()
	owner, agency := p.SetUp(t), p.NewWorkspace(t, "Agency")
	p.Call(t, http.MethodPost, "/domains", Object{"host": "go.example.org"}).Expect(t, http.StatusCreated)
	sale := p.Create(t, Object{"slug": "春节", "url": "https://example.com/?utm_source=a", "title": "Two\nlines\t\\N", "tags": []string{"kept"}, "pass_click_id": true})
	p.Create(t, Object{"slug": "Kq7", "url": "https://example.com/upper", "domain": "go.example.org", "tags": []string{"kept"}})
	p.Create(t, Object{"slug": "once", "url": "https://example.com/once", "max_clicks": 1, "tags": []string{"kept"}})
	p.Create(t, Object{"slug": "locked", "url": "https://example.com/locked", "password": Password, "tags": []string{"kept"}})
	p.Call(t, http.MethodDelete, "/links/"+p.Create(t, Object{"slug": "binned", "url": "https://example.com/bin"}).ID, nil)
	p.Call(t, http.MethodPatch, "/links/"+sale.ID, Object{"archived": false, "url": "https://example.com/?utm_source=b"}).Expect(t, http.StatusOK)
	p.Call(t, http.MethodPost, "/views", Object{"name": "春节", "range": "7d", "filters": Object{"link": []string{sale.ID}}}).Expect(t, http.StatusCreated)
	p.Call(t, http.MethodPost, "/notes", Object{"date": "2025-01-29", "text": "春节 🧧", "link_id": sale.ID}).Expect(t, http.StatusCreated)
	folder := p.NewFolder(t, Object{"name": "董事会", "limited": true, "members": []string{"key-1"}})
	p.Create(t, Object{"slug": "filed", "url": "https://example.com/filed", "tags": []string{"kept"}, "folder_id": folder, "external_id": "客户-007", "metadata": Object{"plan": "pro\n"}})
	p.Call(t, http.MethodPost, "/utm-templates", Object{"name": "春节", "utm_campaign": "🧧"}).Expect(t, http.StatusCreated)
	logo := p.Upload(t, Drawing(t, 64, 64))
	p.Call(t, http.MethodPut, "/brand", Object{"logo": logo, "color": "#0a7d55"}).Expect(t, http.StatusOK)
	p.Call(t, http.MethodPut, "/qr-design", Object{"logo": logo, "style": "dots"}).Expect(t, http.StatusOK)
	p.Call(t, http.MethodPatch, "/links/"+sale.ID, Object{"preview": Object{"title": "春节 🧧", "image": logo}}).Expect(t, http.StatusOK)
	agency.Create(t, Object{"slug": "theirs", "url": "https://example.com/theirs"})
	p.Create(t, Object{"slug": "busy", "url": "https://example.com/busy"})

	location, err := url.Parse(p.Visit(t, "/春节", "X-Forwarded-For", London).Header.Get("Location"))
	Must(t, err)
	in := &Install{clickID: location.Query().Get("hop_id"), readers: []Client{owner, p.NewKey(t, true), p.Share(t, Object{"tag": "kept"}), agency}}
	in.convert(t, p.Client).Expect(t, http.StatusCreated)
	p.Visit(t, "/春节", "User-Agent", "curl/8.1")
	p.Visit(t, "/once")
	p.Visit(t, "/theirs")
	p.AwaitSummary(t, "tag=kept", Summary{Clicks: 2, Visitors: 2, Bots: 1})
	agency.AwaitSummary(t, "", Summary{Clicks: 1, Visitors: 1})
	// Links' totals follow the clicks.
	Eventually(t, time.Minute, "totals", [2]int64{2, 1}, func() [2]int64 { return [2]int64{total(t, p.Client, "?tag=kept"), total(t, agency, "")} })
	in.until = time.Now()
	in.want = in.observe(t, p.Client)
	return in
}

func total(t testing.TB, c Client, query string) (clicks int64) {
	for _, l := range Get[List[Link]](t, c, "/links"+query).Items {
		clicks += l.Clicks
	}
	return clicks
}

func (in *Install) convert(t testing.TB, c Client) Reply {
	return c.Call(t, http.MethodPost, "/conversions", Object{"click_id": in.clickID, "name": "sale", "amount": 19.99, "currency": "EUR", "external_id": "1"})
}

// passing matches the parts of answers that change by themselves, or with the server's address.
var passing = regexp.MustCompile(`"(as_of|used_at|last_used_at)":("[^"]*"|null)|127\.0\.0\.1:\d+|short\.test|go\.example\.org(:\d+)?/|hop_id=[\w-]+`)

func (in *Install) observe(t testing.TB, c Client) map[string]string {
	t.Helper()
	seen := map[string]string{}
	span := fmt.Sprintf("from=%s&to=%s", in.until.UTC().AddDate(0, 0, -400).Format(time.RFC3339), in.until.UTC().Format(time.RFC3339Nano))
	for i, reader := range in.readers {
		reader.AdminURL = c.AdminURL
		routes := []string{"/stats/summary?" + span, "/stats/timeseries?interval=month&tz=Asia/Kathmandu&" + span}
		for _, by := range []string{"link", "domain", "city", "utm_source", "bot"} {
			routes = append(routes, "/stats/breakdown?traffic=all&by="+by+"&"+span)
		}
		if i == 0 {
			routes = append(routes, "/stats/breakdown?by=tag&"+span, "/links?tag=kept", "/links?tag=sample", "/domains", "/members", "/keys", "/admin/users", "/views", "/notes")
		}
		// The owner sees the limited folder, and the key does not.
		if i < 2 {
			routes = append(routes, "/folders", "/utm-templates", "/links?tag=kept", "/links?external_id="+url.QueryEscape("客户-007"))
		}
		for _, route := range routes {
			seen[fmt.Sprint(i, route)] = passing.ReplaceAllString(string(reader.Call(t, http.MethodGet, route, nil).Expect(t, http.StatusOK).Body), "")
		}
	}
	owner := in.readers[0]
	owner.AdminURL = c.AdminURL
	brand := Get[struct{ Logo, Color string }](t, owner, "/brand")
	seen["brand"] = fmt.Sprint(brand, Get[Object](t, owner, "/qr-design"), string(c.Visit(t, brand.Logo).Expect(t, http.StatusOK).Body))
	for _, visit := range [][2]string{{"", "春节"}, {"go.example.org", "Kq7"}, {"", "Kq7"}, {"", "once"}, {"", "locked"}, {"", "binned"}, {"", "theirs"}} {
		reply := c.Visit(t, "/"+visit[1], "Host", visit[0], "User-Agent", "curl/8.1")
		seen[fmt.Sprint(visit)] = fmt.Sprint(reply.Status, passing.ReplaceAllString(reply.Header.Get("Location"), ""))
	}
	return seen
}

// Check fails the test unless a server has all that was filled in, and can go on from there.
func (in *Install) Check(t testing.TB, c Client) {
	t.Helper()
	Equal(t, "answers", in.observe(t, c), in.want)
	Equal(t, "a second visit to a link for one", c.Visit(t, "/once").Status, http.StatusGone)
	in.convert(t, c).Expect(t, http.StatusOK)
}

// Traffic is what KeepBusy has had answered.
type Traffic struct {
	Visits atomic.Int64
	mu     sync.Mutex
	links  []Link
}

// Links returns the links that have been made so far.
func (b *Traffic) Links() []Link {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.links
}

// KeepBusy makes links and visits /busy, at most 2,000 times, until stop is called.
func KeepBusy(t testing.TB, c Client) (traffic *Traffic, stop func()) {
	traffic = &Traffic{}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for i := 0; i < 2000 && ctx.Err() == nil; i++ {
			if c.Visit(t, "/busy").Status == http.StatusFound {
				traffic.Visits.Add(1)
			}
			made := c.Create(t, Object{"url": fmt.Sprint("https://example.com/busy/", i), "reuse": false})
			traffic.mu.Lock()
			traffic.links = append(traffic.links, made)
			traffic.mu.Unlock()
			time.Sleep(10 * time.Millisecond)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	Eventually(t, time.Minute, "traffic", true, func() bool { return len(traffic.Links()) > 5 })
	return traffic, stop
}

// BackUpBusy backs up a server through its API while links are made and clicked. The function that it returns checks
// that a restored server has all that was answered before the backup began, and hands out no code twice.
func BackUpBusy(t testing.TB, c Client, archive string) (check func(restored Client)) {
	t.Helper()
	busy := Get[List[Link]](t, c, "/links?search=busy&sort=oldest&limit=1").Items[0].ID
	before := Get[Summary](t, c, "/stats/summary?link="+busy).Clicks
	traffic, stop := KeepBusy(t, c)
	links, least := traffic.Links(), before+traffic.Visits.Load()
	Succeeds(t, "Wrote "+archive, nil, "backup", "--server", c.AdminURL, "--api-key", c.Key, archive)
	stop()
	return func(restored Client) {
		t.Helper()
		if got := Get[Summary](t, restored, "/stats/summary?link="+busy).Clicks; got < least || got > before+traffic.Visits.Load() {
			t.Fatalf("%d clicks are restored, of %d before the backup and %d after it", got, least, before+traffic.Visits.Load())
		}
		next := restored.Create(t, Object{"url": "https://example.com/next", "reuse": false})
		for _, l := range links {
			Equal(t, "slug", Get[Link](t, restored, "/links/"+l.ID).Slug, l.Slug)
			if l.Slug == next.Slug {
				t.Fatalf("the code %s was handed out before", next.Slug)
			}
		}
		Equal(t, "a new link's clicks", Get[Summary](t, restored, "/stats/summary?link="+next.ID), Summary{})
	}
}
