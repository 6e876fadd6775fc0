//go:build cluster

package cluster_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// flood sends pipelined visits from 250 addresses, and fails the test unless each is redirected.
func flood(t *testing.T, redirector *harness.Process, slug string, visits int) {
	const pipelined = 250
	var requests []byte
	for i := range pipelined {
		requests = fmt.Appendf(requests, "GET /%s HTTP/1.1\r\nHost: short.test\r\nUser-Agent: %s\r\nX-Forwarded-For: 81.2.69.%d\r\n\r\n", slug, harness.Browser, i)
	}
	conn, err := net.Dial("tcp", strings.TrimPrefix(redirector.LinksURL, "http://"))
	harness.Must(t, err)
	defer conn.Close()
	harness.Must(t, conn.SetDeadline(time.Now().Add(patience)))
	answers := bufio.NewReaderSize(conn, 64<<10)
	for range visits / pipelined {
		_, err := conn.Write(requests)
		harness.Must(t, err)
		for seen := 0; seen < pipelined; {
			line, err := answers.ReadSlice('\n')
			if status, found := bytes.CutPrefix(line, []byte("HTTP/1.1 ")); err != nil || (found && !bytes.HasPrefix(status, []byte("302"))) {
				t.Fatalf("a visit got %q, %v", line, err)
			} else if found {
				seen++
			}
		}
	}
}

func TestAMillionClicksWaitOnDiskWhileKafkaIsDownAndAllArrive(t *testing.T) {
	s := cluster.Fresh(t)
	api, collector := s.Prepare(t, "api"), s.Prepare(t, "collector")
	kafka := interpose(t, &s.Kafka)
	redirector := s.Prepare(t, "redirector")
	cluster.StartTogether(t, api, collector, redirector)
	l := api.Create(t, harness.Object{"url": "https://example.com/"})

	const memory, spool = "process_resident_memory_bytes", "hoptrail_spool_backlog_bytes"
	flood(t, redirector, l.Slug, 200_000)
	memoryBefore, spoolBefore := metric(t, redirector, memory), metric(t, redirector, spool)
	flood(t, redirector, l.Slug, 800_000)
	memoryGrowth, spoolGrowth := metric(t, redirector, memory)-memoryBefore, metric(t, redirector, spool)-spoolBefore
	t.Logf("the spool grew by %.0f MB, and memory by %.1f MB from %.0f MB", spoolGrowth/1e6, memoryGrowth/1e6, memoryBefore/1e6)
	if memoryGrowth > spoolGrowth/8 {
		t.Error("memory grows with the backlog")
	}

	harness.Must(t, kafka.Start())
	awaitAsOf(t, api.Client)
	harness.Equal(t, "clicks", harness.Get[harness.Summary](t, api.Client, "/stats/summary").Clicks, 1_000_000)
	harness.Equal(t, "the spool", metric(t, redirector, spool), 0)
	t.Logf("afterwards the redirector has %.0f MB, and the collector %.0f MB", metric(t, redirector, memory)/1e6, metric(t, collector, memory)/1e6)
}
