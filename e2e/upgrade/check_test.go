package upgrade

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// totals are the released fields of a summary.
type totals struct {
	Clicks, Visitors, Bots, Conversions int64
	Revenue                             map[string]float64
}

// numbers are worked out from install_test.go, and not taken from a release's answers.
type numbers struct {
	all    totals
	cities map[string]int64
	// menu is that link's total: its opening balance of 100, which covers its imported clicks, and its live ones.
	menu int64
	// spring is the people on the two links with that tag.
	spring int64
}

var (
	// Five live clicks by four visitors and three imported ones by two, with a bot among each.
	stored = numbers{
		all: totals{Clicks: 8, Visitors: 6, Bots: 2, Conversions: 2, Revenue: map[string]float64{"EUR": 19.99, "USD": 5}},
		cities: map[string]int64{
			"GB/England/London": 4, "DE/Berlin/Berlin": 2, "CN/Shanghai/Shanghai": 1, "US/Oregon/Portland": 1,
		},
		menu: 100, spring: 6,
	}
	// The waiting visits add three clicks by two visitors, and a bot.
	storedAndWaiting = numbers{
		all: totals{Clicks: 11, Visitors: 8, Bots: 3, Conversions: 2, Revenue: map[string]float64{"EUR": 19.99, "USD": 5}},
		cities: map[string]int64{
			"GB/England/London": 4, "DE/Berlin/Berlin": 2, "CN/Shanghai/Shanghai": 1, "US/Oregon/Portland": 1,
			"SE/Östergötland/Linköping": 2, "GB/England/Manchester": 1,
		},
		menu: 103, spring: 9,
	}
)

// check fails the test unless an install holds all that was put in, and can go on from there.
func check(t *testing.T, c harness.Client, h handouts, want numbers) {
	awaitPipeline(t, c)
	checkNumbers(t, c, h, want)
	for route, released := range h.Answers {
		harness.Equal(t, route, releasedPart(harness.Get[any](t, c, route), released), released)
	}
	checkAccess(t, c, h, want)
	checkNewClicks(t, c, h, want)
	checkRedirects(t, c, h)
	checkRunningTest(t, c, h)
	checkNewLinks(t, c, h)
}

// awaitPipeline waits until every click so far is stored, so that one that is counted twice would show.
func awaitPipeline(t *testing.T, c harness.Client) {
	t.Helper()
	now := time.Now()
	harness.Eventually(t, time.Minute, "as_of reaches the present", true, func() bool {
		return harness.Get[struct {
			AsOf time.Time `json:"as_of"`
		}](t, c, "/stats/status").AsOf.After(now)
	})
}

func awaitTotals(t *testing.T, c harness.Client, query string, want totals) {
	t.Helper()
	harness.Eventually(t, time.Minute, "summary of "+query, want, func() totals { return harness.Get[totals](t, c, "/stats/summary?"+query) })
}

func awaitLinkTotal(t *testing.T, c harness.Client, id string, want int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "total of link "+id, want, func() int64 { return harness.Get[harness.Link](t, c, "/links/"+id).Clicks })
}

func checkNumbers(t *testing.T, c harness.Client, h handouts, want numbers) {
	awaitTotals(t, c, allTime, want.all)
	harness.Equal(t, "cities", c.ClicksBy(t, "city", allTime), want.cities)
	harness.Equal(t, "triggers", c.ClicksBy(t, "trigger", allTime), map[string]int64{"qr": 1, "link": want.all.Clicks - 1})
	harness.Equal(t, "sources", c.ClicksBy(t, "utm_source", allTime), map[string]int64{"news": 3, "": want.all.Clicks - 3})
	harness.Equal(t, "languages", c.ClicksBy(t, "language", allTime), map[string]int64{"de": want.all.Clicks - 3, "": 3})
	awaitLinkTotal(t, c, h.Links[saleSlug], 3)
	awaitLinkTotal(t, c, h.Links["menu"], want.menu)

	// The first view can be read from the release's rollups, and the filtered one cannot.
	const past = "from=2024-03-01&to=2024-03-02"
	for _, query := range []string{past, past + "&link=" + h.Links["menu"]} {
		awaitTotals(t, c, query, totals{Clicks: 3, Visitors: 2, Bots: 1, Conversions: 1, Revenue: map[string]float64{"USD": 5}})
		for zone, days := range map[string][]harness.Summary{
			"UTC":           {{Clicks: 2, Visitors: 1}, {Clicks: 1, Visitors: 1}},
			"Asia/Shanghai": {{Clicks: 1, Visitors: 1}, {Clicks: 2, Visitors: 2}},
		} {
			harness.Equal(t, "days in "+zone, harness.Get[harness.List[harness.Summary]](t, c, "/stats/timeseries?tz="+zone+"&"+query).Items, days)
		}
	}
}

