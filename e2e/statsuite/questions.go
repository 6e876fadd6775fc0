package statsuite

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func filters(t *testing.T, c harness.Client) {
	mail, post, _ := campaign(t, c)
	for query, want := range map[string]int{
		"":                                     7,
		"country=GB&country=de":                6,
		"country.not=GB":                       3,
		"country=":                             1,
		"country.not=&country.not=GB":          2,
		"region=DE/Bavaria":                    1,
		"city=GB/England/London":               4,
		"device=mobile&referrer=":              1,
		"device.not=desktop&channel=social":    1,
		"utm_campaign=春节":                      4,
		"referrer=x'%20OR%20''='":              0,
		"link=" + mail.ID + "&link=" + post.ID: 6,
		"link.not=" + mail.ID:                  3,
		"tag=spring":                           6,
		"tag=spring&tag.not=internal":          2,
		"tag=":                                 1,
		"tag=&tag=internal":                    5,
		"tag.not=":                             6,
		"tag=unused":                           0,
		"domain=" + mail.Domain:                7,
		"domain.not=" + mail.Domain:            0,
	} {
		harness.Equal(t, query, summary(t, c, march+query).Clicks, want)
	}
	for traffic, want := range map[string]int{"human": 7, "bot": 1, "all": 8} {
		query := march + "traffic=" + traffic
		harness.Equal(t, "series of "+traffic, sum(column(items(t, c, "timeseries?"+query), clicksOf)), want)
		got := summary(t, c, query)
		harness.Equal(t, "summary of "+traffic, []int{got.Clicks, got.Visitors, got.Bots}, []int{7, 4, 1})
	}
}

func breakdowns(t *testing.T, c harness.Client) {
	mail, post, other := campaign(t, c)
	for query, want := range map[string][]string{
		"by=country":                       {"United Kingdom", "Germany", "Unknown"},
		"by=country&sort=visitors&limit=1": {"Germany"},
		"by=country&search=GERM":           {"Germany"},
		"by=city&search=muni":              {"Munich"},
		"by=link":                          {mail.ShortURL, post.ShortURL, other.ShortURL},
		"by=link&search=spring":            {mail.ShortURL},
		"by=tag":                           {"spring", "internal"},
		"by=domain":                        {mail.Domain},
		"by=bot_reason&traffic=bot":        {"http_library"},
		"by=referrer&search=%25":           {},
	} {
		harness.Equal(t, query, column(items(t, c, "breakdown?"+march+query), labelOf), want)
	}
	for _, by := range []string{"link", "tag", "domain", "destination", "city", "network", "referrer"} {
		for _, row := range items(t, c, "breakdown?"+march+"by="+by) {
			filter := by + "=" + url.QueryEscape(row.Value)
			harness.Equal(t, "a row's value as a filter: "+filter, summary(t, c, march+filter).Clicks, row.Clicks)
		}
	}
}

func comparisons(t *testing.T, c harness.Client) {
	campaign(t, c)
	compared := func(i item) int { return i.Compared.Clicks }
	before := summary(t, c, march+"compare=previous").Compared
	harness.Equal(t, "the week before", []any{before.From, before.To, before.Clicks}, []any{"2025-03-01T00:00:00Z", "2025-03-08T00:00:00Z", 3})
	harness.Equal(t, "its days", column(items(t, c, "timeseries?compare=previous&"+march), compared), []int{0, 0, 3, 0, 0, 0, 0})
	harness.Equal(t, "a year later", compared(summary(t, c, "from=2026-03-08&to=2026-03-14&compare=year")), 7)

	rows := items(t, c, "breakdown?by=country&compare=previous&"+march)
	harness.Equal(t, "countries of either week", column(rows, valueOf), []string{"GB", "DE", "", "JP"})
	harness.Equal(t, "their clicks before", column(rows, compared), []int{1, 0, 0, 2})
	harness.Equal(t, "a top value that was not on top before", column(items(t, c, "breakdown?by=country&limit=1&compare=previous&"+march), compared), []int{1})

	segments := summary(t, c, march+"tag=spring&country=GB&versus=country=DE&versus=country=")
	harness.Equal(t, "two segments of one tag", []int{segments.Clicks, compared(segments)}, []int{4, 2})
}

