package appsuite

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) aliases(t *testing.T) {
	l := s.Create(t, object{"slug": "Poster", "url": docs})
	s.await(t, "/Poster", "302 "+docs)
	rename := object{"slug": "spring", "keep_slug": true, "url": docs + "/1"}
	s.edit(t, l, rename)
	harness.Equal(t, "aliases after a repeated rename", s.edit(t, l, rename).Aliases, []string{"Poster"})
	for _, path := range []string{"/Poster", "/spring", "/POSTER)."} {
		s.await(t, path, "302 "+docs+"/1")
	}
	s.edit(t, l, object{"url": docs + "/2"})
	s.await(t, "/Poster", "302 "+docs+"/2")
	s.Answers(t, "/Poster", "302 "+docs+"/2")
	s.awaitClicks(t, "link", "Poster", map[string]int64{l.ID: 1})
	harness.Equal(t, "the search", harness.Get[harness.List[harness.Link]](t, s.Client, "/links?search=poster").Items[0].ID, l.ID)
	harness.Equal(t, "moderation finds it", bytes.Contains(s.admin.Call(t, http.MethodGet, "/admin/links?short_url=Poster", nil).Body, []byte(`"spring"`)), true)

	second := s.Create(t, object{"slug": "autumn", "url": docs})
	s.refused(t, http.MethodPost, "/links", object{"slug": "Poster", "url": docs}, http.StatusConflict, "slug")
	s.refused(t, http.MethodPost, "/links", object{"aliases": []string{"spring"}, "url": docs}, http.StatusConflict, "aliases")
	s.refused(t, http.MethodPatch, "/links/"+second.ID, object{"slug": "Poster"}, http.StatusConflict, "slug")
	for alias, status := range map[string]int{"Poster": 409, "spring": 409, "a b": 422, ".open": 422, "ab": 422} {
		s.refused(t, http.MethodPatch, "/links/"+second.ID, object{"aliases": []string{alias}}, status, "aliases")
	}
	copied := harness.Decode[Kept](t, s.Call(t, http.MethodPost, "/links/"+l.ID+"/duplicate", object{}), http.StatusCreated)
	harness.Equal(t, "a copy's aliases", copied.Aliases, []string{})

	stale := object{"add_aliases": []string{"flyer", "café"}}
	s.edit(t, l, stale)
	harness.Equal(t, "aliases that a stale page adds twice", s.edit(t, l, stale).Aliases, []string{"Poster", "flyer", "café"})
	harness.Equal(t, "and removes", s.edit(t, l, object{"remove_aliases": []string{"flyer", "cafe\u0301", "never"}}).Aliases, []string{"Poster"})

	harness.Equal(t, "renamed back", s.edit(t, l, object{"slug": "Poster", "keep_slug": true}).Aliases, []string{"spring"})
	harness.Equal(t, "renamed as before", s.edit(t, l, object{"slug": "summer"}).Aliases, []string{"spring"})
	s.await(t, "/Poster", "404")
	s.await(t, "/spring", "302 "+docs+"/2")

	s.admin.Call(t, http.MethodPatch, "/admin/links/"+l.ID, object{"taken_down": true}).Expect(t, http.StatusOK)
	s.await(t, "/spring", "404")
	s.Call(t, http.MethodPatch, "/links/"+l.ID, object{"aliases": nil}).Expect(t, http.StatusConflict)
	s.admin.Call(t, http.MethodPatch, "/admin/links/"+l.ID, object{"taken_down": false}).Expect(t, http.StatusOK)
	s.await(t, "/spring", "302 "+docs+"/2")
	s.Call(t, http.MethodDelete, "/links/"+l.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
	s.await(t, "/spring", "404")
	s.edit(t, second, object{"aliases": []string{"spring"}})
	s.await(t, "/spring", "302 "+docs)
}

func (s site) racingAliases(t *testing.T) {
	first, second := s.Create(t, object{"url": docs + "/first"}), s.Create(t, object{"url": docs + "/second"})
	for round := range 10 {
		name := fmt.Sprint("raced", round)
		racers := []struct {
			method, path string
			body         object
		}{
			{http.MethodPatch, "/links/" + first.ID, object{"aliases": []string{name}}},
			{http.MethodPatch, "/links/" + second.ID, object{"slug": name, "keep_slug": true}},
			{http.MethodPost, "/links", object{"url": docs, "slug": name}},
			{http.MethodPost, "/links", object{"url": docs, "aliases": []string{name}}},
		}
		statuses := make([]int, len(racers))
		var wg sync.WaitGroup
		for i, racer := range racers {
			wg.Go(func() {
				reply, _ := s.Send(t.Context(), racer.method, racer.path, racer.body) // A failure leaves the status 0.
				statuses[i] = reply.Status
			})
		}
		wg.Wait()
		if slices.Sort(statuses); statuses[0]/100 != 2 || !slices.Equal(statuses[1:], []int{409, 409, 409}) {
			t.Fatalf("the racers for %s got %v", name, statuses)
		}
	}
}

func (s site) hiddenAlias(t *testing.T) {
	member := s.Invite(t, "editor")
	s.Create(t, object{"url": docs, "aliases": []string{"Merger"}, "folder_id": s.NewFolder(t, object{"name": "Board", "limited": true})})
	member.Call(t, http.MethodGet, "/stats/summary?link=Merger", nil).Expect(t, http.StatusNotFound)
	harness.Equal(t, "links found", len(harness.Get[harness.List[object]](t, member, "/links?search=merger").Items), 0)
	similar := harness.Decode[object](t, member.Call(t, http.MethodPost, "/links", object{"url": docs, "slug": "merger"}), http.StatusCreated)
	harness.Equal(t, "a similar slug", similar["similar_slug"], nil)
}

func (s site) paths(t *testing.T) {
	l := s.Create(t, object{"slug": "guide", "aliases": []string{"手册"}, "url": docs + "?v=2", "forward_path": true})
	s.Create(t, object{"slug": "guide/faq", "url": "https://example.com/faq"})
	s.Create(t, object{"slug": "guide/api", "url": "https://example.com/api/", "forward_path": true})
	s.Create(t, object{"slug": "q&a=1", "url": "https://example.com/qa"})
	s.Create(t, object{"slug": "ended", "url": docs, "forward_path": true, "expires_at": "2020-01-01T00:00:00Z", "expired_url": docs + "/late"})
	for path, want := range map[string]string{
		"/guide/intro?a=1":                   "302 " + docs + "/intro?v=2&a=1",
		"/%E6%89%8B%E5%86%8C/a%2Fb/c/d/e/f/": "302 " + docs + "/a%2Fb/c/d/e/f/?v=2",
		"/guide/faq":                         "302 https://example.com/faq",
		"/guide/faq/more":                    "302 " + docs + "/faq/more?v=2",
		"/guide/api/links":                   "302 https://example.com/api/links",
		"/guide&utm_source=mail":             "302 " + docs + "?v=2&utm_source=mail",
		"/guide/intro&amp;utm_source=mail?b": "302 " + docs + "/intro?v=2&utm_source=mail&b",
		"/q&a=1":                             "302 https://example.com/qa",
		"/q&a=1/more":                        "404",
		"/ended/intro":                       "302 " + docs + "/late",
		"/guide/../admin":                    "404",
		"/guide/a/%2e%2e/%2E%2E/admin":       "404",
		"/guide/%252e%252e%252fadmin":        "404",
		"/guide//example.org":                "404",
		"/guide/%5Cexample.org":              "404",
	} {
		s.Answers(t, path, want)
	}
	s.other.Answers(t, "/guide/intro", "302 "+docs+"/intro?v=2")
	s.Create(t, object{"slug": "repo", "url": docs, "forward_path": true, "preview": object{"title": "Code"}})
	s.Create(t, object{"slug": "repo/~", "url": docs + "/home", "forward_path": true})
	for path, want := range map[string]string{"/repo/-/issues": "/-/issues", "/repo/_/@/a": "/_/@/a", "/repo/~/a": "/home/a", "/repo/c++": "/c++"} {
		s.Answers(t, path, "302 "+docs+want)
	}
	card := s.Visit(t, "/repo/intro&a=1", "User-Agent", "Twitterbot/1.0")
	harness.Equal(t, "a card's link", linksOf(t, card), []string{docs + "/intro?a=1"})
	harness.Equal(t, "a card's own address", bytes.Contains(card.Body, []byte(`/repo/intro?a=1"`)), true)
	harness.Equal(t, "a plus after a link below another", linksOf(t, s.Visit(t, "/guide/faq+")), []string{"/guide/faq"})
	s.awaitClicks(t, "utm_source", l.ID, map[string]int64{"mail": 2, "": 4})
	s.admin.Call(t, http.MethodGet, "/admin/links?short_url=guide/a/b", nil).Expect(t, http.StatusOK)
	s.refused(t, http.MethodPatch, "/links/"+l.ID, object{"slug": "a/b/c/d/e"}, http.StatusUnprocessableEntity, "forward_path")
	s.edit(t, l, object{"forward_path": false})
	s.await(t, "/guide/intro", "404")
}

func (s site) inheritance(t *testing.T) {
	l := s.Create(t, object{
		"slug": "bio", "url": docs + "?ref=1&utm_source=instagram&utm_campaign=a%20b",
		"rules":    []object{{"url": docs + "/ios?utm_campaign=own#top", "os": []string{"iOS"}}},
		"variants": []object{{"url": docs + "/a", "weight": 1}, {"url": docs + "/b", "weight": 0}},
	})
	s.await(t, "/bio", "302 "+docs+"/a")
	s.edit(t, l, object{"inherit_utm": true})
	s.await(t, "/bio", "302 "+docs+"/a?utm_source=instagram&utm_campaign=a%20b")
	s.Answers(t, "/bio", "302 "+docs+"/ios?utm_campaign=own&utm_source=instagram#top", "User-Agent", iPhone)
	s.Answers(t, "/bio?utm_source=mail", "302 "+docs+"/a?utm_campaign=a%20b&utm_source=mail")
	s.awaitClicks(t, "utm_source", l.ID, map[string]int64{"instagram": 1, "mail": 1})
}

// Whole is a link with every field of this suite.
func Whole(slug string) harness.Object {
	return object{
		"slug": slug, "url": docs, "aliases": []string{slug + ",旧", "=" + slug}, "forward_path": true, "inherit_utm": true, "open_app": shop,
		"rules": []object{{"url": docs + "/in-app", "apps": []string{"any"}}},
	}
}

func (s site) roundTrip(t *testing.T) {
	for _, format := range []string{"csv", "xlsx", "ndjson"} {
		l := s.Create(t, Whole("kept-"+format))
		want := harness.Get[Kept](t, s.Client, "/links/"+l.ID)
		harness.Equal(t, "the fields", []any{len(want.Aliases), want.ForwardPath, want.InheritUTM, len(want.OpenApp), want.Rules[0]["apps"]}, []any{2, true, true, 2, []any{"any"}})
		file := s.Call(t, http.MethodGet, "/exports/links?format="+format, nil).Expect(t, http.StatusOK).Body
		s.Call(t, http.MethodDelete, "/links/"+l.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
		s.Call(t, http.MethodPost, "/imports/links", bytes.NewReader(file)).Expect(t, http.StatusOK)
		harness.Equal(t, "the link from "+format, harness.Get[harness.List[Kept]](t, s.Client, "/links?search=kept-"+format).Items, []Kept{want})
	}
	s.Call(t, http.MethodPost, "/imports/links", strings.NewReader("URL,Slug,Aliases,Forward path\n"+docs+",typed,\"typed1, typed2\",TRUE\n")).Expect(t, http.StatusOK)
	s.await(t, "/typed2/intro", "302 "+docs+"/intro")
}
