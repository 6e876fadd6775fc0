package statsuite

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Comparisons tests the baselines and the ranking by change, on a server that was started with harness.GeoIPFlags.
func Comparisons(t *testing.T, admin harness.Client) {
	t.Run("the same weekdays or any range", func(t *testing.T) { baselines(t, admin.NewWorkspace(t, "Baselines")) })
	t.Run("rows rank by their change", func(t *testing.T) { movers(t, admin.NewWorkspace(t, "Movers")) })
}

func baselines(t *testing.T, c harness.Client) {
	campaign(t, c)
	for query, want := range map[string][]any{
		"from=2025-03-10&to=2025-03-10&compare=weekday": {"2025-03-03T00:00:00Z", "2025-03-04T00:00:00Z", 3},
		"from=2025-03-10&to=2025-03-16&compare=weekday": {"2025-03-03T00:00:00Z", "2025-03-10T00:00:00Z", 3},
		"from=2025-03-10&to=2025-03-17&compare=weekday": {"2025-02-24T00:00:00Z", "2025-03-04T00:00:00Z", 3},
		// New York's clocks went back on 2 November, so this week has 169 hours.
		"from=2025-10-27&to=2025-11-02&compare=weekday&tz=America/New_York":                  {"2025-10-20T00:00:00-04:00", "2025-10-27T00:00:00-04:00", 0},
		"from=2025-03-10T07:00&to=2025-03-10T08:00&compare=weekday&tz=America/New_York":      {"2025-03-03T07:00:00-05:00", "2025-03-03T08:00:00-05:00", 3},
		"from=2025-03-10&to=2025-03-10&compare_from=2025-01-01&compare_to=2025-03-03":        {"2025-01-01T00:00:00Z", "2025-03-04T00:00:00Z", 3},
		"from=2025-03-03&to=2025-03-03&compare_from=2025-03-10&compare_to=2025-03-10":        {"2025-03-10T00:00:00Z", "2025-03-11T00:00:00Z", 7},
		"compare=range&compare_from=2025-03-01&compare_to=2025-03-31&tz=Asia/Kathmandu&os=X": {"2025-03-01T00:00:00+05:45", "2025-04-01T00:00:00+05:45", 0},
	} {
		compared := summary(t, c, query).Compared
		harness.Equal(t, query, []any{compared.From, compared.To, compared.Clicks}, want)
	}
	counterpart := func(i item) string {
		if i.Compared == nil {
			return "none"
		}
		return fmt.Sprint(i.Compared.Time[:10], " ", i.Compared.Clicks)
	}
	for query, want := range map[string][]string{
		"from=2025-03-09&to=2025-03-11&compare=weekday":                                              {"2025-03-02 0", "2025-03-03 3", "2025-03-04 0"},
		"from=2025-03-09&to=2025-03-11&compare_from=2025-03-03&compare_to=2025-03-04":                {"2025-03-03 3", "2025-03-04 0", "none"},
		"from=2025-01-01&to=2025-01-02&compare_from=2025-03-03&compare_to=2025-03-20":                {"2025-03-03 3", "2025-03-04 7"},
		"from=2024-07-01&to=2024-08-31&compare_from=2025-02-01&compare_to=2025-03-31&interval=month": {"2025-02-01 0", "2025-03-01 10"},
	} {
		harness.Equal(t, query, column(items(t, c, "timeseries?"+query), counterpart), want)
	}
	const chosen = "compare_from=2025-03-03&compare_to=2025-03-03"
	for _, route := range []string{"heatmap?", "export?format=xlsx&"} {
		c.Call(t, http.MethodGet, "/stats/"+route+march+chosen, nil).Expect(t, http.StatusOK)
	}
	for _, query := range []string{
		"compare=range", "compare_from=2025-03-03", "compare=year&" + chosen, "versus=country=DE&" + chosen,
		"compare_from=2025-03-03&compare_to=2025-03-02", "compare_from=March&compare_to=2025-03-02",
	} {
		c.Call(t, http.MethodGet, "/stats/summary?"+query, nil).Expect(t, http.StatusUnprocessableEntity)
	}
}

func movers(t *testing.T, c harness.Client) {
	var clicks []harness.PastClick
	ids := map[string]string{}
	// The link that moved most is the largest on neither day.
	for title, counts := range map[string][2]int{"steady": {30, 31}, "gone": {9, 0}, "new": {0, 7}, "risen": {2, 14}} {
		link := c.Create(t, harness.Object{"url": "https://example.com/" + title, "title": title, "tags": []string{title}})
		ids[title] = link.ID
		for day, count := range counts {
			for i := range count {
				clicks = append(clicks, harness.PastClick{Slug: link.Slug, IP: harness.London, Time: time.Date(2025, 3, 1+day, 0, len(clicks), i, 0, time.UTC)})
			}
		}
	}
	c.AddPastClicks(t, clicks)
	const view = "breakdown?from=2025-03-02&to=2025-03-02&rank=change&"
	moved := func(i item) string { return fmt.Sprint(i.Title, " ", i.Clicks-i.Compared.Clicks) }
	for query, want := range map[string][]string{
		"by=link&compare=previous":                       {"risen 12", "gone -9", "new 7", "steady 1"},
		"by=link&compare=previous&limit=2":               {"risen 12", "gone -9"},
		"by=link&compare=previous&limit=1&search=STEADY": {"steady 1"},
		"by=link&compare=previous&limit=2&sort=visitors": {"new 7", "gone -9"},
		"by=link&versus=tag=steady":                      {"risen 14", "new 7", "steady 0"},
		"by=tag&compare=previous&limit=2":                {" 12", " -9"},
	} {
		harness.Equal(t, query, column(items(t, c, view+query), moved), want)
	}
	c.Call(t, http.MethodGet, "/stats/"+view+"by=link", nil).Expect(t, http.StatusUnprocessableEntity)
	report := c.Share(t, harness.Object{"link_id": ids["gone"]})
	harness.Equal(t, "a report", column(items(t, report, view+"by=link&compare=previous"), moved), []string{"gone -9"})
	report.Call(t, http.MethodGet, "/stats/"+view+"by=tag&compare=previous", nil).Expect(t, http.StatusForbidden)
}
