package single

import (
	"net/url"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheDemoMakesAYearOfMarkedSampleData(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	harness.Fails(t, "--clicks must be", nil, "demo", "--data", p.Data, "--clicks", "0")
	harness.Succeeds(t, "hoptrail serve --data "+p.Data, nil, "demo", "--data", p.Data, "--clicks", "5000")
	harness.Fails(t, "already has links", nil, "demo", "--data", p.Data)
	harness.Must(t, p.Start())

	year := "from=" + time.Now().UTC().AddDate(-1, 0, -2).Format(time.DateOnly) + "&to=" + time.Now().UTC().Format(time.DateOnly)
	summary := harness.Get[struct{ Clicks, Visitors, Bots, Conversions int64 }](t, p.Client, "/stats/summary?"+year)
	if summary.Clicks+summary.Bots != 5000 || summary.Bots == 0 || summary.Visitors >= summary.Clicks || summary.Conversions == 0 {
		t.Fatalf("%+v", summary)
	}
	type sampleLink struct {
		ID       string
		Sample   bool
		Clicks   int64
		Variants []any
	}
	var total, tested int64
	for _, status := range []string{"active", "archived"} {
		for _, l := range harness.Get[harness.List[sampleLink]](t, p.Client, "/links?limit=1000&status="+status).Items {
			harness.Equal(t, "marked as a sample", l.Sample, true)
			if total += l.Clicks; len(l.Variants) > 0 {
				for _, variant := range harness.Get[harness.List[harness.Summary]](t, p.Client, "/stats/variants?link="+l.ID).Items {
					tested += variant.Clicks
				}
			}
		}
	}
	harness.Equal(t, "the links' totals", total, summary.Clicks)
	// The 50 clicks kept for the mailing's scanners are enough for four, who each open its eight links.
	harness.Equal(t, "the mailing's scanners", p.ClicksBy(t, "bot", year+"&traffic=bot&tag=scanned-mailing")["Link scanner"], 4*8)
	harness.Equal(t, "the A/B test's clicks", tested, harness.Get[harness.Summary](t, p.Client, "/stats/summary?variant.not=&"+year).Clicks)
	for by, value := range map[string]string{
		"city": "CN/Shanghai/Shanghai", "app": "WeChat", "trigger": "qr", "variant": "Short form", "channel": "email", "device": "tablet", "bot": "Googlebot", "bot_reason": "scanner",
	} {
		if got := harness.Get[harness.Summary](t, p.Client, "/stats/summary?"+year+"&"+by+"="+url.QueryEscape(value)); got.Clicks+got.Bots == 0 {
			t.Errorf("no click has the %s %q", by, value)
		}
	}
	// This comes last, since its visits are clicks.
	checkSampleFeatures(t, p.Client)
}
