package statsuite

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// tracked makes a link, clicks it from each address, and returns the click ids.
func tracked(t *testing.T, c harness.Client, title string, addresses ...string) (link harness.Link, ids []string) {
	link = c.Create(t, harness.Object{"url": "https://example.com/" + title, "title": title, "pass_click_id": true})
	for _, ip := range addresses {
		location, err := url.Parse(c.Visit(t, "/"+link.Slug, "X-Forwarded-For", ip).Header.Get("Location"))
		harness.Must(t, err)
		ids = append(ids, location.Query().Get("hop_id"))
	}
	c.AwaitSummary(t, "link="+link.ID, harness.Summary{Clicks: int64(len(addresses)), Visitors: int64(len(addresses))})
	return link, ids
}

type entry struct {
	ID, Name string
	Order    string `json:"external_id"`
	Customer string `json:"customer_id"`
}

func convert(t *testing.T, c harness.Client, fields harness.Object) entry {
	t.Helper()
	return harness.Decode[entry](t, c.Call(t, http.MethodPost, "/conversions", fields), http.StatusCreated)
}

func events(t *testing.T, c harness.Client) {
	_, ids := tracked(t, c, "shop", harness.London, harness.Berlin, harness.Munich, harness.Tokyo)
	for _, id := range ids[:3] {
		convert(t, c, harness.Object{"click_id": id, "name": "signup"})
	}
	for _, amount := range []int{-5, 30, 20} {
		convert(t, c, harness.Object{"click_id": ids[1], "name": "purchase", "amount": amount, "currency": "EUR"})
	}
	none, net := map[string]float64{}, map[string]float64{"EUR": 45}
	harness.Equal(t, "the funnel", items(t, c, "breakdown?by=event&sort=conversions"), []item{
		{Value: "signup", Label: "signup", Clicks: 4, Visitors: 4, Conversions: 3, Rate: 0.75, Revenue: none},
		{Value: "purchase", Label: "purchase", Clicks: 4, Visitors: 4, Conversions: 2, Rate: 0.25, Revenue: net},
	})
	for query, want := range map[string][]any{
		"":                        {4, 5, 0.75, net},
		"event=purchase":          {4, 2, 0.25, net},
		"event.not=purchase":      {4, 3, 0.75, none},
		"event=signup&country=DE": {2, 2, 1.0, none},
	} {
		got := summary(t, c, query)
		harness.Equal(t, query, []any{got.Clicks, got.Conversions, got.Rate, got.Revenue}, want)
	}
	top := items(t, c, "breakdown?by=event&limit=1&sort=revenue&versus=country=GB")[0]
	harness.Equal(t, "against another segment", []any{top.Value, top.Compared.Conversions}, []any{"purchase", 0})
	// Nobody in Japan converted, and its one click still stands beside each event.
	for _, rank := range []string{"", "&rank=change"} {
		inView, inOther := items(t, c, "breakdown?by=event&country=JP&versus=country=DE"+rank), items(t, c, "breakdown?by=event&country=DE&versus=country=JP"+rank)
		for i := range 2 {
			a, b := inView[i], inOther[i]
			harness.Equal(t, "clicks and visitors"+rank, []int{a.Clicks, a.Visitors, a.Compared.Clicks, b.Clicks, b.Compared.Clicks, b.Compared.Visitors}, []int{1, 1, 2, 2, 1, 1})
		}
	}
}

