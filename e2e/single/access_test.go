package single

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// guarded is a workspace with one of everything. All that outsiders may not learn has "private" in it.
type guarded struct {
	*harness.Process
	owner harness.Client
	ids   map[string]string
}

func newGuarded(t *testing.T) guarded {
	// Should the guard of the GeoIP download ever fail, the download stays on this machine.
	mirror := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(mirror.Close)
	p := harness.Serve(t, "--geoip-mirror="+mirror.URL, "--outbound-allow=127.0.0.1")
	g := guarded{Process: p, owner: p.SetUp(t), ids: map[string]string{"now": time.Now().UTC().Format(time.RFC3339), "receiver": mirror.URL}}
	for _, thing := range []struct {
		name, path string
		fields     harness.Object
	}{
		{"domain", "/domains", harness.Object{"host": "private.example"}},
		{"link", "/links", harness.Object{
			"url": "https://example.com/private", "slug": "private", "title": "private", "tags": []string{"private"}, "pass_click_id": true,
			"variants": []harness.Object{{"url": "https://example.com/private-a", "weight": 1}, {"url": "https://example.com/private-b", "weight": 1}},
		}},
		{"deleted", "/links", harness.Object{"url": "https://example.com/private-deleted"}},
		{"shared", "/links", harness.Object{"url": "https://example.com/private-shared", "slug": "shared", "tags": []string{"campaign", "private"}}},
		{"integration", "/integrations", harness.Object{"kind": "stripe"}},
		{"webhook", "/webhooks", harness.Object{"url": mirror.URL + "/private", "name": "private", "events": []string{"report"}}},
		{"view", "/views", harness.Object{"name": "private"}},
		{"note", "/notes", harness.Object{"date": "2025-03-30", "text": "private"}},
		{"key", "/keys", harness.Object{"name": "private"}},
		{"invitation", "/invitations", harness.Object{"role": "owner", "note": "private"}},
		{"report", "/reports", harness.Object{"tag": "private", "name": "private"}},
	} {
		g.ids[thing.name] = harness.Decode[struct{ ID string }](t, g.owner.Call(t, "POST", thing.path, thing.fields), 201).ID
	}
	g.owner.Call(t, "DELETE", "/links/"+g.ids["deleted"], nil).Expect(t, 204)
	g.owner.Call(t, "POST", "/admin/blocked-hosts", harness.Object{"host": "blocked.example"}).Expect(t, 200)

	p.Visit(t, "/shared", "Referer", "https://news.example/").Expect(t, 302)
	landing, err := url.Parse(p.Visit(t, "/private", "Referer", "https://private.example/").Header.Get("Location"))
	harness.Must(t, err)
	g.ids["click"] = landing.Query().Get("hop_id")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})
	g.ids["mark"] = harness.Decode[struct{ ID string }](t, g.owner.Call(t, "POST", "/marks?referrer=private.example", harness.Object{"as": "human"}), 201).ID
	return g
}

func (g guarded) expand(text string) string {
	return os.Expand(text, func(name string) string { return g.ids[name] })
}

// state is all that a request could have changed in the workspace, without what changes by itself.
func (g guarded) state(t *testing.T) map[string]string {
	moving := regexp.MustCompile(`"(last_used_at|as_of|from|to)":("[^"]*"|null)|"clicks":\d+,"opening`)
	state := map[string]string{}
	for _, path := range []string{
		"/links", "/links?status=deleted", "/links/$link/history", "/domains", "/stats/summary", "/workspace", "/members",
		"/invitations", "/keys", "/integrations", "/webhooks", "/reports", "/marks", "/views", "/notes", "/admin/users", "/admin/retention", "/admin/blocked-hosts",
	} {
		state[path] = moving.ReplaceAllString(string(g.owner.Call(t, "GET", g.expand(path), nil).Expect(t, 200).Body), "")
	}
	return state
}

// conversionsKey is the table's column for a key that may only report conversions. It is a rule, so that a new route is
// held to it: the key is refused wherever credentials count.
func (row accessRow) conversionsKey() int {
	switch {
	case row.request == "POST /conversions":
		return allowed
	case row.stranger == http.StatusUnauthorized && row.request != "POST /session":
		return http.StatusForbidden
	}
	return row.stranger
}

func conversionsKey(t *testing.T, owner harness.Client) harness.Client {
	till := owner.Anonymous()
	till.Key = harness.Decode[struct{ Key string }](t, owner.Call(t, "POST", "/keys", harness.Object{"name": "Till", "conversions_only": true}), 201).Key
	return till
}

