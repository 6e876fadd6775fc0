// Package stats answers questions about clicks: it checks who asks, resolves names and dates, and labels the answers.
package stats

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Links is what statistics need from the link store.
type Links interface {
	link.VariantLog
	Folders
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
	LinkAt(ctx context.Context, a link.Address) (link.Link, error)
	LinkIDsTagged(ctx context.Context, workspace int64, tags []string) ([]int64, error)
	Taggings(ctx context.Context, workspace int64) ([]clickstore.Tagged, error)
	// DomainsEverUsed includes the default domain and removed ones, since clicks refer to them.
	DomainsEverUsed(ctx context.Context, workspace int64) ([]link.Domain, error)
	Currency(ctx context.Context, workspace int64) (currency.Settings, currency.Reference, error)
	HasSampleLinks(ctx context.Context, workspace int64) (bool, error)
}

// Clicks is what statistics need from the click store.
type Clicks interface {
	clickstore.Reader
	ListConversions(ctx context.Context, q clickstore.ConversionQuery, limit int) ([]clickstore.Conversion, error)
	ConvertingVisitors(ctx context.Context, q clickstore.Query) (int64, error)
	WithoutEvents(ctx context.Context, q clickstore.Query) (clickstore.Counts, error)
	Viewed(ctx context.Context, q clickstore.Query, slow bool) error
}

// Service answers questions about clicks.
type Service struct {
	clicks   Clicks
	links    Links
	pipeline *freshness.Monitor
	base     link.Origin

	queues queues
}

// NewService returns a service that names links by their short URL under base.
func NewService(clicks Clicks, links Links, monitor *freshness.Monitor, base link.Origin) *Service {
	return &Service{
		clicks: clicks, links: links, pipeline: monitor, base: base,
		queues: queues{inUse: map[quota]*queue{}},
	}
}

// answer resolves a request and works on it in one turn.
func answer[T any](ctx context.Context, s *Service, req Request, work func(context.Context, *view) (T, error)) (result T, err error) {
	err = s.ask(ctx, req.Actor, func(ctx context.Context) error {
		v, err := s.open(ctx, req)
		if err != nil {
			return err
		}
		result, err = work(ctx, v)
		if req.Recurring && (err == nil || ctx.Err() != nil) {
			s.noteView(ctx, v)
		}
		return err
	})
	return result, err
}

// Resolve returns the query that selects a request's clicks, for a caller that reads the store itself.
func (s *Service) Resolve(ctx context.Context, req Request) (clickstore.Query, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return clickstore.Query{}, err
	}
	return answer(ctx, s, req, func(_ context.Context, v *view) (clickstore.Query, error) { return v.query, nil })
}
