package single

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// leadsTo waits until a visit is answered with a status and a Location.
func leadsTo(t *testing.T, c harness.Client, path string, status int, location string, headers ...string) {
	t.Helper()
	harness.Eventually(t, 20*time.Second, "the answer to "+path, fmt.Sprint(status, " ", location), func() string {
		reply := c.Visit(t, path, append([]string{"User-Agent", "curl/8"}, headers...)...)
		return fmt.Sprint(reply.Status, " ", reply.Header.Get("Location"))
	})
}

func refusal(t *testing.T, r harness.Reply, status int, code, cause string) {
	t.Helper()
	problem := harness.Decode[harness.Problem](t, r, status)
	if problem.Code != code || !strings.Contains(problem.Detail, cause) || r.Header.Get("Content-Type") != "application/problem+json" {
		t.Errorf("got %s as %s, want the code %s and %q", r.Body, r.Header.Get("Content-Type"), code, cause)
	}
}

func listedSlugs(t *testing.T, c harness.Client, query string) []string {
	t.Helper()
	var slugs []string
	for _, l := range harness.Get[harness.List[harness.Link]](t, c, "/links?"+query).Items {
		slugs = append(slugs, l.Slug)
	}
	return slugs
}

func TestLinksThroughTheAPI(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--allowed-schemes", "mailto,exampleapp")
	post := func(t *testing.T, fields harness.Object) harness.Reply { return p.Call(t, "POST", "/links", fields) }

	t.Run("a new link has its defaults", func(t *testing.T) {
		got := harness.Decode[harness.Object](t, post(t, harness.Object{"url": " example.org/sale\n"}), http.StatusCreated)
		slug, _ := got["slug"].(string)
		harness.Equal(t, "length of the code", len(slug), 7)
		for field, want := range (harness.Object{
			"url": "https://example.org/sale", "short_url": p.LinksURL + "/" + slug, "domain": strings.TrimPrefix(p.LinksURL, "http://"),
			"custom": false, "title": "", "tags": []any{}, "rules": []any{}, "expires_at": nil, "max_clicks": nil,
			"forward_query": true, "redirect_status": 302.0, "archived": false, "clicks": 0.0,
		}) {
			harness.Equal(t, field, got[field], want)
		}
	})

	t.Run("the same request gets the same link, unless it must not", func(t *testing.T) {
		first := p.Create(t, harness.Object{"url": "https://example.com/again"})
		again := harness.Decode[harness.Link](t, post(t, harness.Object{"url": first.URL, "reuse": true}), http.StatusOK)
		harness.Equal(t, "the link", again, first)
		p.Create(t, harness.Object{"url": first.URL, "forward_query": true})
		for _, extra := range []harness.Object{{"reuse": false}, {"password": "pw"}, {"max_clicks": 1}, {"expires_at": "2020-01-01T00:00:00Z"}} {
			extra["url"] = first.URL
			if one, another := p.Create(t, extra), p.Create(t, extra); one.ID == another.ID {
				t.Errorf("%v got one link twice", extra)
			}
		}
		p.NewWorkspace(t, "Other").Create(t, harness.Object{"url": first.URL})
	})

	t.Run("a destination survives an edit of the title", func(t *testing.T) {
		for _, destination := range []string{
			"https://example.com/q3%20plan.pdf?off=15%25", "https://example.com/?f[size][]=s&f[size][]=m&t={slot}",
			"https://example.com/" + strings.Repeat("a", 8000), "mailto:sales@example.com", "exampleapp://item/42",
		} {
			l := p.Create(t, harness.Object{"url": destination})
			p.Call(t, "PATCH", "/links/"+l.ID, harness.Object{"title": "New"}).Expect(t, http.StatusOK)
			leadsTo(t, p.Client, "/"+l.Slug, http.StatusFound, destination)
		}
	})

	t.Run("a refusal names its cause", func(t *testing.T) {
		own := p.Create(t, harness.Object{"url": "https://example.com/", "slug": "taken"})
		refusal(t, post(t, harness.Object{"url": "https://example.com/2", "slug": "taken"}), 409, "slug_taken", "taken")
		refusal(t, post(t, harness.Object{"url": own.ShortURL}), 422, "own_link", "our own")
		refusal(t, post(t, harness.Object{"url": "tel:5550100"}), 422, "invalid_url", "--allowed-schemes")
		refusal(t, post(t, harness.Object{"url": "https://e.com/" + strings.Repeat("a", 70_000)}), 422, "invalid_url", "32000")
		refusal(t, post(t, harness.Object{"url": "e.com", "slug": "robots.txt"}), 422, "invalid_slug", "reserved")
		refusal(t, post(t, harness.Object{"url": "e.com", "domain": "nobody.example"}), 422, "invalid_domain", "not registered")
		refusal(t, post(t, harness.Object{"url": "e.com", "redirect_status": 301, "max_clicks": 1}), 422, "invalid_redirect_status", "302")
		refusal(t, post(t, harness.Object{"url": "e.com", "expires_at": "tomorrow"}), 422, "invalid_request", "expires_at")
		refusal(t, post(t, harness.Object{"link": "e.com"}), 422, "invalid_request", "url")
		refusal(t, p.Call(t, "PATCH", "/links/"+own.ID, harness.Object{"url": "javascript:1"}), 422, "invalid_url", "never")
		refusal(t, p.Call(t, "GET", "/links/nothing", nil), 404, "not_found", "link")
		refusal(t, p.Call(t, "GET", "/links?cursor=x", nil), 422, "invalid_cursor", "cursor")
		refusal(t, p.Call(t, "GET", "/no-such-route", nil), 404, "not_found", "/api/docs")
		refusal(t, p.NewKey(t, false).Call(t, "POST", "/links", harness.Object{"url": "e.com", "slug": "ab"}), 422, "invalid_slug", "admins")
		p.Create(t, harness.Object{"url": "e.com", "slug": "ab"})
	})

	t.Run("every accepted slug can be visited, edited and deleted", func(t *testing.T) {
		for _, slug := range []string{"🍋", "春节", "caf\u00e9", "2026/plan.pdf", "c++", "a;b=c&d", "(menu).", "@me", "it's", "[x]"} {
			l := p.Create(t, harness.Object{"url": "https://example.com/a", "slug": slug})
			path := strings.TrimPrefix(l.ShortURL, p.LinksURL)
			leadsTo(t, p.Client, path, http.StatusFound, "https://example.com/a")
			p.Call(t, "PATCH", "/links/"+l.ID, harness.Object{"url": "example.com/b"}).Expect(t, http.StatusOK)
			leadsTo(t, p.Client, path, http.StatusFound, "https://example.com/b")
			p.Call(t, "DELETE", "/links/"+l.ID, nil).Expect(t, http.StatusNoContent)
			leadsTo(t, p.Client, path, http.StatusNotFound, "")
		}
	})

	t.Run("parallel creates of one slug or one URL make one link", func(t *testing.T) {
		for loser, fields := range map[int]func(int) harness.Object{
			http.StatusConflict: func(i int) harness.Object { return harness.Object{"url": fmt.Sprint("e.com/", i), "slug": "race"} },
			http.StatusOK:       func(int) harness.Object { return harness.Object{"url": "e.com/race"} },
		} {
			statuses := make([]int, 30)
			var wg sync.WaitGroup
			for i := range statuses {
				wg.Go(func() {
					reply, _ := p.Send(t.Context(), "POST", "/links", fields(i))
					statuses[i] = reply.Status
				})
			}
			wg.Wait()
			harness.Equal(t, "all but the losers", slices.DeleteFunc(statuses, func(s int) bool { return s == loser }), []int{http.StatusCreated})
		}
	})

	t.Run("a batch has a result for each link", func(t *testing.T) {
		type result struct{ Status int }
		links := []harness.Object{{"url": "e.com/b1", "slug": "batch"}, {"url": "nope"}, {"url": "e.com/b1", "slug": "batch"}, {"url": "e.com/b2", "slug": "batch"}}
		links = append(links, harness.Object{"title": "No URL"}, nil, harness.Object{"url": "e.com/b3", "expires_at": "soon"}, harness.Object{"url": "e.com/b4"})
		got := harness.Decode[harness.List[result]](t, p.Call(t, "POST", "/links/batch", harness.Object{"links": links}), http.StatusOK)
		harness.Equal(t, "results", got.Items, []result{{201}, {422}, {200}, {409}, {422}, {422}, {422}, {201}})
		refusal(t, p.Call(t, "POST", "/links/batch", harness.Object{"links": slices.Repeat(links[:1], 1001)}), 422, "invalid_links", "1000")
	})

	t.Run("a deleted link keeps its slug and clicks until it is purged", func(t *testing.T) {
		l := p.Create(t, harness.Object{"url": "https://example.com/kept", "slug": "kept"})
		p.Visit(t, "/kept", "Referer", "https://kept.example/")
		p.AwaitSummary(t, "referrer=kept.example", harness.Summary{Clicks: 1, Visitors: 1})
		p.Call(t, "DELETE", "/links/"+l.ID, nil).Expect(t, http.StatusNoContent)
		harness.Equal(t, "the bin", listedSlugs(t, p.Client, "status=deleted&search=kept"), []string{"kept"})
		harness.Equal(t, "active links", listedSlugs(t, p.Client, "search=kept"), nil)
		refusal(t, post(t, harness.Object{"url": l.URL, "slug": "kept"}), 409, "slug_taken", "purged")

		p.Call(t, "POST", "/links/"+l.ID+"/restore", nil).Expect(t, http.StatusOK)
		harness.Eventually(t, time.Minute, "clicks", 1, func() int64 { return harness.Get[harness.Link](t, p.Client, "/links/"+l.ID).Clicks })
		p.Call(t, "DELETE", "/links/"+l.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
		p.AwaitSummary(t, "referrer=kept.example", harness.Summary{})
		p.Create(t, harness.Object{"url": l.URL, "slug": "kept"})
	})

	t.Run("a bulk change is all or nothing, and the history says who made it", func(t *testing.T) {
		one := p.Create(t, harness.Object{"url": "e.com/1", "slug": "bulk1", "password": "secret word"})
		two := p.Create(t, harness.Object{"url": "e.com/2", "slug": "bulk2"})
		tag := harness.Object{"ids": []string{one.ID, two.ID, "99999"}, "action": "tag", "tags": []string{"a, b"}}
		p.Call(t, "POST", "/links/bulk", tag).Expect(t, http.StatusNotFound)
		tagged := "tag=" + url.QueryEscape("a, b")
		harness.Equal(t, "tagged links", listedSlugs(t, p.Client, tagged), nil)
		tag["ids"] = []string{one.ID, two.ID}
		p.Call(t, "POST", "/links/bulk", tag).Expect(t, http.StatusNoContent)
		harness.Equal(t, "tagged links", listedSlugs(t, p.Client, tagged), []string{"bulk2", "bulk1"})

		p.Call(t, "PATCH", "/links/"+one.ID, harness.Object{"url": "e.com/3", "password": nil}).Expect(t, http.StatusOK)
		type edit struct{ Field, From, To string }
		history := harness.Get[harness.List[struct {
			Actor, Action string
			Edits         []edit
		}]](t, p.Client, "/links/"+one.ID+"/history").Items
		harness.Equal(t, "entries", []any{len(history), history[2].Action, history[0].Actor != ""}, []any{3, "created", true})
		harness.Equal(t, "edits", history[0].Edits, []edit{{"url", "https://e.com/1", "https://e.com/3"}, {"password", "set", ""}})
	})
}

func TestCodeSettingsAndTheDefaultLifetimeApply(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--code-strategy", "hashids", "--code-salt", "this is my salt",
		"--code-alphabet", "abcdefghijklmnopqrstuvwxyz1234567890", "--default-ttl", "48h")
	first := p.Create(t, harness.Object{"url": "e.com/1"})
	p.Create(t, harness.Object{"url": "e.com/2", "slug": "uses-no-number"})
	second := p.Create(t, harness.Object{"url": "e.com/3", "expires_at": nil})
	harness.Equal(t, "codes", []string{first.Slug, second.Slug}, []string{"3joed16", "8lop31w"})
	harness.Equal(t, "expiries", []*time.Time{first.ExpiresAt, second.ExpiresAt}, []*time.Time{new(first.CreatedAt.Add(48 * time.Hour)), nil})
	p.Call(t, "POST", "/links", harness.Object{"url": "e.com/1"}).Expect(t, http.StatusOK)
}