// releasedPart returns an answer without the fields that the release's answer lacks.
func releasedPart(answer, released any) any {
	switch released := released.(type) {
	case map[string]any:
		fields, _ := answer.(map[string]any)
		for name, value := range fields {
			if old, ok := released[name]; ok {
				fields[name] = releasedPart(value, old)
			} else {
				delete(fields, name)
			}
		}
	case []any:
		items, _ := answer.([]any)
		for i := range min(len(items), len(released)) {
			items[i] = releasedPart(items[i], released[i])
		}
	}
	return answer
}

func checkAccess(t *testing.T, c harness.Client, h handouts, want numbers) {
	nobody := c.Anonymous()
	reader, revoked := nobody, nobody
	reader.Key, revoked.Key = h.ReadOnlyKey, h.RevokedKey
	for _, member := range []harness.Client{nobody.With(h.Owner...), nobody.With(h.Editor...), reader} {
		awaitTotals(t, member, allTime, want.all)
	}
	nobody.With(h.Agency...).AwaitSummary(t, allTime, harness.Summary{Clicks: 1, Visitors: 1})
	harness.Equal(t, "the shared report", harness.Get[totals](t, nobody.With(h.Report...), "/stats/summary?"+allTime).Clicks, want.spring)

	nobody.With(h.Owner...).Call(t, http.MethodGet, "/admin/users", nil).Expect(t, http.StatusOK)
	nobody.With(h.Editor...).Call(t, http.MethodGet, "/keys", nil).Expect(t, http.StatusForbidden)
	nobody.With(h.Agency...).Call(t, http.MethodGet, "/links/"+h.Links["menu"], nil).Expect(t, http.StatusNotFound)
	reader.Call(t, http.MethodPost, "/links", generatedLink).Expect(t, http.StatusForbidden)
	revoked.Call(t, http.MethodGet, "/links", nil).Expect(t, http.StatusUnauthorized)

	signedIn := c.Session(t, nobody.Call(t, http.MethodPost, "/session", harness.Object{"email": harness.OwnerEmail, "password": harness.Password}))
	invited := c.Session(t, nobody.Call(t, http.MethodPost, "/invitation/sign-up",
		harness.Object{"token": h.Invitation, "email": "zoe@example.com", "password": harness.Password}))
	awaitTotals(t, signedIn, allTime, want.all)
	awaitTotals(t, invited, allTime, want.all)
}

func checkNewClicks(t *testing.T, c harness.Client, h handouts, before numbers) {
	// What the release already took in is recognised, and adds nothing.
	c.Call(t, http.MethodPost, "/conversions", purchase(h.ConvertedClick, "order-1", 19.99, "EUR")).Expect(t, http.StatusOK)
	again := harness.Decode[struct{ Created, Unchanged int }](t, c.Call(t, http.MethodPost, "/imports/clicks", strings.NewReader(clickFile)), http.StatusOK)
	harness.Equal(t, "new and known rows of the same log", [2]int{again.Created, again.Unchanged}, [2]int{0, 4})

	c.Call(t, http.MethodPost, "/conversions", purchase(h.OpenClick, "order-3", 10.01, "EUR")).Expect(t, http.StatusCreated)
	clickID := follow(t, c, visit{path: "/" + saleSlug, address: "24.20.1.1"})[0]
	c.Call(t, http.MethodPost, "/conversions", purchase(clickID, "order-4", 2, "USD")).Expect(t, http.StatusCreated)
	awaitTotals(t, c, allTime, totals{
		Clicks: before.all.Clicks + 1, Visitors: before.all.Visitors + 1, Bots: before.all.Bots,
		Conversions: 4, Revenue: map[string]float64{"EUR": 30, "USD": 7},
	})
	awaitLinkTotal(t, c, h.Links[saleSlug], 4)
}

