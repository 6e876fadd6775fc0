// Package stats answers questions about clicks: it checks who asks, resolves names and dates, and labels the answers.
package stats

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// parallelQuestions keeps reports from taking the processors and memory that redirects and the collector need.
	parallelQuestions = 4
	// patience is how long a question may wait for its turn, and then how long it may run.
	patience = time.Minute
)

// Links is what statistics need from the link store.
type Links interface {
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
	LinkIDsTagged(ctx context.Context, workspace int64, tags []string) ([]int64, error)
	Taggings(ctx context.Context, workspace int64) ([]clickstore.Tagged, error)
	// DomainsEverUsed includes the default domain and removed ones, since clicks refer to them.
	DomainsEverUsed(ctx context.Context, workspace int64) ([]link.Domain, error)
	HasSampleLinks(ctx context.Context, workspace int64) (bool, error)
}

// Service answers questions about clicks.
type Service struct {
	clicks   clickstore.Reader
	links    Links
	pipeline *freshness.Monitor
	base     link.Origin

	turns *semaphore.Weighted
}

// NewService returns a service that names links by their short URL under base.
func NewService(clicks clickstore.Reader, links Links, monitor *freshness.Monitor, base link.Origin) *Service {
	return &Service{
		clicks: clicks, links: links, pipeline: monitor, base: base,
		turns: semaphore.NewWeighted(parallelQuestions),
	}
}

// answer resolves a request and works on it in one turn.
func answer[T any](ctx context.Context, s *Service, req Request, work func(context.Context, *view) (T, error)) (result T, err error) {
	err = s.inTurn(ctx, func(ctx context.Context) error {
		v, err := s.open(ctx, req)
		if err == nil {
			result, err = work(ctx, v)
		}
		return err
	})
	return result, err
}

// inTurn runs work once few enough others are running, and stops it if it takes too long.
func (s *Service) inTurn(ctx context.Context, work func(context.Context) error) error {
	waiting, stopWaiting := context.WithTimeout(ctx, patience)
	defer stopWaiting()
	if err := s.turns.Acquire(waiting, 1); err != nil {
		busy := fault.New(fault.Throttled, "busy", "Too many reports are running. Try again in a moment.")
		busy.RetryAfter = 5 * time.Second
		return busy
	}
	defer s.turns.Release(1)

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := work(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Invalid, "query_too_slow",
			"This query was stopped after %.0f seconds. Choose a shorter range or fewer links.", patience.Seconds())
	}
	return err
}

// Resolve returns the query that selects a request's clicks, for a caller that reads the store itself.
func (s *Service) Resolve(ctx context.Context, req Request) (clickstore.Query, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return clickstore.Query{}, err
	}
	return answer(ctx, s, req, func(_ context.Context, v *view) (clickstore.Query, error) { return v.query, nil })
}
