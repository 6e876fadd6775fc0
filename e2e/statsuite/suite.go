// Package statsuite holds the black-box tests of the statistics, which run on each click store.
package statsuite

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Run tests a server that was started with harness.GeoIPFlags. Each test works in a workspace of its own.
func Run(t *testing.T, admin harness.Client) {
	for name, test := range map[string]func(*testing.T, harness.Client){
		"a click is on its local day in every view":            localDay,
		"days around a clock change have 23 and 25 hours":      clockChanges,
		"buckets and breakdowns add up in any zone":            everythingAddsUp,
		"filters keep, exclude and combine":                    filters,
		"breakdowns are labelled, ranked and searched":         breakdowns,
		"a view is compared with a period or a segment":        comparisons,
		"a running day is compared with the same hours":        runningDay,
		"the list of clicks pages with no gap and no repeat":   paging,
		"conversions are counted by currency and by variant":   conversions,
		"events are a breakdown, a filter and a funnel":        events,
		"single conversions are listed, exported and deleted":  ledger,
		"revenue is one number at the workspace's rates":       reportingCurrency,
		"an export has the numbers of the other routes":        exports,
		"a service and its app are one source":                 sources,
		"a mailing tells who clicked and who did not":          whoClicked,
		"a summary and its export follow the traffic":          allTraffic,
		"a link is named by its id, slug or short URL":         linkNames,
		"a bad question is refused by name":                    refusals,
		"a shared report shows its own links and nothing else": sharedReports,
		"scanners are found by what they do, live or imported": behaviour,
		"marks overlap, and each can be undone":                marks,
		"a nightly job follows marks, sales and deletions":     nightly,
	} {
		t.Run(name, func(t *testing.T) { test(t, admin.NewWorkspace(t, "Statistics")) })
	}
}

const (
	iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	curl   = "curl/8.5.0"
)

// item is a summary, a bucket or a row.
type item struct {
	Time, From, To      string
	Value, Label, Title string
	Clicks, Visitors    int
	Bots, Conversions   int
	Rate                float64 `json:"conversion_rate"`
	Revenue             map[string]float64
	Compared            *item
}

func summary(t *testing.T, c harness.Client, query string) item {
	t.Helper()
	return harness.Get[item](t, c, "/stats/summary?"+query)
}

func items(t *testing.T, c harness.Client, routeAndQuery string) []item {
	t.Helper()
	return harness.Get[harness.List[item]](t, c, "/stats/"+routeAndQuery).Items
}

func column[T any](items []item, of func(item) T) []T {
	values := []T{}
	for _, each := range items {
		values = append(values, of(each))
	}
	return values
}

func clicksOf(i item) int   { return i.Clicks }
func valueOf(i item) string { return i.Value }
func labelOf(i item) string { return i.Label }

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func at(t *testing.T, text string) time.Time {
	t.Helper()
	instant, err := time.Parse(time.RFC3339, text)
	harness.Must(t, err)
	return instant
}

// march selects the clicks of campaign.
const march = "from=2025-03-08&to=2025-03-14&"

// campaign makes three links with seven clicks by people and one by a bot, and three more clicks the week before.
func campaign(t *testing.T, c harness.Client) (mail, post, other harness.Link) {
	t.Helper()
	mail = c.Create(t, harness.Object{"url": "https://example.com/?utm_campaign=春节", "title": "=Spring <b>mail</b>", "tags": []string{"spring", "internal"}})
	post = c.Create(t, harness.Object{"url": "https://example.com/post", "tags": []string{"spring"}})
	other = c.Create(t, harness.Object{"url": "https://example.com/other"})
	now, before := at(t, "2025-03-10T12:00:00Z"), at(t, "2025-03-03T12:00:00Z")
	c.AddPastClicks(t, []harness.PastClick{
		{Slug: mail.Slug, Time: now, IP: harness.London},
		{Slug: mail.Slug, Time: now, IP: harness.London},
		{Slug: mail.Slug, Time: now, IP: harness.London},
		{Slug: mail.Slug, Time: now, IP: harness.London},
		{Slug: post.Slug, Time: now, IP: harness.Berlin, Agent: iPhone, Referrer: "https://www.linkedin.com/feed"},
		{Slug: post.Slug, Time: now, IP: harness.Munich, Agent: iPhone},
		{Slug: other.Slug, Time: now, IP: "10.0.0.1"},
		{Slug: other.Slug, Time: now, IP: harness.Portland, Agent: curl},
		{Slug: mail.Slug, Time: before, IP: harness.London},
		{Slug: mail.Slug, Time: before, IP: harness.Tokyo},
		{Slug: mail.Slug, Time: before, IP: harness.Tokyo},
	})
	return mail, post, other
}
