package statsuite

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Explanations tests /stats/explain on a server that was started with harness.GeoIPFlags.
func Explanations(t *testing.T, admin harness.Client) {
	t.Run("clicks", func(t *testing.T) { explainedClicks(t, admin.NewWorkspace(t, "Clicks")) })
	t.Run("conversions and revenue", func(t *testing.T) { explainedSales(t, admin.NewWorkspace(t, "Sales")) })
}

type explanation struct {
	Value, Compared, Change float64
	Currency                string
	Items                   []cause
}

type cause struct {
	Filters, Labels map[string]string
	Change, Share   float64
}

// explained asks for an explanation, and checks that a summary with each item's filters shows the same change.
func explained(t *testing.T, c harness.Client, view, own string, metric func(item) float64) explanation {
	t.Helper()
	got := harness.Get[explanation](t, c, "/stats/explain?"+view+own)
	for _, cause := range got.Items {
		query, err := url.ParseQuery(view)
		harness.Must(t, err)
		for dimension, value := range cause.Filters {
			query.Set(dimension, value)
		}
		opened := summary(t, c, query.Encode())
		harness.Equal(t, "the change in "+query.Encode(), metric(opened)-metric(*opened.Compared), cause.Change)
	}
	return got
}

func (e explanation) filters() []map[string]string {
	filters := []map[string]string{}
	for _, cause := range e.Items {
		filters = append(filters, cause.Filters)
	}
	return filters
}

func explainedClicks(t *testing.T, c harness.Client) {
	var links []harness.Link
	for i, tags := range [][]string{{"shared", "secret"}, {"shared", "secret"}, {"shared"}, {}} {
		links = append(links, c.Create(t, harness.Object{"url": fmt.Sprint("https://example.com/", i), "tags": tags}))
	}
	var clicks []harness.PastClick
	add := func(day int, link harness.Link, referrer string, count int) {
		for i := range count {
			clicks = append(clicks, harness.PastClick{
				Slug: link.Slug, Referrer: referrer, IP: []string{harness.London, harness.Berlin}[i%2],
				Time: time.Date(2025, 3, day, 0, len(clicks)%1440, 0, 0, time.UTC),
			})
		}
	}
	// Each day has 240 clicks. The 3rd has 300 more from LinkedIn on one link, and the 5th 600 more on the secret tag.
	const linkedIn = "https://www.linkedin.com/"
	for day := 1; day <= 5; day++ {
		for _, link := range links {
			for _, referrer := range []string{"", linkedIn, "https://www.google.com/"} {
				add(day, link, referrer, 20)
				if day == 5 && (link.ID == links[0].ID || link.ID == links[1].ID) {
					add(day, link, referrer, 100)
				}
			}
		}
	}
	add(3, links[0], linkedIn, 300)
	c.AddPastClicks(t, clicks)

	count := func(i item) float64 { return float64(i.Clicks) }
	on := func(day int) string { return fmt.Sprintf("from=2025-03-0%d&to=2025-03-0%[1]d&compare=previous", day) }
	pair := map[string]string{"link": links[0].ID, "source": "LinkedIn"}
	harness.Equal(t, "the spike", explained(t, c, on(3), "", count), explanation{Value: 540, Compared: 240, Change: 300, Items: []cause{
		{Filters: pair, Labels: map[string]string{"link": links[0].ShortURL, "source": "LinkedIn"}, Change: 300, Share: 1},
	}})
	harness.Equal(t, "the default comparison", harness.Get[explanation](t, c, "/stats/explain?from=2025-03-03&to=2025-03-03").Change, 300.0)
	for view, want := range map[string][]map[string]string{
		on(2): {},
		"from=2025-03-03&to=2025-03-03&compare_from=2025-03-01&compare_to=2025-03-01": {pair},
		"from=2025-03-10&to=2025-03-10&compare=weekday&source=LinkedIn":               {{"link": links[0].ID}},
		on(4):                          {pair},
		on(5):                          {{"tag": "secret"}},
		on(3) + "&link=" + links[0].ID: {{"source": "LinkedIn"}},
		on(3) + "&source=LinkedIn":     {{"link": links[0].ID}},
		on(3) + "&source.not=LinkedIn": {},
		"from=2025-03-03&to=2025-03-03&source=LinkedIn&versus=source=Google": {{"link": links[0].ID}},
		"from=2024-01-01&to=2024-01-01&compare=year":                         {},
	} {
		harness.Equal(t, view, explained(t, c, view, "", count).filters(), want)
	}

	ofTag, ofOther := c.Share(t, harness.Object{"tag": "shared"}), c.Share(t, harness.Object{"link_id": links[3].ID})
	harness.Equal(t, "a report with the spike", explained(t, ofTag, on(3), "", count).filters(), []map[string]string{pair})
	harness.Equal(t, "a report without it", explained(t, ofOther, on(3), "", count), explanation{Value: 60, Compared: 60, Items: []cause{}})
	body := ofTag.Call(t, http.MethodGet, "/stats/explain?"+on(5), nil).Expect(t, http.StatusOK).Body
	harness.Equal(t, "a report names a tag", strings.Contains(string(body), "secret"), false)
	ofTag.Call(t, http.MethodGet, "/stats/explain?tag=secret", nil).Expect(t, http.StatusForbidden)
	for _, query := range []string{"metric=visitors", "currency=EUR", "metric=revenue&currency=euro", "contry=DE", "compare=year&versus=country=DE"} {
		c.Call(t, http.MethodGet, "/stats/explain?"+query, nil).Expect(t, http.StatusUnprocessableEntity)
	}
}

