package single

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Not parallel: it is about time, which the other tests' processes would take from it.
func TestAClickShowsWithinTwoSeconds(t *testing.T) {
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	for clicks := range int64(3) {
		p.Answers(t, "/"+l.Slug, "302 https://example.com/")
		harness.Eventually(t, 2*time.Second, "summary", harness.Summary{Clicks: clicks + 1, Visitors: 1}, func() harness.Summary {
			return harness.Get[harness.Summary](t, p.Client, "/stats/summary?link="+l.ID)
		})
	}
}

// numberedVisits are visitors who each give their visit a number of its own, as utm_content.
type numberedVisits struct {
	sent, redirected atomic.Int64
	answered         sync.Map
}

// during keeps visitors coming until the process has answered some more, and has then been interrupted.
func (v *numberedVisits) during(t *testing.T, p *harness.Process, path string, interrupt func()) {
	ctx, stop := context.WithCancel(t.Context())
	var visitors sync.WaitGroup
	defer visitors.Wait()
	defer stop()
	enough := v.redirected.Load() + 500
	for range 8 {
		visitors.Go(func() {
			for ctx.Err() == nil {
				number := strconv.FormatInt(v.sent.Add(1), 10)
				reply, err := p.Do(t.Context(), http.MethodGet, p.LinksURL+path+"?utm_content="+number, nil, "User-Agent", harness.Browser)
				if reply.Status == http.StatusFound {
					v.answered.Store(number, true)
					v.redirected.Add(1)
				} else if err == nil {
					t.Errorf("visit %s got status %d", number, reply.Status)
				}
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
	harness.Eventually(t, time.Minute, "enough redirects", true, func() bool { return v.redirected.Load() >= enough })
	interrupt()
}

// timesCounted lists a link's single clicks, and returns how often each number is among them.
func timesCounted(t *testing.T, p *harness.Process, l harness.Link) map[string]int {
	type click struct{ Dimensions map[string]string }
	counted := map[string]int{}
	for cursor := ""; ; {
		page := harness.Get[harness.List[click]](t, p.Client, "/stats/clicks?limit=1000&link="+l.ID+"&cursor="+cursor)
		for _, c := range page.Items {
			counted[c.Dimensions["utm_content"]]++
		}
		if cursor = page.NextCursor; cursor == "" {
			return counted
		}
	}
}

func TestEveryRedirectIsCountedOnceThroughKills(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	var visits numberedVisits
	for round := range 5 {
		visits.during(t, p, "/"+l.Slug, func() {
			time.Sleep(time.Duration(round) * 90 * time.Millisecond) // Each kill meets the collector at another point.
			p.Kill()
		})
		if round%2 == 1 {
			// As if each kill had come between storing a batch and noting that it is stored.
			harness.Must(t, os.RemoveAll(filepath.Join(p.Data, "spool", "position")))
		}
		harness.Must(t, p.Start())
	}
	awaitEmptySpool(t, p)

	counted := timesCounted(t, p, l)
	for number := range visits.answered.Range {
		if counted[number.(string)] == 0 {
			t.Errorf("visit %s was redirected and not counted", number)
		}
	}
	for number, times := range counted {
		if times > 1 {
			t.Errorf("visit %s is counted %d times", number, times)
		}
	}
	p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: int64(len(counted)), Visitors: 1})
}

func awaitEmptySpool(t *testing.T, p *harness.Process) {
	t.Helper()
	harness.Eventually(t, time.Minute, "bytes in the spool", 0, func() float64 {
		backlog, err := p.ReadMetric(t.Context(), "hoptrail_spool_backlog_bytes")
		harness.Must(t, err)
		return backlog
	})
}

func TestAShutdownStoresEveryClickAndLeavesNoAddressBehind(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	var visits numberedVisits
	visits.during(t, p, "/"+l.Slug, func() { harness.Must(t, p.Stop()) })
	segments, err := filepath.Glob(filepath.Join(p.Data, "spool", "*.spool"))
	harness.Must(t, err)
	harness.Equal(t, "segments left", len(segments), 0)
	harness.Must(t, p.Start())
	p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: visits.redirected.Load(), Visitors: 1})
}

func TestWithAFullSpoolRedirectsGoOnAndTheLossIsShown(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--spool-size", "1KB")
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	const visits = 200
	for range visits {
		p.Answers(t, "/"+l.Slug, "302 https://example.com/")
	}
	dropped, err := p.ReadMetric(t.Context(), "hoptrail_spool_dropped_clicks_total")
	if err != nil || dropped == 0 {
		t.Fatalf("%v clicks were dropped, %v", dropped, err)
	}
	p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: visits - int64(dropped), Visitors: 1})
	harness.Eventually(t, time.Minute, "the log tells of it", true, func() bool { return strings.Contains(p.Output(), "the spool is full") })
	harness.Eventually(t, time.Minute, "the admin sees it", true, func() bool {
		return strings.Contains(string(p.Call(t, http.MethodGet, "/admin/pipeline", nil).Body), fmt.Sprintf(`"dropped":%.0f`, dropped))
	})
}