// check makes a row's request as one caller. Unless they belong to the workspace, the answer may tell them nothing new about it.
func (g guarded) check(t *testing.T, row accessRow, who string, c harness.Client, member bool, want int) {
	t.Helper()
	method, path, _ := strings.Cut(g.expand(row.request), " ")
	var body io.Reader
	if row.body != "" {
		body = strings.NewReader(g.expand(row.body))
	}
	if strings.HasPrefix(row.body, "{") {
		c = c.With("Content-Type", "application/json")
	}
	reply := c.Call(t, method, path, body)
	if reply.Status != want {
		t.Errorf("%s as %s: status %d, want %d: %.200s", row.request, who, reply.Status, want, reply.Body)
	}
	if !member && !strings.Contains(row.request+row.body, "private") && strings.Contains(string(reply.Body), "private") {
		t.Errorf("%s tells %s too much: %.500s", row.request, who, reply.Body)
	}
}

func TestEveryRouteAdmitsOnlyWhomItShould(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	viewer, editor, outsider := g.Invite(t, "viewer"), g.Invite(t, "editor"), g.NewWorkspace(t, "Agency")
	key, report := g.NewKey(t, true), g.Share(t, harness.Object{"tag": "campaign"})
	g.ids["member"] = harness.Get[signedInUser](t, editor, "/me").User.ID
	outsiderKey, till := outsider.NewKey(t, false), conversionsKey(t, g.owner)

	call := func(row accessRow) {
		g.check(t, row, "a stranger", g.Anonymous(), false, row.stranger)
		g.check(t, row, "a viewer", viewer, true, row.viewer)
		g.check(t, row, "a read-only key", key, true, row.readOnlyKey)
		g.check(t, row, "a shared report", report, false, row.report)
		g.check(t, row, "an outsider", outsider, false, row.outsider)
		if want := row.conversionsKey(); want != allowed {
			g.check(t, row, "a key for conversions", till, false, want)
		}
		if row.editor != allowed {
			g.check(t, row, "an editor", editor, true, row.editor)
		}
	}
	before := g.state(t)
	for _, row := range accessTable {
		call(row)
		// Asking for the workspace by its id gets an outsider nowhere, on any route that works in a workspace.
		if row.stranger == 401 && !regexp.MustCompile(` /(me|me/.*|invitation/join|session)$`).MatchString(row.request) {
			g.check(t, row, "an outsider who names the workspace", outsider.With("X-Workspace", "1"), false, 403)
			g.check(t, row, "an outsider's key that names the workspace", outsiderKey.With("X-Workspace", "1"), false, 403)
		}
	}
	harness.Equal(t, "the workspace after all those requests", g.state(t), before)
	for _, row := range ownAccountTable {
		call(row)
	}
	for _, route := range routesWithoutRow(t, g.Client) {
		t.Errorf("%s has no row in the access table", route)
	}
}

func routesWithoutRow(t *testing.T, c harness.Client) (missing []string) {
	reply, err := c.Do(t.Context(), "GET", c.AdminURL+"/api/openapi.json", nil)
	harness.Must(t, err)
	document := harness.Decode[struct{ Paths map[string]harness.Object }](t, reply, 200)
	harness.Equal(t, "the document has routes", len(document.Paths) > 0, true)
	rows := slices.Concat(accessTable, ownAccountTable)
	for path, methods := range document.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + strings.TrimPrefix(path, "/api/v1")
			// A parameter's value has a character that no route's name has, so /links/batch cannot stand for /links/{id}.
			pattern := regexp.MustCompile("^" + regexp.MustCompile(`\{\w+\}`).ReplaceAllLiteralString(route, `[^/?]*[$.\d][^/?]*`) + `(\?|$)`)
			if !slices.ContainsFunc(rows, func(row accessRow) bool { return pattern.MatchString(row.request) }) {
				missing = append(missing, route)
			}
		}
	}
	return missing
}

