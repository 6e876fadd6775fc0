package surface

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const (
	yourls  = "/yourls-api.php?action="
	bitlink = "/v4/bitlinks/short.test/menu"
	window  = "?unit=month&units=2&unit_reference=2024-03-31T00:00:00Z"
)

// probes ask the routes that the OpenAPI document lacks. Each is a method, a path and perhaps a body. The answers are
// listed with their values, which show that the parameters were heeded.
var probes = []string{
	"GET " + yourls + "db-stats&format=json",
	"GET " + yourls + "stats&format=json&filter=top&limit=1",
	"GET " + yourls + "stats&format=json&filter=top&limit=1&start=1",
	"GET " + yourls + "stats&format=json&filter=bottom&limit=1",
	"GET " + yourls + "stats&format=json&filter=last&limit=1",
	"GET " + yourls + "url-stats&format=json&shorturl=menu",
	"GET " + yourls + "expand&format=json&shorturl=menu",
	"GET " + yourls + "expand&format=json&shorturl=unknown",
	"GET " + yourls + "expand&shorturl=menu",
	"GET " + yourls + "expand&format=simple&shorturl=menu",
	"GET " + yourls + "expand&format=jsonp&callback=f&shorturl=menu",
	"GET " + yourls + "version&format=json",
	"GET " + yourls + "shorturl&format=json&url=https://example.com/y&keyword=you&title=Y",
	"POST /yourls-api.php action=shorturl&format=json&url=https://example.com/y&keyword=you&title=Y",
	"GET " + yourls + "shorturl&format=json&url=https://example.com/other&keyword=you",
	`POST /v4/shorten {"long_url":"https://example.com/s","keyword":"short"}`,
	`POST /v4/shorten {}`,
	`POST /v4/bitlinks {"long_url":"https://example.com/b","keyword":"bit","domain":"go.example.org","title":"B","tags":["t"]}`,
	`POST /v4/expand {"bitlink_id":"bit.ly/menu"}`,
	"GET " + bitlink,
	"GET " + bitlink + "/clicks" + window,
	"GET " + bitlink + "/clicks/summary" + window,
	"GET " + bitlink + "/countries" + window,
	"GET " + bitlink + "/referrers" + window,
}

// changing matches the fields whose values follow the clock or the release, or are words for people.
var changing = regexp.MustCompile(`\.(url\.date|timestamp|created_at|version|description)$`)

// otherRoutes lists the answers of the YOURLS and Bitly routes, of those for operators, and the columns of exports.
func otherRoutes(t *testing.T, c harness.Client) (lines []string) {
	c.Call(t, http.MethodPost, "/domains", harness.Object{"host": "go.example.org"}).Expect(t, http.StatusCreated)
	c.Call(t, http.MethodPost, "/imports/links", strings.NewReader("slug,url,title,clicks,created_at\n"+
		"menu,https://example.com/menu,Menu,30,2024-01-01\nnews,https://example.com/news,News,20,2024-01-03\njobs,https://example.com/jobs,Jobs,10,2024-01-02\n"),
	).Expect(t, http.StatusOK)
	c.AddPastClicks(t, []harness.PastClick{{Slug: "menu", Time: time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC), Referrer: "https://example.org/"}})
	// The redirector hears of a new domain a moment after the API.
	harness.Eventually(t, time.Minute, "the new domain", http.StatusOK, func() int { return c.Visit(t, "/.tls?domain=go.example.org").Status })

	for _, probe := range probes {
		lines = append(lines, ask(t, c, probe)...)
	}
	for base, routes := range map[string][]string{
		c.AdminURL: {"/healthz", "/readyz", "/metrics", "/api/docs", "/api/openapi.json"},
		c.LinksURL: {"/.health", "/.tls?domain=go.example.org", "/.tls?domain=unknown.test", "/robots.txt"},
	} {
		for _, route := range routes {
			reply, err := c.Do(t.Context(), http.MethodGet, base+route, nil)
			harness.Must(t, err)
			lines = append(lines, fmt.Sprint("GET ", route, " ", reply.Status))
		}
	}
	for _, route := range []string{"/exports/links", "/exports/clicks"} {
		header, _, _ := strings.Cut(string(c.Call(t, http.MethodGet, route, nil).Expect(t, http.StatusOK).Body), "\n")
		for column := range strings.SplitSeq(strings.Trim(header, "\uFEFF\r"), ",") {
			lines = append(lines, "GET /api/v1"+route+" column "+column)
		}
	}
	return lines
}

func ask(t *testing.T, c harness.Client, probe string) []string {
	method, rest, _ := strings.Cut(probe, " ")
	route, content, _ := strings.Cut(rest, " ")
	headers := []string{"Authorization", "Bearer " + c.Key}
	isYOURLS := strings.HasPrefix(route, "/yourls")
	switch {
	case isYOURLS && content == "":
		route, headers = route+"&signature="+c.Key, nil
	case isYOURLS:
		headers = append(headers, "Content-Type", "application/x-www-form-urlencoded")
	}
	reply, err := c.Do(t.Context(), method, c.AdminURL+route, strings.NewReader(content), headers...)
	harness.Must(t, err)
	media, _, _ := mime.ParseMediaType(reply.Header.Get("Content-Type"))
	at := fmt.Sprint(probe, " ", reply.Status, " ", path.Base(media), " ")
	var answer any
	if json.Unmarshal(reply.Body, &answer) != nil {
		// The other formats hold the same fields as JSON, so it is enough to see how each begins.
		return []string{fmt.Sprintf("%s%.60q", at, reply.Body)}
	}
	return values(at, answer, isYOURLS)
}

// values lists the fields of a JSON value. YOURLS's message is prose, where Bitly's is a code.
func values(at string, value any, proseMessage bool) []string {
	lines := []string{strings.TrimSpace(at)}
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			lines = append(lines, values(at+"."+name, field, proseMessage)...)
		}
	case []any:
		for i, item := range value {
			lines = append(lines, values(fmt.Sprintf("%s[%d]", at, i), item, proseMessage)...)
		}
	default:
		if !changing.MatchString(at) && (!proseMessage || !strings.HasSuffix(at, ".message")) {
			return []string{fmt.Sprintf("%s = %#v", at, value)}
		}
	}
	return lines
}
