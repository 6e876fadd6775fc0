// Package collector moves clicks from the spool or from Kafka into the click store: read a batch, enrich it, store it,
// acknowledge it. A crash at any point repeats clicks, which the store removes, and loses none.
package collector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// A batch that a backlog has made large is stored in parts, so that one is enriched while the click store writes another.
const (
	partClicks    = 50_000
	parallelParts = 2
)

// Source holds encoded clicks until they are committed. It decides the size and pace of batches.
type Source interface {
	// Fetch waits for a batch, which is valid until the next Fetch. Once ctx has ended it returns what it wants to
	// have stored before the process stops, and then ctx's error.
	Fetch(ctx context.Context) ([][]byte, error)
	// Commit gives up the last batch.
	Commit(ctx context.Context) error
}

// ClickStore keeps the first version of each click.
type ClickStore interface {
	Insert(ctx context.Context, clicks []clickstore.Click) error
}

// LinkStore holds the salts and the excluded networks, and knows which clicks may no longer be stored.
type LinkStore interface {
	enrich.SaltStore
	enrich.NetworkStore
	DeleteSalts(ctx context.Context, now time.Time) error
	Horizon(ctx context.Context, now time.Time) (retention.Horizon, error)
	PurgedBetween(ctx context.Context, least, greatest int64, limit int) ([]int64, error)
	PurgedAmong(ctx context.Context, links []int64) ([]int64, error)
	DeletedWorkspaces(ctx context.Context) ([]int64, error)
}

// Config is what a collector works with.
type Config struct {
	Source Source
	Clicks ClickStore
	Links  LinkStore
	Places enrich.Places
	// AsideFolder receives the records that cannot be read.
	AsideFolder string
	// DrainTime is how long Run may go on once its context has ended.
	DrainTime time.Duration
	Log       *slog.Logger
	Metrics   prometheus.Registerer
}

// Collector is one consumer of a source.
type Collector struct {
	config   Config
	enricher *enrich.Enricher
	aside    *aside
	metrics  metrics
	// batches are pooled so that the memory of a burst is given back once it is over.
	batches sync.Pool
}

type batch struct {
	events []click.Event
	clicks []clickstore.Click
}

// New returns a collector.
func New(config Config) *Collector {
	c := &Collector{
		config:   config,
		enricher: enrich.New(config.Places, config.Links).Excluding(config.Links),
		aside:    newAside(config.AsideFolder, config.Log),
		batches:  sync.Pool{New: func() any { return new(batch) }},
	}
	c.metrics = newMetrics(config.Metrics, c.SetAside)
	return c
}

// SetAside returns how many records could not be read since the process started.
func (c *Collector) SetAside() int64 { return c.aside.count.Load() }

// Run collects until ctx ends, and then drains the source for at most DrainTime. It waits out every failure.
func (c *Collector) Run(ctx context.Context) error {
	working, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(c.config.DrainTime, giveUp) })()
	var tidying sync.WaitGroup
	defer tidying.Wait()
	tidying.Go(func() { c.tidy(ctx) })

	for {
		records, err := c.fetch(ctx, working)
		if err != nil {
			return nil
		}
		if c.collect(working, records) != nil || working.Err() != nil {
			c.config.Log.Warn("stopped before all clicks were stored; the rest are kept for the next start")
			return nil
		}
	}
}

// fetch fails only when there is nothing more to do.
func (c *Collector) fetch(ctx, working context.Context) (records [][]byte, err error) {
	err = retry.Until(working, c.config.Log, "the source of clicks", func() error {
		if records, err = c.config.Source.Fetch(ctx); err != nil && ctx.Err() != nil {
			return retry.Permanent(err)
		}
		return err
	})
	return records, err
}

// collect fails only when ctx ends.
func (c *Collector) collect(ctx context.Context, records [][]byte) error {
	started := time.Now()
	var stored atomic.Int64
	var parts errgroup.Group
	parts.SetLimit(parallelParts)
	for part := range slices.Chunk(records, partClicks) {
		parts.Go(func() error {
			count, err := c.collectPart(ctx, part)
			stored.Add(int64(count))
			return err
		})
	}
	if err := parts.Wait(); err != nil {
		return err
	}
	c.metrics.stored.Add(float64(stored.Load()))
	c.metrics.batchTime.Observe(time.Since(started).Seconds())
	// After a failed commit the batch comes again at worst, or a later commit covers it.
	if err := c.config.Source.Commit(ctx); err != nil {
		c.config.Log.Warn("stored clicks were not acknowledged, and may be read again", "error", err)
	}
	return nil
}

func (c *Collector) collectPart(ctx context.Context, records [][]byte) (stored int, err error) {
	b := c.batches.Get().(*batch)
	defer c.batches.Put(b)
	c.decode(b, records, time.Now())
	// Every try screens the clicks again, since a link may be purged while the click store is down.
	err = retry.Until(ctx, c.config.Log, "the stores", func() error {
		err := c.store(ctx, b)
		if err != nil {
			c.metrics.failures.Inc()
		}
		return err
	})
	return len(b.events), err
}

func (c *Collector) decode(b *batch, records [][]byte, now time.Time) {
	b.events = slices.Grow(b.events[:0], len(records))
	latest := now.AddDate(1, 0, 0)
	for _, record := range records {
		event, err := click.Decode(record)
		if err == nil {
			err = plausible(&event, latest)
		}
		if err != nil {
			c.aside.keep(record, err)
			continue
		}
		b.events = append(b.events, event)
	}
}

// plausible refuses what no redirector writes. A store that cannot hold such a time would refuse its batch for ever.
func plausible(e *click.Event, latest time.Time) error {
	if e.Workspace <= 0 || e.Link <= 0 || e.Domain <= 0 {
		return errors.New("the click names no link")
	}
	if e.Time.Unix() <= 0 || e.Time.After(latest) {
		return fmt.Errorf("the click is dated in the year %d", e.Time.Year())
	}
	return nil
}

func (c *Collector) store(ctx context.Context, b *batch) (err error) {
	if err := c.screen(ctx, b); err != nil {
		return fmt.Errorf("link store: %w", err)
	}
	if b.clicks, err = c.enricher.Append(ctx, b.clicks[:0], b.events); err != nil {
		return fmt.Errorf("link store: %w", err)
	}
	if len(b.clicks) == 0 {
		return nil
	}
	if err := c.config.Clicks.Insert(ctx, b.clicks); err != nil {
		return fmt.Errorf("click store: %w", err)
	}
	return nil
}
