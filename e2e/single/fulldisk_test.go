package single

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type pipelineHealth struct {
	Dropped int64
	Stages  []struct{ Trouble string }
}

func TestTheClickStoreRecoversByItselfAfterAFullDisk(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	disk := harness.SmallDisk(t, p, 200<<20)
	harness.Must(t, p.Start())
	p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	// There is room for DuckDB's log, and then none for the checkpoint that follows it.
	harness.Must(t, disk.Fill(32<<20))
	sent := int64(0)
	for ; sent < 60_000 && (sent%500 != 0 || !strings.Contains(p.Output(), "waiting for the stores")); sent++ {
		query := ""
		for _, name := range []string{"source", "medium", "campaign", "term", "content"} {
			query += fmt.Sprintf("&utm_%s=%s", name, rand.Text()+rand.Text()+rand.Text()+rand.Text())
		}
		harness.Equal(t, "a visit", p.Visit(t, "/a?"+query[1:]).Status, http.StatusFound)
	}
	if !strings.Contains(p.Output(), "waiting for the stores") {
		t.Fatal("the disk never filled")
	}
	harness.Must(t, disk.Free())
	harness.Eventually(t, time.Minute, "stored and dropped clicks", sent, func() int64 {
		reply := p.Call(t, http.MethodGet, "/stats/summary", nil)
		if reply.Status == http.StatusServiceUnavailable {
			return 0
		}
		return harness.Decode[harness.Summary](t, reply, http.StatusOK).Clicks + harness.Get[pipelineHealth](t, p.Client, "/admin/pipeline").Dropped
	})
	awaitReadiness(t, p, "ready")
}

func TestAServerStartsOnAFullDiskAndSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	disk := harness.SmallDisk(t, p, 32<<20)
	harness.Must(t, p.Start())
	p.Create(t, harness.Object{"slug": "a", "url": "https://example.com/a"})
	harness.Must(t, p.Stop())
	harness.Must(t, disk.Fill(0))
	harness.Must(t, p.Start())
	harness.Must(t, disk.Fill(0))

	harness.Equal(t, "a visit", p.Visit(t, "/a").Status, http.StatusFound)
	awaitReadiness(t, p, "the spool is dropping clicks")
	health := harness.Get[pipelineHealth](t, p.Client, "/admin/pipeline")
	harness.Equal(t, "the stage's trouble", health.Stages[0].Trouble, "dropping")
	troubled, err := p.ReadMetric(t.Context(), `hoptrail_pipeline_troubled_stages{trouble="dropping"}`)
	harness.Must(t, err)
	harness.Equal(t, "troubled stages", troubled, 1)
	link := harness.Object{"url": "https://example.com/b"}
	harness.Equal(t, "the problem", harness.Decode[harness.Problem](t, p.Call(t, http.MethodPost, "/links", link), http.StatusServiceUnavailable).Code, "disk_full")

	harness.Must(t, disk.Free())
	p.Create(t, link)
}
