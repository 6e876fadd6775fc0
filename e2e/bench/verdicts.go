package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/internal/verdict"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// benchVerdicts sets the processor time of the job "verdicts" beside that of a collector that never waits for clicks.
// The binary has both in one process, where their times cannot be told apart. So they take turns in this one.
func benchVerdicts(b *bench) error {
	own := func() (time.Duration, error) { return cpuTime(os.Getpid()) }
	embedded, err := duckdb.Open(b.ctx, filepath.Join(b.dir, "clicks.duckdb"), duckdb.Options{Memory: 1 << 30, Threads: 1})
	if err != nil {
		return err
	}
	defer embedded.Close()
	if err := b.judgeAtFullRate("DuckDB", embedded, own, func() error { return nil }); err != nil {
		return err
	}
	stack, err := b.newStack()
	if err != nil {
		return err
	}
	served, err := clickhouse.Open(b.ctx, stack.ClickHouse, slog.Default())
	if err != nil {
		return err
	}
	defer served.Close()
	server, err := stack.OpenClickHouse()
	if err != nil {
		return err
	}
	defer server.Close()
	return b.judgeAtFullRate("ClickHouse", served, func() (time.Duration, error) {
		var micros int64
		const sql = "SELECT toInt64(sum(value)) FROM system.events WHERE event IN ('UserTimeMicroseconds', 'SystemTimeMicroseconds')"
		if err := server.QueryRowContext(b.ctx, sql).Scan(&micros); err != nil {
			return 0, err
		}
		here, err := own()
		return here + time.Duration(micros)*time.Microsecond, err
	}, func() error {
		return b.await("ClickHouse's merges", time.Minute, 200*time.Millisecond, func() (bool, error) {
			var merges uint64
			err := server.QueryRowContext(b.ctx, "SELECT count() FROM system.merges").Scan(&merges)
			return merges == 0, err
		})
	})
}

func (b *bench) judgeAtFullRate(engine string, clicks *clickstore.Store, cpu func() (time.Duration, error), awaitMerges func() error) error {
	links, err := sqlstore.OpenSQLite(b.ctx, filepath.Join(b.dir, engine+".db"))
	if err != nil {
		return err
	}
	defer links.Close()
	cities := filepath.Join(b.dir, "cities.mmdb")
	if err := writeCities(cities, 1, 5000); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	f := &flood{
		job: verdict.NewJudge(clicks, links).Jobs()[0], cpu: cpu, awaitMerges: awaitMerges, stop: stop, random: rand.New(rand.NewPCG(1, 2)),
		start: time.Now().Truncate(24 * time.Hour), length: sized(b, 30*time.Second, 6*time.Minute), lastVisit: map[[4]byte]chromeVisit{},
	}
	if err := collector.New(collector.Config{
		Source: f, Clicks: clicks, Links: links, Places: geo.Open([]string{cities}, b.dir, slog.Default()), AsideFolder: b.dir, DrainTime: time.Minute, Log: slog.Default(), Metrics: prometheus.NewRegistry(),
	}).Run(ctx); err != nil || f.err != nil {
		return fmt.Errorf("collecting and judging: %w", cmp.Or(err, f.err))
	}
	totals, err := clicks.Totals(b.ctx, clickstore.Query{Workspace: 1, From: f.start, To: f.start.Add(time.Hour)})
	if err != nil {
		return err
	}
	if totals.Bots != f.scans+f.twins || totals.Clicks+totals.Bots != f.clicks {
		return fmt.Errorf("of %d clicks, %d by scanners and %d by their twins, the store counts %+v", f.clicks, f.scans, f.twins, totals)
	}
	b.report(row{
		what:   fmt.Sprintf("The job verdicts beside the collector, %s, %s: processor time", engine, showRate(float64(f.clicks)/f.clock.Seconds())),
		figure: showTime(f.judging), baseline: showTime(f.collecting), ratio: float64(f.judging) / float64(f.collecting), target: atMost(0.1),
	})
	return nil
}

// flood is a source that always has a batch, and that runs the job between two batches whenever it is due.
type flood struct {
	job jobs.Job
	cpu func() (time.Duration, error)
	// awaitMerges comes before and after a round, so that each side pays for the merges that its own writes have caused.
	awaitMerges func() error
	stop        func()
	random      *rand.Rand

	// The clicks' clock runs from start, for length, and only while the collector works.
	start              time.Time
	length, clock, due time.Duration
	handedAt           time.Time
	handedCPU          time.Duration

	clicks, scans       int64
	collecting, judging time.Duration
	err                 error

	twins     int64
	lastVisit map[[4]byte]chromeVisit
}

type chromeVisit struct {
	at      time.Duration
	scanner bool
}

// noteTwin counts the people who by chance click with a scanner's address and agent during its sweep. There are a few
// among 20 million, and the rules must take their clicks for a part of the sweep.
func (f *flood) noteTwin(ip netip.Addr, scanner bool) {
	const longestPauseInASweep = 2500 * time.Millisecond
	if last, ok := f.lastVisit[ip.As4()]; ok && last.scanner != scanner && f.clock-last.at <= longestPauseInASweep {
		f.twins++
	}
	f.lastVisit[ip.As4()] = chromeVisit{f.clock, scanner}
}

func (f *flood) Fetch(ctx context.Context) ([][]byte, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var records [][]byte
	for len(records) < 20_000 {
		e := click.Event{
			Time: f.start.Add(f.clock), Workspace: 1, Domain: 1, Link: 1 + f.random.Int64N(100_000), Destination: trafficURL(0), UserAgent: harness.Browser, Language: "en-US,en;q=0.9",
			// No address from 60.0.0.0 to 99.255.255.255 is a sign of anything.
			IP: netip.AddrFrom4([4]byte{byte(60 + f.random.IntN(40)), byte(f.random.Uint32()), byte(f.random.Uint32()), byte(f.random.Uint32())}),
		}
		// One click in a hundred is a scanner's, which opens ten links.
		links := 1
		if f.random.IntN(1000) == 0 {
			links, f.scans = 10, f.scans+10
		} else if agent := trafficAgent(f.random); !strings.Contains(agent, "Googlebot") {
			e.UserAgent = agent
		}
		if e.UserAgent == harness.Browser {
			f.noteTwin(e.IP, links > 1)
		}
		for range links {
			e.ID, e.Link = f.random.Uint64(), e.Link+1
			records = append(records, click.Append(nil, &e))
		}
	}
	f.clicks += int64(len(records))
	f.handedAt, f.handedCPU = time.Now(), f.readCPU()
	return records, nil
}

func (f *flood) Commit(ctx context.Context) error {
	f.clock += time.Since(f.handedAt)
	due := f.clock >= min(f.due, f.length)
	if due {
		f.err = cmp.Or(f.err, f.awaitMerges())
	}
	before := f.readCPU()
	f.collecting += before - f.handedCPU
	if due {
		began := time.Now()
		f.err = cmp.Or(f.err, f.job.Run(ctx, began))
		took := time.Since(began)
		f.err = cmp.Or(f.err, f.awaitMerges())
		f.judging += f.readCPU() - before
		f.due = f.clock + f.job.Pause(took)
	}
	if f.clock >= f.length || f.err != nil {
		f.stop()
	}
	return nil
}

func (f *flood) readCPU() time.Duration {
	used, err := f.cpu()
	f.err = cmp.Or(f.err, err)
	return used
}