func ledger(t *testing.T, c harness.Client) {
	_, ids := tracked(t, c, "shop", harness.London)
	const customer = "gid://shop/Customer/7"
	first := harness.Object{"click_id": ids[0], "customer_id": customer, "name": "sale", "external_id": "=1+1", "amount": 10, "currency": "EUR"}
	wrong := harness.Object{"customer_id": customer, "name": "sale", "external_id": "wrong", "amount": 9000, "currency": "EUR"}
	sale, mistake := convert(t, c, first), convert(t, c, wrong)
	convert(t, c, harness.Object{"refund_of": sale.ID, "name": "sale", "external_id": "refund", "amount": -2.5, "currency": "EUR"})
	convert(t, c, harness.Object{"click_id": ids[0], "name": "signup"})
	list := func(query string) []entry { return harness.Get[harness.List[entry]](t, c, "/conversions?"+query).Items }

	var paged []entry
	for cursor := ""; cursor != "" || paged == nil; {
		page := harness.Get[harness.List[entry]](t, c, "/conversions?limit=3&cursor="+cursor)
		paged, cursor = append(paged, page.Items...), page.NextCursor
	}
	harness.Equal(t, "pages", paged, list(""))
	ofCustomer := "customer_id=" + url.QueryEscape(customer)
	harness.Equal(t, "lengths", []int{len(paged), len(list("event=signup")), len(list(ofCustomer)), len(list("to=2020-01-01"))}, []int{4, 1, 3, 0})
	harness.Equal(t, "one order", list("external_id=wrong"), []entry{mistake})
	c.Call(t, http.MethodGet, "/conversions?country=GB", nil).Expect(t, http.StatusUnprocessableEntity)

	c.Call(t, http.MethodDelete, "/conversions/"+mistake.ID, nil).Expect(t, http.StatusNoContent)
	c.Call(t, http.MethodDelete, "/conversions/"+mistake.ID, nil).Expect(t, http.StatusNotFound)
	c.Call(t, http.MethodPost, "/conversions", wrong).Expect(t, http.StatusConflict)
	export := func() string {
		return string(c.Call(t, http.MethodGet, "/exports/conversions?event=sale", nil).Expect(t, http.StatusOK).Body)
	}
	file := export()
	harness.Equal(t, file, []int{strings.Count(file, "\n"), strings.Count(file, ",sale,10,EUR,'=1+1,"+customer), strings.Count(file, ",sale,-2.5,EUR,refund,"+customer)}, []int{3, 1, 1})

	c.Call(t, http.MethodDelete, "/customers?"+ofCustomer, nil).Expect(t, http.StatusNoContent)
	c.Call(t, http.MethodPost, "/conversions", first).Expect(t, http.StatusOK)
	c.Call(t, http.MethodPost, "/conversions", harness.Object{"customer_id": customer, "name": "sale"}).Expect(t, http.StatusUnprocessableEntity)
	harness.Equal(t, "the erased id in the export", strings.Contains(export(), customer), false)
	got := summary(t, c, "")
	harness.Equal(t, "what is left", []any{got.Conversions, got.Revenue}, []any{2, map[string]float64{"EUR": 7.5}})
}

func reportingCurrency(t *testing.T, c harness.Client) {
	_, many := tracked(t, c, "many", harness.London)
	_, big := tracked(t, c, "big", harness.Berlin)
	for range 3 {
		convert(t, c, harness.Object{"click_id": many[0], "name": "sale", "amount": 6, "currency": "EUR"})
	}
	convert(t, c, harness.Object{"click_id": big[0], "name": "sale", "amount": 9000, "currency": "EUR"})
	best := func() string { return items(t, c, "breakdown?by=link&sort=revenue&limit=1")[0].Title }
	type worth struct {
		Total   *float64 `json:"revenue_total"`
		Missing []string `json:"missing_rates"`
	}
	total := func() worth { return harness.Get[worth](t, c, "/stats/summary") }
	patch := func(status int, fields harness.Object) {
		c.Call(t, http.MethodPatch, "/workspace", fields).Expect(t, status)
	}
	harness.Equal(t, "with no currency", []any{best(), total()}, []any{"big", worth{}})

	convert(t, c, harness.Object{"click_id": many[0], "name": "sale", "amount": 10_000.1, "currency": "USD"})
	patch(http.StatusUnprocessableEntity, harness.Object{"rates": harness.Object{"USD": 0.9}})
	patch(http.StatusOK, harness.Object{"currency": "eur"})
	harness.Equal(t, "with no rate", total(), worth{Missing: []string{"USD"}})
	patch(http.StatusOK, harness.Object{"rates": harness.Object{"usd": 0.9}})
	// 18 + 9,000.09 against 9,000.
	harness.Equal(t, "at 0.9", []any{best(), total()}, []any{"many", worth{Total: new(18_018.09)}})
	buckets := harness.Get[harness.List[worth]](t, c, "/stats/timeseries").Items
	harness.Equal(t, "a day with no sale", buckets[0], worth{Total: new(0.0)})
	file := string(c.Call(t, http.MethodGet, "/stats/export?by=event", nil).Expect(t, http.StatusOK).Body)
	harness.Equal(t, file, strings.Contains(file, ",18018.09") && strings.Contains(file, "0.9,Rate of USD"), true)

	patch(http.StatusOK, harness.Object{"rates": harness.Object{"USD": 0.8}})
	for _, bad := range []harness.Object{
		{"rates": harness.Object{"USD": 0}}, {"rates": harness.Object{"dollar": 1}}, {"rates": harness.Object{"EUR": 2}}, {"currency": "€"}, {"currency": "USD", "name": " "},
	} {
		patch(http.StatusUnprocessableEntity, bad)
	}
	harness.Equal(t, "at 0.8", []any{best(), total()}, []any{"big", worth{Total: new(17_018.08)}})
	patch(http.StatusOK, harness.Object{"currency": "GBP"})
	harness.Equal(t, "rates for euros are none for pounds", total(), worth{Missing: []string{"EUR", "USD"}})
	patch(http.StatusOK, harness.Object{"currency": nil})
	harness.Equal(t, "with no currency again", total(), worth{})
}