func explainedSales(t *testing.T, c harness.Client) {
	sell := func(count int, currency string) harness.Link {
		link := c.Create(t, harness.Object{"url": "https://example.com/" + currency, "pass_click_id": true})
		location, err := url.Parse(c.Visit(t, "/"+link.Slug).Header.Get("Location"))
		harness.Must(t, err)
		for i := range count {
			c.Call(t, http.MethodPost, "/conversions", harness.Object{
				"click_id": location.Query().Get("hop_id"), "name": "sale", "external_id": fmt.Sprint(link.ID, "-", i), "amount": 12.5, "currency": currency,
			}).Expect(t, http.StatusCreated)
		}
		return link
	}
	best := sell(30, "EUR")
	sell(2, "USD")
	c.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})

	const view = "compare=previous"
	want := []map[string]string{{"link": best.ID}}
	got := explained(t, c, view, "&metric=conversions", func(i item) float64 { return float64(i.Conversions) })
	harness.Equal(t, "conversions", []any{got.Change, got.filters()}, []any{32.0, want})
	got = explained(t, c, view, "&metric=revenue&currency=eur", func(i item) float64 { return i.Revenue["EUR"] })
	harness.Equal(t, "euros", []any{got.Change, got.Currency, got.filters()}, []any{375.0, "EUR", want})

	for _, other := range []string{"compare=weekday", "compare_from=2025-03-01&compare_to=2025-03-31"} {
		got = explained(t, c, other, "&metric=revenue&currency=EUR", func(i item) float64 { return i.Revenue["EUR"] })
		harness.Equal(t, other, []any{got.Change, got.filters()}, []any{375.0, want})
	}
	harness.Equal(t, "another event", harness.Get[explanation](t, c, "/stats/explain?metric=conversions&event=lead"), explanation{Items: []cause{}})

	c.Call(t, http.MethodGet, "/stats/explain?metric=revenue", nil).Expect(t, http.StatusUnprocessableEntity)
	c.Call(t, http.MethodPatch, "/workspace", harness.Object{"currency": "EUR", "rates": harness.Object{"USD": 0.8}}).Expect(t, http.StatusOK)
	got = harness.Get[explanation](t, c, "/stats/explain?metric=revenue")
	harness.Equal(t, "the total", []any{got.Change, got.Currency, got.filters()}, []any{395.0, "EUR", want})
}