func paging(t *testing.T, c harness.Client) {
	campaign(t, c)
	type click struct {
		ID   string
		Time time.Time
	}
	const route = "/stats/clicks?from=2025-03-01&to=2025-03-31&traffic=all"
	var paged []click
	for cursor := ""; len(paged) == 0 || cursor != ""; {
		page := harness.Get[harness.List[click]](t, c, route+"&limit=3&cursor="+cursor)
		paged, cursor = append(paged, page.Items...), page.NextCursor
	}
	harness.Equal(t, "pages", paged, harness.Get[harness.List[click]](t, c, route).Items)
	harness.Equal(t, "clicks", len(paged), 11)
	harness.Equal(t, "newest first", slices.IsSortedFunc(paged, func(a, b click) int { return b.Time.Compare(a.Time) }), true)
}

func conversions(t *testing.T, c harness.Client) {
	link := c.Create(t, harness.Object{"url": "https://example.com/", "pass_click_id": true, "variants": []harness.Object{
		{"name": "Old", "url": "https://example.com/old", "weight": 0}, {"name": "New", "url": "https://example.com/new", "weight": 1},
	}})
	var ids []string
	for _, ip := range []string{harness.London, harness.Berlin, harness.Munich, harness.Tokyo} {
		location, err := url.Parse(c.Visit(t, "/"+link.Slug, "X-Forwarded-For", ip).Header.Get("Location"))
		harness.Must(t, err)
		ids = append(ids, location.Query().Get("hop_id"))
	}
	for _, sale := range []harness.Object{
		{"click_id": ids[0], "external_id": "1", "amount": 0.1, "currency": "GBP"},
		{"click_id": ids[1], "external_id": "2", "amount": 19.99, "currency": "EUR"},
		{"click_id": ids[1], "external_id": "3", "amount": 0.02, "currency": "EUR"},
	} {
		sale["name"] = "sale"
		c.Call(t, http.MethodPost, "/conversions", sale).Expect(t, http.StatusCreated)
	}
	c.AwaitSummary(t, "", harness.Summary{Clicks: 4, Visitors: 4})
	got := summary(t, c, "")
	harness.Equal(t, "totals", []any{got.Conversions, got.Rate, got.Revenue}, []any{3, 0.5, map[string]float64{"EUR": 20.01, "GBP": 0.1}})
	top := items(t, c, "breakdown?by=city&sort=conversions")[0]
	harness.Equal(t, "top city", []any{top.Label, top.Conversions, top.Rate, top.Revenue}, []any{"Berlin", 2, 1.0, map[string]float64{"EUR": 20.01}})

	type variant struct {
		Name   string
		Clicks int
		Low    float32 `json:"rate_low"`
	}
	type results struct {
		Items  []variant
		Winner *string
	}
	harness.Equal(t, "variants", harness.Get[results](t, c, "/stats/variants?link="+link.ID), results{Items: []variant{{"Old", 0, 0}, {"New", 4, 0.15003899}}})
}

func exports(t *testing.T, c harness.Client) {
	mail, _, _ := campaign(t, c)
	const route = "/stats/export?" + march + "tz=Asia/Shanghai&compare=previous&format="
	book, err := excelize.OpenReader(bytes.NewReader(c.Call(t, http.MethodGet, route+"xlsx", nil).Expect(t, http.StatusOK).Body))
	harness.Must(t, err)
	defer book.Close()
	for sheet, want := range map[string][]string{
		"summary":      {"People", "7", "4", "0", "0", "3", "2", "0", "0", "1", "0"},
		"utm_campaign": {"春节", "春节", "4", "1", "0", "0", "3", "2", "0", "0"},
		"link":         {mail.ID, mail.ShortURL, mail.Title, "4", "1", "0", "0", "3", "2", "0", "0"},
	} {
		rows, err := book.GetRows(sheet)
		harness.Must(t, err)
		harness.Equal(t, "first row of "+sheet, rows[1], want)
	}

	text := string(c.Call(t, http.MethodGet, route+"csv&by=link&by=country", nil).Expect(t, http.StatusOK).Body)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	harness.Must(t, err)
	totals := map[string]int{}
	for _, row := range rows[1:] {
		if clicks, err := strconv.Atoi(row[slices.Index(rows[0], "clicks")]); err == nil {
			totals[row[0]] += clicks
		}
	}
	harness.Equal(t, "clicks in each table", totals, map[string]int{"summary": 7, "timeseries": 7, "link": 7, "country": 7})
	harness.Equal(t, "a title is no formula", strings.Contains(text, ",'"+mail.Title), true)
}
