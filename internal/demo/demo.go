// Package demo fills a workspace with a made-up year of campaigns, through the real enrichment and stores.
package demo

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/note"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// MaxClicks is the largest sample.
const MaxClicks = 10_000_000_000

const batchSize = 50_000

// Config says what to fill, and with how much.
type Config struct {
	Accounts *account.Service
	Links    *link.Service
	Brands   *brand.Service
	Views    *savedview.Service
	Notes    *note.Service
	Salts    enrich.SaltStore
	Store    *clickstore.Store
	Ledger   conversion.Store
	Clicks   int64
	// Now is the end of the year.
	Now time.Time
	// Progress is told how many more clicks are stored.
	Progress func(clicks int)
}

// Summary counts what Fill made.
type Summary struct{ Links, Conversions int }

type batch struct {
	clicks      []clickstore.Click
	conversions []clickstore.Conversion
}

// Fill makes the sample links in the first workspace, and exactly the given number of clicks on them, bots included.
func Fill(ctx context.Context, config Config) (Summary, error) {
	t, err := newTraffic(config.Now.UTC())
	if err != nil {
		return Summary{}, err
	}
	if err := addExtras(ctx, config.Brands, t.placements); err != nil {
		return Summary{}, err
	}
	if err := createLinks(ctx, config, t.placements); err != nil {
		return Summary{}, err
	}
	if err := furnish(ctx, config, t.placements); err != nil {
		return Summary{}, err
	}
	summary := Summary{Links: len(t.placements)}
	// One batch is made while the other is stored.
	full, empty := make(chan *batch, 2), make(chan *batch, 2)
	empty <- &batch{}
	empty <- &batch{}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(full)
		return t.batches(ctx, config, empty, full)
	})
	group.Go(func() error {
		var last []clickstore.Conversion
		for b := range full {
			if err := config.Store.Insert(ctx, b.clicks); err != nil {
				return err
			}
			if err := config.Store.AddConversions(ctx, b.conversions); err != nil {
				return err
			}
			summary.Conversions += len(b.conversions)
			config.Progress(len(b.clicks))
			last = append(last, b.conversions...)
			last = last[max(len(last)-namedEntries, 0):]
			empty <- b
		}
		return nameCustomers(ctx, config.Ledger, last)
	})
	err = group.Wait()
	return summary, err
}

func (t *traffic) batches(ctx context.Context, config Config, empty <-chan *batch, full chan<- *batch) error {
	enricher := enrich.New(t.places, config.Salts)
	var events []click.Event
	var conversions []clickstore.Conversion
	flush := func() (err error) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case b := <-empty:
			b.conversions = append(b.conversions[:0], conversions...)
			if b.clicks, err = enricher.Append(ctx, b.clicks[:0], events); err != nil {
				return err
			}
			events, conversions = events[:0], conversions[:0]
			full <- b
			return nil
		}
	}
	err := t.each(config.Clicks, func(e *click.Event, c *clickstore.Conversion) error {
		if c != nil {
			conversions = append(conversions, history(*c, t.now)...)
		}
		if events = append(events, *e); len(events) < batchSize {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func createLinks(ctx context.Context, config Config, placements []*placement) error {
	program, err := addProgram(ctx, config.Accounts)
	if err != nil {
		return err
	}
	requests := make([]link.Request, len(placements))
	for i, p := range placements {
		fields := link.Fields{
			URL: &p.URL, Title: &p.Title, Tags: &p.Tags, Archived: &p.Archived, Rules: &p.Rules, Variants: &p.Variants, PassClickID: new(p.converts > 0),
			ExtraFields: link.ExtraFields{Metadata: &p.Metadata, Aliases: &p.Aliases, ForwardPath: &p.ForwardPath, OpenApp: &p.OpenApp, Preview: &p.Preview},
		}
		if p.slug != "" {
			fields.Slug = &p.slug
		}
		origin := &link.Import{CreatedAt: p.start, Sample: true, Folder: p.folder}
		if p.recipient != "" {
			fields.ExternalID, origin.CreatedBy = &p.recipient, program
		}
		requests[i] = link.Request{Fields: fields, Import: origin}
	}
	results, err := config.Links.CreateMany(ctx, maker, requests)
	if err != nil {
		return err
	}
	for i, result := range results {
		if result.Err != nil {
			return fmt.Errorf("sample link %q: %w", placements[i].Title, result.Err)
		}
		placements[i].stored = result.Link
	}
	return nil
}
