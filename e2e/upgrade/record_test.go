//go:build cluster

package upgrade

import (
	"archive/zip"
	"database/sql"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

var (
	release = flag.String("release", "", "a release's checkout, with its binary built, to record fixtures from")
	name    = flag.String("name", "", "the name of that release")
)

// rollupTime is ample for a release to roll up the imported days. No route says when it has.
const rollupTime = 20 * time.Second

func TestRecordFixtures(t *testing.T) {
	if *release == "" || *name == "" {
		t.Skip("this is run by make record-release")
	}
	t.Run("machine", recordMachine)
	t.Run("cluster", recordCluster)
}

func recordMachine(t *testing.T) {
	f, p := fixture(t.TempDir()), asRelease(t, harness.Prepare(t, "serve"))
	harness.Must(t, p.Start())
	links := connect(t, func() (*sql.DB, error) { return sql.Open("sqlite3", filepath.Join(p.Data, "links.sqlite")) })
	fill(t, f, p, p.Client, links)
	harness.Must(t, links.Close())
	harness.Must(t, p.Stop())
	backUp(t, f, p)
	leaveInSpool(t, f, p, waitingVisits)
	pack(t, f, "machine")
}

func recordCluster(t *testing.T) {
	f, s := fixture(t.TempDir()), cluster.Fresh(t)
	s.More = []string{"HOPTRAIL_KAFKA_PARTITIONS=1"}
	redirector, collector, api := asRelease(t, s.Prepare(t, "redirector")), asRelease(t, s.Prepare(t, "collector")), asRelease(t, s.Prepare(t, "api"))
	cluster.StartTogether(t, redirector, collector, api)
	links, clicks := connect(t, s.OpenMySQL), connect(t, s.OpenClickHouse)
	execute(t, links, "USE "+s.Name)
	execute(t, clicks, "USE "+s.Name)
	c := harness.Client{LinksURL: redirector.LinksURL, AdminURL: api.AdminURL, Key: harness.Key}
	fill(t, f, api, c, links)
	backUp(t, f, api)
	harness.Must(t, collector.Stop())
	harness.Must(t, api.Stop())

	const inTopic = 2
	follow(t, c, waitingVisits[:inTopic]...)
	write(t, f, kafkaPart, dumpTopic(t, s, len(storedVisits)+inTopic))
	harness.Must(t, redirector.Stop())
	leaveInSpool(t, f, redirector, waitingVisits[inTopic:])
	write(t, f, mysqlPart, dumpMySQL(t, links, s.Name))
	write(t, f, clickHousePart, dumpClickHouse(t, clicks, s.Name))
	pack(t, f, "cluster")
}

func asRelease(t *testing.T, p *harness.Process) *harness.Process {
	p.Program = filepath.Join(*release, "hoptrail")
	p.Env = slices.Concat(p.Env, settings(t), []string{"HOPTRAIL_INITIAL_API_KEY=" + harness.Key})
	return p
}

// fill puts everything but the waiting visits into a running release, and writes down what it handed out and answered.
func fill(t *testing.T, f fixture, api *harness.Process, c harness.Client, links *sql.DB) {
	h := handouts{Answers: map[string]any{}}
	addAccounts(t, api, &h)
	addLinks(t, c, &h)
	addClicks(t, c, &h)
	convertPastClick(t, c, links)
	time.Sleep(rollupTime)
	checkNumbers(t, c, h, stored)

	// These are the only values that the release does not write itself. Its own would expire within a month.
	const year2190 = "6942585600000"
	execute(t, links, "UPDATE sessions SET expires_at = "+year2190, "UPDATE invitations SET expires_at = "+year2190)

	sale := h.Links[saleSlug]
	for _, route := range []string{
		"/links", "/links?status=archived", "/links?status=deleted", "/links?search=lines", "/links?tag=spring", "/links/" + sale + "/history",
		"/tags", "/domains", "/workspace", "/members", "/keys", "/invitations", "/reports", "/admin/users", "/admin/blocked-hosts", "/admin/retention",
		"/stats/clicks?traffic=all&link=" + sale + "&" + allTime, "/stats/clicks?traffic=all&from=2024-03-01&to=2024-03-02",
	} {
		answer := harness.Get[map[string]any](t, c, route)
		items, _ := answer["items"].([]any)
		for _, item := range items {
			// The waiting visits and the test's own requests change these.
			delete(item.(map[string]any), "clicks")
			delete(item.(map[string]any), "last_used_at")
		}
		h.Answers[route] = answer
	}
	write(t, f, handoutsPart, h)
}

func backUp(t *testing.T, f fixture, p *harness.Process) {
	harness.Tool{Env: p.Env}.Run(t, p.Program, "backup", f.path(backupPart))
}

// leaveInSpool starts a process with a Kafka that is away, so that its clicks stay in the spool, and then kills it.
func leaveInSpool(t *testing.T, f fixture, p *harness.Process, visits []visit) {
	away, err := harness.FreeAddress()
	harness.Must(t, err)
	p.Env = append(p.Env, "HOPTRAIL_KAFKA="+away)
	harness.Must(t, p.Start())
	follow(t, p.Client, visits...)
	p.Kill()
	harness.Must(t, os.Rename(p.Data, f.path(dataPart)))
}

func write(t *testing.T, f fixture, part string, value any) {
	content, err := json.MarshalIndent(value, "", " ")
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(f.path(part), content, 0o600))
}

// pack never replaces a fixture, since what a release stored cannot change.
func pack(t *testing.T, f fixture, size string) {
	file, err := os.OpenFile(filepath.Join("testdata", *name+"-"+size+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	harness.Must(t, err)
	archive := zip.NewWriter(file)
	harness.Must(t, archive.AddFS(os.DirFS(string(f))))
	harness.Must(t, archive.Close())
	harness.Must(t, file.Close())
}
