package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

// benchCollector times one redirector, and then one collector that reads the same clicks from Kafka into ClickHouse. With
// an earlier build, the two take turns at that, and at reading a spool into DuckDB.
func benchCollector(b *bench) error {
	cities := filepath.Join(b.dir, "cities.mmdb")
	if err := writeCities(cities, sized(b, 1, 4), sized(b, 5000, 50_000)); err != nil {
		return err
	}
	programs := []string{""}
	if earlier := os.Getenv(earlierSetting); earlier != "" {
		programs = append(programs, earlier)
	}
	// An earlier build refuses the stores of a later one, so each has a backlog of its own.
	backlogs := make([]*backlog, len(programs))
	for i, program := range programs {
		b.program = program
		backlogs[i] = &backlog{b: b, program: program, cities: cities}
		if err := backlogs[i].fill(); err != nil {
			return err
		}
	}
	runs, err := b.inTurns(backlogs, (*backlog).intoClickHouse)
	if err != nil {
		return err
	}
	b.reportRate("Collector on one core, Kafka to ClickHouse, with cities, beside one redirector", runs[0], backlogs[0].redirects, atLeast(1.5))
	if len(backlogs) == 1 {
		return nil
	}
	b.reportCost("The collector, Kafka to ClickHouse", runs)
	if runs, err = b.inTurns(backlogs, (*backlog).intoDuckDB); err != nil {
		return err
	}
	b.reportCost("`serve` with no visitors, spool to DuckDB", runs)
	return nil
}

// inTurns collects each backlog three times. Each goes first in turn.
func (b *bench) inTurns(backlogs []*backlog, collect func(*backlog) (load, error)) ([]loads, error) {
	runs := make([]loads, len(backlogs))
	for round := range 3 {
		for turn := range backlogs {
			i := (round + turn) % len(backlogs)
			b.program = backlogs[i].program
			l, err := collect(backlogs[i])
			if err != nil {
				return nil, err
			}
			b.progress("%s collected %s, at %s a click", cmp.Or(b.program, "this build"), showRate(l.rate()), showTime(loads{l}.cpuEach()))
			runs[i] = append(runs[i], l)
		}
	}
	return runs, nil
}

func (b *bench) reportCost(what string, runs []loads) {
	ours, earlier := runs[0].cpuEach(), runs[1].cpuEach()
	b.report(row{
		what: what + ", beside the earlier build: processor time for a click", figure: showTime(ours), baseline: showTime(earlier),
		ratio: float64(ours) / float64(earlier), target: atMost(0.67),
	})
}

// writeCities gives every IPv4 address a city, in some ranges for each /16.
func writeCities(path string, perSixteen, cities int) error {
	var ranges []geotest.Range
	for i := range 223 * 256 * perSixteen {
		city, block := i*7919%cities, i/perSixteen
		ranges = append(ranges, geotest.Range{
			CIDR:    fmt.Sprintf("%d.%d.%d.0/%d", 1+block/256, block%256, i%perSixteen*256/perSixteen, 15+bits.Len(uint(perSixteen))),
			Country: string([]byte{'A' + byte(city%13), 'A' + byte(city%15)}), Region: fmt.Sprint("Region ", city%1950), City: fmt.Sprint("City ", city),
		})
	}
	return harness.WriteMMDB(path, "GeoLite2-City", ranges...)
}

// backlog is the clicks of one build's redirector, both in a topic and in a copy of its spool.
type backlog struct {
	b               *bench
	program, cities string
	stack           *cluster.Stack
	spool           string
	clicks          int64
	// redirects are the redirector's runs.
	redirects loads
}

// fill times a redirector while it only spools, and then lets it ship.
func (k *backlog) fill() (err error) {
	b := k.b
	if k.stack, err = b.newStack(); err != nil {
		return err
	}
	s, err := b.newSpoolingSite(k.stack)
	if err != nil {
		return err
	}
	if err := s.warm(); err != nil {
		return err
	}
	// The first batch is not timed, and may hold 200,000 clicks.
	for len(k.redirects) < sized(b, 2, 5) || s.answered < 450_000 {
		l, err := s.visit(sized(b, 2, 4))
		if err != nil {
			return err
		}
		k.redirects = append(k.redirects, l)
	}
	if k.clicks, err = s.redirected(); err != nil {
		return err
	}
	b.progress("redirected %s; shipping %d clicks", showRate(k.redirects.rate()), k.clicks)
	s.Kill()
	k.spool = filepath.Join(b.dir, k.stack.Name)
	if err := os.CopyFS(k.spool, os.DirFS(filepath.Join(s.Data, "spool"))); err != nil {
		return err
	}
	s.Args = []string{"redirector", "--mysql", k.stack.MySQL, "--kafka", k.stack.Kafka, "--kafka-topic", k.stack.Name}
	if err := s.Start(); err != nil {
		return err
	}
	if err := s.drain(); err != nil {
		return err
	}
	return s.Stop()
}

