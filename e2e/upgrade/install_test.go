// Package upgrade opens what earlier releases stored. testdata/README.md says how the fixtures are made.
package upgrade

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// This file and fill_test.go are what was put into every fixture. Each address opens one link on its day, so that no verdict on behaviour applies.

const (
	saleSlug  = "春节"
	ownDomain = "go.example.org"
	tool      = "curl/8.1"
	browser   = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"
	// allTime holds every click, on whichever day the test runs.
	allTime = "from=2020-01-01&to=2190-01-01"
)

type visit struct{ host, path, address, agent string }

var (
	// storedVisits reached the click store. The link "purged" was purged afterwards, and "theirs" is another workspace's.
	storedVisits = []visit{
		{path: "/" + saleSlug, address: harness.London},
		{path: "/" + saleSlug, address: harness.London},
		{path: "/" + saleSlug + "?hop_qr=1", address: harness.Shanghai},
		{path: "/" + saleSlug, address: "24.20.0.1", agent: tool},
		{host: ownDomain, path: "/Kq7", address: harness.Berlin},
		{path: "/twice", address: harness.Portland},
		{path: "/purged", address: harness.Munich},
		{path: "/theirs", address: harness.Tokyo},
	}
	// waitingVisits came after the backup, and were left on their way. Their addresses are in no stored click, so the
	// count of visitors is the same after their day's salt has expired.
	waitingVisits = []visit{
		{path: "/menu", address: harness.Linkoping},
		{path: "/menu", address: harness.Manchester},
		{path: "/menu", address: harness.Linkoping},
		{path: "/menu", address: "24.20.0.3", agent: tool},
	}

	generatedLink = harness.Object{"url": "https://example.com/generated"}
)

const (
	menuFile = "slug,url,tags,clicks\nmenu,https://example.com/menu,spring,100\n"
	// clickFile was imported and rolled up, and its last click bought for 5 USD. In Shanghai, the second is on 2 March.
	clickFile = `slug,time,ip,user_agent,referrer
menu,2024-03-01T10:00:00Z,` + harness.London + `,"` + browser + `",https://www.google.com/
menu,2024-03-01T20:00:00Z,` + harness.London + `,"` + browser + `",
menu,2024-03-02T08:00:00Z,24.20.0.2,` + tool + `,
menu,2024-03-02T09:00:00Z,` + harness.Berlin + `,"` + browser + `",
`
)

// handouts are what the release gave to its users, which must go on working.
type handouts struct {
	// Owner, Editor and Agency are sessions, and Report is a shared report's token, each as a header's name and value.
	Owner, Editor, Agency, Report []string
	ReadOnlyKey, RevokedKey       string
	Invitation                    string
	// ConvertedClick and OpenClick are values of hop_id.
	ConvertedClick, OpenClick string
	// Links holds ids by slug.
	Links         map[string]string
	GeneratedSlug string
	// Answers holds the release's answer for each of some routes.
	Answers map[string]any
}

// headers are those of a whole browser.
func (v visit) headers() []string {
	headers := []string{"Host", v.host, "X-Forwarded-For", v.address, "Accept-Language", "de-AT,de", "Sec-Fetch-Mode", "navigate"}
	if v.agent != "" {
		headers = append(headers, "User-Agent", v.agent)
	}
	return headers
}

// follow makes the visits, and returns the hop_id that each was given.
func follow(t *testing.T, c harness.Client, visits ...visit) (clickIDs []string) {
	t.Helper()
	for _, v := range visits {
		location, err := url.Parse(c.Visit(t, v.path, v.headers()...).Expect(t, http.StatusFound).Header.Get("Location"))
		harness.Must(t, err)
		clickIDs = append(clickIDs, location.Query().Get("hop_id"))
	}
	return clickIDs
}

func purchase(clickID, order string, amount float64, currency string) harness.Object {
	return harness.Object{"click_id": clickID, "name": "purchase", "external_id": order, "amount": amount, "currency": currency}
}
