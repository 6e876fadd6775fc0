// Package absuite holds the black-box tests of A/B tests and of conversion tracking, which run in both sizes.
package absuite

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Run tests a server that believes X-Forwarded-For. Each test works in a workspace of its own.
func Run(t *testing.T, admin harness.Client) {
	for name, test := range map[string]func(*testing.T, harness.Client){
		"a second test starts from nothing, and the first stays readable": secondTest,
		"a new URL starts a test, and a new weight does not":              edits,
		"an imported link's test starts with the import":                  importedTest,
		"a visitor counts once, however often they click or buy":          repeatedClicks,
		"the workspace's default yields to a link's own value":            trackingDefault,
		"an import tracks as its row, its option or the workspace says":   trackingInImports,
		"tracking is turned on and off in bulk":                           trackingInBulk,
		"a key for conversions reports them":                              conversionsKey,
	} {
		t.Run(name, func(t *testing.T) { test(t, admin.NewWorkspace(t, "Tests")) })
	}
}

const shop = "https://example.com"

// variants names the pages A, B and so on, and gives them equal weights.
func variants(paths ...string) []harness.Object {
	list := make([]harness.Object, len(paths))
	for i, path := range paths {
		list[i] = harness.Object{"url": shop + path, "weight": 1}
	}
	return list
}

// visit opens a link as the nth person, and returns the page that they reach and their click's id.
func visit(t *testing.T, c harness.Client, l harness.Link, n int) (path, clickID string) {
	t.Helper()
	reply := c.Visit(t, "/"+l.Slug, "X-Forwarded-For", fmt.Sprintf("10.1.%d.%d", n/250, n%250+1)).Expect(t, http.StatusFound)
	location, err := url.Parse(reply.Header.Get("Location"))
	harness.Must(t, err)
	return location.Path, location.Query().Get("hop_id")
}

func buy(t *testing.T, c harness.Client, clickID string, amount float64) {
	t.Helper()
	c.Call(t, http.MethodPost, "/conversions", harness.Object{"click_id": clickID, "name": "sale", "amount": amount, "currency": "EUR"}).Expect(t, http.StatusCreated)
}

type arm struct {
	Name, Destination string
	Clicks, Visitors  int
	Converting        int `json:"converting_visitors"`
}

type test struct {
	Number  int
	EndedAt *time.Time `json:"ended_at"`
	Picked  string
}

type results struct {
	Items  []arm
	Winner string
	Needed *int `json:"visitors_needed"`
	Test   test
	Tests  []test
}

// await waits until a link's test has these arms, and returns its results.
func await(t *testing.T, c harness.Client, l harness.Link, query string, want ...arm) (got results) {
	t.Helper()
	harness.Eventually(t, time.Minute, "the variants"+query, want, func() []arm {
		got = harness.Get[results](t, c, "/stats/variants?link="+l.ID+query)
		return got.Items
	})
	return got
}
