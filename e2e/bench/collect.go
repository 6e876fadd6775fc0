package main

import (
	"fmt"
	"math/bits"
	"net/http"
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

// benchCollector times one redirector, and then one collector that reads the same clicks from Kafka into ClickHouse.
func benchCollector(b *bench) error {
	stack, err := b.newStack()
	if err != nil {
		return err
	}
	cities := filepath.Join(b.dir, "cities.mmdb")
	if err := writeCities(cities, sized(b, 1, 4), sized(b, 5000, 50_000)); err != nil {
		return err
	}
	redirects, clicks, err := b.fillTopic(stack, sized(b, 2, 5), sized(b, 1, 4))
	if err != nil {
		return err
	}
	var collected loads
	for range sized(b, 1, 3) {
		l, err := b.collectTopic(stack, cities, clicks)
		if err != nil {
			return err
		}
		b.progress("collected %s", showRate(l.rate()))
		collected = append(collected, l)
	}
	b.reportRate("Collector on one core, Kafka to ClickHouse, with cities, beside one redirector", collected, redirects, atLeast(1.5))
	return nil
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

// fillTopic times a redirector while it only spools, and then lets it ship. It returns the number of clicks.
func (b *bench) fillTopic(stack *cluster.Stack, repeats, seconds int) (runs loads, clicks int64, err error) {
	s, err := b.newSpoolingSite(stack)
	if err != nil {
		return nil, 0, err
	}
	if err := s.warm(); err != nil {
		return nil, 0, err
	}
	for range repeats {
		l, err := s.visit(seconds)
		if err != nil {
			return nil, 0, err
		}
		runs = append(runs, l)
	}
	if clicks, err = s.redirected(); err != nil {
		return nil, 0, err
	}
	b.progress("redirected %s; shipping %d clicks", showRate(runs.rate()), clicks)
	s.Kill()
	s.Args = []string{"redirector", "--mysql", stack.MySQL, "--kafka", stack.Kafka, "--kafka-topic", stack.Name}
	if err := s.Start(); err != nil {
		return nil, 0, err
	}
	if err := s.drain(); err != nil {
		return nil, 0, err
	}
	return runs, clicks, s.Stop()
}

// collectTopic reads the topic from its start into a new database. The clock starts with the first stored batch, so
// that joining the consumer group is left out. Kafka and ClickHouse run beside it on whichever core is free.
func (b *bench) collectTopic(source *cluster.Stack, cities string, clicks int64) (l load, err error) {
	target, err := b.newStack()
	if err != nil {
		return l, err
	}
	stores := []string{"--mysql", source.MySQL, "--clickhouse", target.ClickHouse}
	p, err := b.process("collector", append(stores, "--kafka", source.Kafka, "--kafka-topic", source.Name, "--kafka-group", target.Name, "--geoip", cities)...)
	if err != nil {
		return l, err
	}
	p.Wrapper = serverCore()
	if err := p.Start(); err != nil {
		return l, err
	}
	var started time.Time
	var before load
	err = b.await("the collector", 10*time.Minute, 25*time.Millisecond, func() (bool, error) {
		stored, err := p.ReadMetric(b.ctx, "hoptrail_collector_stored_total")
		if err != nil || stored == 0 {
			return false, err
		}
		cpu, err := cpuTime(p.PID())
		if started.IsZero() {
			started, before = time.Now(), load{answered: int64(stored), cpu: cpu}
		}
		l = load{answered: int64(stored) - before.answered, took: time.Since(started), cpu: cpu - before.cpu}
		return int64(stored) >= clicks, err
	})
	if err != nil {
		return l, err
	}
	if l.answered == 0 {
		return l, fmt.Errorf("%d clicks are too few to time", clicks)
	}
	if err := p.Stop(); err != nil {
		return l, err
	}
	return l, b.checkCollected(stores, clicks)
}

// checkCollected fails unless the stores hold exactly that many clicks, each with a city.
func (b *bench) checkCollected(stores []string, clicks int64) error {
	api, err := b.process("api", stores...)
	if err != nil {
		return err
	}
	defer api.Kill()
	if err := api.Start(); err != nil {
		return err
	}
	var all, placeless harness.Summary
	if err := b.call(api.Client, http.MethodGet, "/stats/summary", nil, &all); err != nil {
		return err
	}
	if err := b.call(api.Client, http.MethodGet, "/stats/summary?city=", nil, &placeless); err != nil {
		return err
	}
	// The few visitors who draw a loopback address are taken for a proxy, and have no place.
	if all.Clicks+all.Bots != clicks || placeless.Clicks+placeless.Bots > clicks/100 {
		return fmt.Errorf("of %d clicks, %+v are counted and %+v have no city", clicks, all, placeless)
	}
	return nil
}
