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
	for query, want := range map[string]counts{
		"timeseries?":                                                                 {2, 1},
		"timeseries?omit=visitors,conversions&":                                       {2, 0},
		"breakdown?by=link&omit=conversions&":                                         {2, 1},
		"breakdown?by=link&omit=visitors&":                                            {2, 0},
		"breakdown?by=link&omit=visitors&sort=visitors&":                              {2, 1},
		"breakdown?by=link&omit=visitors&sort=visitors&rank=change&compare=previous&": {2, 1},
	} {
		harness.Equal(t, query, harness.Get[struct{ Items []counts }](t, p.Client, "/stats/"+query+day).Items, []counts{want})
	}
	p.Call(t, http.MethodGet, "/stats/timeseries?omit=clicks", nil).Expect(t, http.StatusUnprocessableEntity)

	reply := p.Call(t, http.MethodGet, "/stats/summary?omit=visitors&"+day, nil)
	harness.Equal(t, "a summary, which has every measure", harness.Decode[counts](t, reply, http.StatusOK), counts{2, 1})
	if timing := reply.Header.Get("Server-Timing"); !regexp.MustCompile(`^query;dur=\d+\.\d$`).MatchString(timing) {
		t.Errorf("Server-Timing is %q", timing)
	}
}
