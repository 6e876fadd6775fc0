package statsuite

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// download returns some columns of a CSV file, with each row's cells joined by spaces.
func download(t *testing.T, c harness.Client, route string, columns ...string) (lines []string) {
	t.Helper()
	text := string(c.Call(t, http.MethodGet, route, nil).Expect(t, http.StatusOK).Body)
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF"))).ReadAll()
	harness.Must(t, err)
	for _, row := range rows[1:] {
		var cells []string
		for _, name := range columns {
			cells = append(cells, row[slices.Index(rows[0], name)])
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return lines
}

func sources(t *testing.T, c harness.Client) {
	link := c.Create(t, harness.Object{"url": "https://example.com/"})
	click := func(hour int, agent, referrer string) harness.PastClick {
		return harness.PastClick{Slug: link.Slug, Time: at(t, fmt.Sprintf("2025-03-02T%02d:00:00Z", hour)), IP: harness.London, Agent: agent, Referrer: referrer}
	}
	c.AddPastClicks(t, []harness.PastClick{
		click(1, iPhone, "https://l.instagram.com/"), click(2, iPhone, "https://www.instagram.com/"), click(3, iPhone+" Instagram 401", ""),
		click(4, iPhone, "android-app://com.instagram.android/"), click(5, iPhone, "https://example.org/"), click(6, iPhone, ""),
	})
	const day = "from=2025-03-02&to=2025-03-02&"
	describe := func(i item) string { return fmt.Sprint(i.Label, " ", i.Clicks, " ", i.Visitors) }
	harness.Equal(t, "sources", column(items(t, c, "breakdown?"+day+"by=source"), describe), []string{"Instagram 4 2", "Direct 1 1", "example.org 1 1"})
	harness.Equal(t, "other sources", summary(t, c, day+"source.not=Instagram").Clicks, 2)
	harness.Equal(t, "exported", download(t, c, "/exports/clicks?source=Instagram", "source"), slices.Repeat([]string{"Instagram"}, 4))
}

func whoClicked(t *testing.T, c harness.Client) {
	personal := func(name string, tags ...string) harness.Link {
		return c.Create(t, harness.Object{"url": "https://example.com/" + name, "title": name, "tags": tags})
	}
	ada, bo, _, other := personal("Ada", "mailing"), personal("Bo", "mailing"), personal("=Cy", "mailing"), personal("Di", "other")
	c.Call(t, http.MethodDelete, "/links/"+personal("Deleted", "mailing").ID, nil)
	c.AddPastClicks(t, []harness.PastClick{
		{Slug: ada.Slug, Time: at(t, "2025-03-02T08:00:00Z"), IP: "40.107.218.9"},
		{Slug: ada.Slug, Time: at(t, "2025-03-02T09:00:00Z"), IP: harness.London},
		{Slug: ada.Slug, Time: at(t, "2025-03-04T10:00:00Z"), IP: harness.London},
		{Slug: ada.Slug, Time: at(t, "2025-03-05T10:00:00Z"), IP: harness.London, Agent: curl},
		{Slug: bo.Slug, Time: at(t, "2025-03-02T08:30:00Z"), IP: "40.107.218.9"},
		{Slug: bo.Slug, Time: at(t, "2025-03-02T08:40:00Z"), IP: harness.Berlin, Agent: "Mozilla/5.0 (compatible; Mimecast)"},
		{Slug: other.Slug, Time: at(t, "2025-03-02T09:00:00Z"), IP: harness.Berlin},
	})
	const route = "/exports/who-clicked?tag=mailing"
	harness.Equal(t, "rows", download(t, c, route+"&tz=Asia/Shanghai", "title", "clicks", "first_click", "last_click", "scanner_clicks", "other_bot_clicks"), []string{
		"Ada 2 2025-03-02T17:00:00+08:00 2025-03-04T18:00:00+08:00 1 1", "Bo 0   2 0", "'=Cy 0   0 0",
	})
	harness.Equal(t, "from a later day", download(t, c, route+"&from=2025-03-03", "clicks"), []string{"1", "0", "0"})
	for _, format := range []string{"xlsx", "ndjson"} {
		c.Call(t, http.MethodGet, route+"&format="+format, nil).Expect(t, http.StatusOK)
	}
	c.Call(t, http.MethodGet, route+"s", nil).Expect(t, http.StatusUnprocessableEntity)
}

func allTraffic(t *testing.T, c harness.Client) {
	link := c.Create(t, harness.Object{"url": "https://example.com/"})
	c.AddPastClicks(t, []harness.PastClick{
		{Slug: link.Slug, Time: at(t, "2024-10-01T08:00:00Z"), IP: harness.London},
		{Slug: link.Slug, Time: at(t, "2024-10-31T08:00:00Z"), IP: harness.London, Agent: curl},
		{Slug: link.Slug, Time: at(t, "2024-11-02T08:00:00Z"), IP: harness.London},
		{Slug: link.Slug, Time: at(t, "2024-11-02T09:00:00Z"), IP: harness.London},
		{Slug: link.Slug, Time: at(t, "2024-11-03T08:00:00Z"), IP: harness.London, Agent: curl},
	})
	for traffic, want := range map[string]string{"human": "People 2 1 1", "bot": "Bots 1 1 1", "all": "People and bots 3 2 2"} {
		query := "from=2024-11-01&to=2024-11-30&compare=previous&traffic=" + traffic
		got := harness.Get[struct {
			Clicks, Bots int
			Selected     item
			Compared     struct{ Selected item }
		}](t, c, "/stats/summary?"+query)
		harness.Equal(t, "people and bots under "+traffic, []int{got.Clicks, got.Bots}, []int{2, 1})
		series := items(t, c, "timeseries?"+query)
		harness.Equal(t, "the series of "+traffic, sum(column(series, clicksOf)), got.Selected.Clicks)
		harness.Equal(t, "its counterpart", sum(column(series, func(i item) int { return i.Compared.Clicks })), got.Compared.Selected.Clicks)
		harness.Equal(t, "the export", download(t, c, "/stats/export?by=link&"+query, "label", "clicks", "visitors", "compared_clicks")[0], want)
	}
}
