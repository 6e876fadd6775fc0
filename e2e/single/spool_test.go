package single

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func droppedClicks(t *testing.T, p *harness.Process) int64 {
	t.Helper()
	return harness.Get[struct{ Dropped int64 }](t, p.Client, "/stats/status").Dropped
}

// visitTogether sends visits from eight visitors at once, so that their clicks share writes.
func visitTogether(t *testing.T, p *harness.Process, l harness.Link, visits int) {
	var visitors sync.WaitGroup
	for range 8 {
		visitors.Go(func() {
			for range visits / 8 {
				reply, err := p.Do(t.Context(), http.MethodGet, p.LinksURL+"/"+l.Slug, nil, "User-Agent", harness.Browser)
				if reply.Status != http.StatusFound {
					t.Errorf("a visit got %d, %v", reply.Status, err)
					return
				}
			}
		})
	}
	visitors.Wait()
}

// startUnready waits only for the API, since a process on a full disk need not call itself ready.
func startUnready(t *testing.T, p *harness.Process) {
	t.Helper()
	harness.Must(t, p.Launch())
	harness.Eventually(t, time.Minute, "the API's status", http.StatusOK, func() int {
		reply, _ := p.Send(t.Context(), http.MethodGet, "/stats/status", nil)
		return reply.Status
	})
}

func TestOnAFullDiskEveryRedirectIsStoredOrCountedAsDroppedThroughKills(t *testing.T) {
	t.Parallel()
	for name, removed := range map[string][]string{"an existing spool": nil, "a spool that begins on the full disk": {"spool", "spool-id"}} {
		t.Run(name, func(t *testing.T) {
			p := harness.Prepare(t, "serve")
			disk := harness.SmallDisk(t, p, 64<<20)
			harness.Must(t, p.Start())
			l := p.Create(t, harness.Object{"url": "https://example.com/"})
			harness.Must(t, p.Stop())
			for _, name := range removed {
				harness.Must(t, os.RemoveAll(filepath.Join(disk.Data, name)))
			}

			harness.Must(t, disk.Fill(0))
			startUnready(t, p)
			for round := range int64(3) {
				harness.Must(t, disk.Fill(0))
				visitTogether(t, p, l, 200)
				p.Kill()
				harness.Must(t, disk.Fill(0))
				startUnready(t, p)
				harness.Equal(t, "dropped, after a kill", droppedClicks(t, p), 200*(round+1))
			}

			// Room for a few clicks, so that the disk fills in the middle of a write.
			harness.Must(t, disk.Free())
			p.Kill()
			harness.Must(t, p.Start())
			harness.Must(t, disk.Fill(8<<10))
			visitTogether(t, p, l, 400)
			p.Kill()
			harness.Must(t, disk.Fill(0))
			startUnready(t, p)

			harness.Must(t, disk.Free())
			redirects := int64(1000)
			harness.Eventually(t, time.Minute, "the spool takes clicks again", true, func() bool {
				before := droppedClicks(t, p)
				p.Answers(t, "/"+l.Slug, "302 https://example.com/")
				redirects++
				return droppedClicks(t, p) == before
			})
			harness.Must(t, p.Ready())
			awaitEmptySpool(t, p)
			dropped := droppedClicks(t, p)
			p.AwaitSummary(t, "", harness.Summary{Clicks: redirects - dropped, Visitors: 1})
			harness.Must(t, p.Stop())
			harness.Must(t, p.Start())
			harness.Equal(t, "dropped, after a restart with room", droppedClicks(t, p), dropped)
		})
	}
}

func TestARemovedSpoolIsMadeAgain(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l, folder := p.Create(t, harness.Object{"url": "https://example.com/"}), filepath.Join(p.Data, "spool")
	visitTogether(t, p, l, 16)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 16, Visitors: 1})
	harness.Must(t, os.Rename(folder, folder+"-removed"))
	visitTogether(t, p, l, 16)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 32, Visitors: 1})
	harness.Equal(t, "dropped", droppedClicks(t, p), 0)
	mark, err := os.ReadFile(filepath.Join(folder+"-removed", "install"))
	harness.Must(t, err)
	harness.Eventually(t, time.Minute, "the install that the new folder is marked for", string(mark), func() string {
		again, _ := os.ReadFile(filepath.Join(folder, "install"))
		return string(again)
	})

	harness.Must(t, p.Stop())
	harness.Must(t, os.RemoveAll(folder))
	harness.Must(t, p.Start())
	for _, text := range []string{"has been made again", "any clicks that waited in it are lost"} {
		harness.Equal(t, "times that the log says "+text, strings.Count(p.Output(), text), 1)
	}
}

func TestIdleVisitorsNeitherTakeTheSpoolsFilesNorKeepOthersOut(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	p.Wrapper = []string{"prlimit", "--nofile=256"}
	harness.Must(t, p.Start())
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	for range 400 {
		idle, err := net.Dial("tcp", strings.TrimPrefix(p.LinksURL, "http://"))
		harness.Must(t, err)
		defer idle.Close()
	}
	visitTogether(t, p, l, 80)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 80, Visitors: 1})
	harness.Equal(t, "dropped", droppedClicks(t, p), 0)
}

func TestIdleCallersOfTheAPILeaveTheSpoolItsFiles(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	p.Wrapper = []string{"prlimit", "--nofile=256"}
	harness.Must(t, p.Start())
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	// Every other one has shown a key and had its answer, which exempts it from the allowance for strangers.
	for i := range 600 {
		idle, err := net.Dial("tcp", strings.TrimPrefix(p.AdminURL, "http://"))
		harness.Must(t, err)
		defer idle.Close()
		if i%2 == 0 {
			harness.Must(t, idle.SetDeadline(time.Now().Add(9*time.Second)))
			fmt.Fprintf(idle, "GET /api/v1/domains HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n", p.Key)
			_, err = idle.Read(make([]byte, 1))
			harness.Must(t, err)
		}
	}
	visitTogether(t, p, l, 80)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 80, Visitors: 1})
	harness.Equal(t, "dropped", droppedClicks(t, p), 0)
}
