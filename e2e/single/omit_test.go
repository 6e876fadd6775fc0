package single

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestACallerMayLeaveOutVisitorsAndLearnsWhatAnAnswerCost(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	at := time.Date(2025, time.March, 3, 12, 0, 0, 0, time.UTC)
	p.AddPastClicks(t, []harness.PastClick{{Slug: l.Slug, Time: at, IP: "10.0.0.1"}, {Slug: l.Slug, Time: at.Add(time.Hour), IP: "10.0.0.1"}})

	const day = "from=2025-03-03&to=2025-03-03"
	type counts struct{ Clicks, Visitors int64 }
	type item struct {
		Clicks                int64
		Visitors, Conversions *int64
		Rate                  *float64 `json:"conversion_rate"`
		Revenue               *map[string]float64
		Compared              *item
	}
	clicks, visitors := item{Clicks: 2}, item{Clicks: 2, Visitors: new(int64(1))}
	conversions := item{Clicks: 2, Conversions: new(int64(0)), Rate: new(0.0), Revenue: &map[string]float64{}}
	all, comparedClicks, comparedVisitors := conversions, clicks, visitors
	all.Visitors, comparedClicks.Compared, comparedVisitors.Compared = visitors.Visitors, &item{}, &item{Visitors: new(int64(0))}
	const neither = "omit=visitors,conversions&"
	for _, c := range []struct {
		query string
		want  item
	}{
		{"timeseries?", all},
		{"breakdown?by=link&", all},
		{"timeseries?" + neither, clicks},
		{"timeseries?compare=previous&" + neither, comparedClicks},
		{"breakdown?by=link&omit=conversions&", visitors},
		{"breakdown?by=link&omit=visitors&", conversions},
		{"breakdown?by=link&omit=visitors&sort=visitors&", all},
		{"breakdown?by=link&sort=revenue&" + neither, conversions},
		{"breakdown?by=link&sort=visitors&rank=change&compare=previous&" + neither, comparedVisitors},
	} {
		harness.Equal(t, c.query, harness.Get[struct{ Items []item }](t, p.Client, "/stats/"+c.query+day).Items, []item{c.want})
	}
	p.Call(t, http.MethodGet, "/stats/timeseries?omit=clicks", nil).Expect(t, http.StatusUnprocessableEntity)

	reply := p.Call(t, http.MethodGet, "/stats/summary?omit=visitors&"+day, nil)
	harness.Equal(t, "a summary, which has every measure", harness.Decode[counts](t, reply, http.StatusOK), counts{2, 1})
	if timing := reply.Header.Get("Server-Timing"); !regexp.MustCompile(`^query;dur=\d+\.\d$`).MatchString(timing) {
		t.Errorf("Server-Timing is %q", timing)
	}
}