// intoClickHouse reads the topic from its start into a new database. Kafka and ClickHouse run beside it on whichever core is free.
func (k *backlog) intoClickHouse() (l load, err error) {
	target, err := k.b.newStack()
	if err != nil {
		return l, err
	}
	stores := []string{"--mysql", k.stack.MySQL, "--clickhouse", target.ClickHouse}
	p, err := k.b.process("collector", append(stores,
		"--kafka", k.stack.Kafka, "--kafka-topic", k.stack.Name, "--kafka-group", target.Name, "--geoip", k.cities)...)
	if err != nil {
		return l, err
	}
	if l, err = k.collect(p); err != nil {
		return l, err
	}
	if err := p.Stop(); err != nil {
		return l, err
	}
	api, err := k.b.process("api", stores...)
	if err != nil {
		return l, err
	}
	defer api.Kill()
	if err := api.Start(); err != nil {
		return l, err
	}
	return l, k.check(api.Client)
}

// intoDuckDB starts "serve" on a copy of the spool, with a new file of clicks.
func (k *backlog) intoDuckDB() (l load, err error) {
	p, err := k.b.process("serve", "--mysql", k.stack.MySQL, "--geoip", k.cities)
	if err != nil {
		return l, err
	}
	if err := os.CopyFS(filepath.Join(p.Data, "spool"), os.DirFS(k.spool)); err != nil {
		return l, err
	}
	if l, err = k.collect(p); err != nil {
		return l, err
	}
	return l, errors.Join(k.check(p.Client), p.Stop())
}

// collect runs a process on the server's core until it has stored the backlog. The clock starts with the first stored
// batch, so that starting and joining the consumer group are left out.
func (k *backlog) collect(p *harness.Process) (l load, err error) {
	// Each run has a new click store, which a build must be told to take if it is recent enough to notice.
	if help, _ := exec.Command(k.program, "serve", "--help").Output(); k.program == "" || bytes.Contains(help, []byte("--adopt")) {
		p.Args = append(p.Args, "--adopt", "clicks")
	}
	p.Wrapper = serverCore()
	if err := p.Start(); err != nil {
		return l, err
	}
	var started time.Time
	var before load
	err = k.b.await("the collector", 10*time.Minute, 25*time.Millisecond, func() (bool, error) {
		stored, err := p.ReadMetric(k.b.ctx, "hoptrail_collector_stored_total")
		if err != nil || stored == 0 {
			return false, err
		}
		cpu, err := cpuTime(p.PID())
		if started.IsZero() {
			started, before = time.Now(), load{answered: int64(stored), cpu: cpu}
		}
		l = load{answered: int64(stored) - before.answered, took: time.Since(started), cpu: cpu - before.cpu}
		return int64(stored) >= k.clicks, err
	})
	if err == nil && l.answered == 0 {
		err = fmt.Errorf("%d clicks are too few to time", k.clicks)
	}
	return l, err
}

// check fails unless the statistics hold exactly the backlog's clicks, each with a city.
func (k *backlog) check(api harness.Client) error {
	var all, placeless harness.Summary
	if err := k.b.call(api, http.MethodGet, "/stats/summary", nil, &all); err != nil {
		return err
	}
	if err := k.b.call(api, http.MethodGet, "/stats/summary?city=", nil, &placeless); err != nil {
		return err
	}
	// The few visitors who draw a loopback address are taken for a proxy, and have no place.
	if all.Clicks+all.Bots != k.clicks || placeless.Clicks+placeless.Bots > k.clicks/100 {
		return fmt.Errorf("of %d clicks, %+v are counted and %+v have no city", k.clicks, all, placeless)
	}
	return nil
}