func TestTheAPIsOfOtherShortenersKeepToTheSameRights(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	readOnly, outsider := g.NewKey(t, true).Key, g.NewWorkspace(t, "Agency").NewKey(t, false).Key
	till := conversionsKey(t, g.owner).Key
	bitlink := strings.TrimPrefix(g.LinksURL, "http://") + "/private"
	for _, row := range []struct {
		method, path, body string
		readOnly, outsider int
	}{
		{"GET", "/yourls-api.php?format=json&action=shorturl&url=https://example.com/new&signature=KEY", "", 403, 200},
		{"GET", "/yourls-api.php?format=json&action=expand&shorturl=private&signature=KEY", "", 200, 404},
		{"GET", "/yourls-api.php?format=json&action=url-stats&shorturl=private&signature=KEY", "", 200, 404},
		{"GET", "/yourls-api.php?format=json&action=db-stats&signature=KEY", "", 200, 200},
		{"GET", "/yourls-api.php?format=json&action=version&signature=KEY", "", 200, 200},
		{"GET", "/v4/user", "", 200, 200},
		{"GET", "/v4/groups", "", 200, 200},
		{"POST", "/v4/shorten", `{"long_url":"https://example.com/newer"}`, 403, 201},
		{"POST", "/v4/expand", `{"bitlink_id":"` + bitlink + `"}`, 200, 404},
		{"GET", "/v4/bitlinks/" + bitlink + "/clicks/summary", "", 200, 404},
	} {
		// Without a key even the owner's cookie is refused, since any site can make a browser send these.
		for key, want := range map[string]int{"": 403, till: 403, readOnly: row.readOnly, outsider: row.outsider} {
			reply, err := g.Do(t.Context(), row.method, g.AdminURL+strings.Replace(row.path, "KEY", key, 1), strings.NewReader(row.body),
				"Authorization", "Bearer "+key, "Content-Type", "application/json", "Cookie", g.owner.Headers[1])
			harness.Must(t, err)
			if reply.Status != want {
				t.Errorf("%s with key %q: status %d, want %d: %.200s", row.path, key, reply.Status, want, reply.Body)
			}
		}
	}
}

func TestNoParameterWidensASharedReport(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	for _, scope := range []harness.Object{{"tag": "campaign"}, {"link_id": g.ids["shared"]}} {
		reader := g.Share(t, scope)
		for query, want := range map[string]int64{
			"": 1, "link=$shared": 1, "link.not=$shared": 0, "referrer=private.example": 0, "referrer.not=news.example": 0,
			"traffic=all": 1, "workspace=2": 1, "from=2020-01-01": 1,
		} {
			reply := reader.Call(t, "GET", "/stats/summary?"+g.expand(query), nil)
			harness.Equal(t, "clicks with "+query, harness.Decode[harness.Summary](t, reply, 200).Clicks, want)
		}
		for query, want := range map[string]int{
			"link=": 404, "link=$link": 404, "link=$shared&link=$link": 404, "tag=private": 403, "tag.not=campaign": 403, "destination=https://example.com/private": 403,
			"versus=link%3D$link": 404, "versus=tag%3Dprivate": 403,
		} {
			harness.Equal(t, "status with "+query, reader.Call(t, "GET", "/stats/summary?"+g.expand(query), nil).Status, want)
		}
		// The owner sees what the readers see.
		both := g.owner.With(reader.Headers...)
		harness.Equal(t, "clicks with a session too", harness.Get[harness.Summary](t, both, "/stats/summary").Clicks, 1)

		newest := harness.Get[harness.List[struct{ ID string }]](t, g.owner, "/reports").Items[0]
		g.owner.Call(t, "DELETE", "/reports/"+newest.ID, nil).Expect(t, 204)
		reader.Call(t, "GET", "/stats/summary", nil).Expect(t, 401)
		both.Call(t, "GET", "/report", nil).Expect(t, 401)
	}
}

func TestAPurgedLinksReportShowsNoOtherLink(t *testing.T) {
	t.Parallel()
	g := newGuarded(t)
	byLink, byTag := g.Share(t, harness.Object{"link_id": g.ids["shared"]}), g.Share(t, harness.Object{"tag": "campaign"})
	type opened struct {
		Link *struct {
			ShortURL string `json:"short_url"`
		}
	}
	harness.Equal(t, "the report's link", harness.Get[opened](t, byLink, "/report").Link.ShortURL, g.LinksURL+"/shared")
	g.owner.Call(t, "DELETE", g.expand("/links/$shared?purge=true"), nil).Expect(t, 204)
	harness.Equal(t, "the report afterwards", harness.Get[opened](t, byLink, "/report"), opened{})
	harness.Equal(t, "the tag's clicks", harness.Get[harness.Summary](t, byTag, "/stats/summary").Clicks, 0)
	harness.Equal(t, "the link's clicks", harness.Get[harness.Summary](t, byLink, "/stats/summary").Clicks, 0)
}

func TestWorkspacesThatShortenOneURLEachHaveTheirOwnLink(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	agency, fields := p.NewWorkspace(t, "Agency"), harness.Object{"url": "https://example.com/"}
	ours, theirs := p.Create(t, fields), agency.Create(t, fields)
	p.Visit(t, "/"+ours.Slug).Expect(t, 302)
	p.Visit(t, "/"+theirs.Slug).Expect(t, 302)
	p.Visit(t, "/"+theirs.Slug, "User-Agent", "curl/8.5.0").Expect(t, 302)
	agency.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1, Bots: 1})
	p.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})

	type counts struct{ Members, Links, Clicks int }
	usage := harness.Get[struct{ Workspaces []counts }](t, p.Client, "/admin/usage")
	harness.Equal(t, "the admin's counts", usage.Workspaces, []counts{{0, 1, 1}, {1, 1, 2}})
}