func checkRedirects(t *testing.T, c harness.Client, h handouts) {
	for _, step := range []struct {
		visit
		want string
	}{
		{visit{path: "/" + h.GeneratedSlug}, "302 https://example.com/generated"},
		{visit{path: "/MENU"}, "302 https://example.com/menu"},
		{visit{host: ownDomain, path: "/Kq7?a=1"}, "302 https://example.com/upper"},
		{visit{host: ownDomain, path: "/"}, "302 https://example.com/home"},
		{visit{path: "/Kq7"}, "404"},
		{visit{path: "/twice"}, "302 https://example.com/twice"},
		{visit{path: "/twice"}, "410"},
		{visit{path: "/locked"}, "200"},
		{visit{path: "/shelved"}, "301 https://example.com/shelved"},
		{visit{path: "/over"}, "302 https://example.com/sorry"},
		{visit{path: "/early"}, "404"},
		{visit{path: "/routed", address: harness.Munich}, "302 https://example.com/de"},
		{visit{path: "/routed", address: harness.Tokyo}, "302 https://example.com/a"},
		{visit{path: "/blocked"}, "404"},
		{visit{path: "/binned"}, "404"},
		{visit{path: "/purged"}, "404"},
	} {
		c.Answers(t, step.path, step.want, step.headers()...)
	}
	form := strings.NewReader(url.Values{"password": {harness.Password}}.Encode())
	unlocked, err := c.Do(t.Context(), http.MethodPost, c.LinksURL+"/locked", form, "Content-Type", "application/x-www-form-urlencoded")
	harness.Must(t, err)
	harness.Equal(t, "the right password", unlocked.Answer(), "303 https://example.com/locked")
}

// checkRunningTest expects the visitor from Tokyo in the A/B test that the release started.
func checkRunningTest(t *testing.T, c harness.Client, h handouts) {
	type arm struct {
		URL      string
		Visitors int
	}
	type results struct {
		Items []arm
		Test  struct{ Number int }
	}
	want := results{Items: []arm{{"https://example.com/a", 1}, {"https://example.com/b", 0}}}
	want.Test.Number = 1
	harness.Eventually(t, time.Minute, "the running test", want, func() results {
		return harness.Get[results](t, c, "/stats/variants?link="+h.Links["routed"])
	})
}

func checkNewLinks(t *testing.T, c harness.Client, h handouts) {
	same := harness.Decode[harness.Link](t, c.Call(t, http.MethodPost, "/links", generatedLink), http.StatusOK)
	harness.Equal(t, "the same request's link", same.Slug, h.GeneratedSlug)
	again := harness.Decode[struct{ Unchanged int }](t, c.Call(t, http.MethodPost, "/imports/links", strings.NewReader(menuFile)), http.StatusOK)
	harness.Equal(t, "known rows of the same file", again.Unchanged, 1)

	fresh := c.Create(t, harness.Object{"url": "https://example.com/fresh"})
	c.Answers(t, "/"+fresh.Slug, "302 https://example.com/fresh", visit{address: "24.20.1.2"}.headers()...)
	c.AwaitSummary(t, allTime+"&link="+fresh.ID, harness.Summary{Clicks: 1, Visitors: 1})

	c.Call(t, http.MethodPost, "/links/"+h.Links["binned"]+"/restore", nil).Expect(t, http.StatusOK)
	harness.Eventually(t, time.Minute, "a restored link", "302 https://example.com/binned", func() string { return c.Visit(t, "/binned").Answer() })
}
