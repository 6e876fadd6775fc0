package shop

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

const (
	eventsAtOnce = 200
	// retryAfter puts an event that a store failed on behind the others.
	retryAfter = 5 * time.Second
	day        = 24 * time.Hour
)

// lifetimes bound the events of each integration. Those of counted sales stay longer, since a refund may need them.
var lifetimes = []struct {
	outcomes []inbox.Outcome
	age      time.Duration
	count    int
}{
	{[]inbox.Outcome{inbox.Counted, inbox.Repeat, inbox.Noted}, 400 * day, 1_000_000},
	{[]inbox.Outcome{inbox.Waiting}, 30 * day, 100_000},
	{[]inbox.Outcome{inbox.Ignored, inbox.Refused}, 30 * day, 10_000},
}

// Jobs returns the background work. It must run in one process at a time.
func (s *Service) Jobs() []jobs.Job {
	return []jobs.Job{
		{Name: "shop_events", Every: 500 * time.Millisecond, Run: s.applyDue},
		{Name: "shop_upkeep", Every: time.Minute, Rest: 100, Run: s.tidy},
	}
}

func (s *Service) applyDue(ctx context.Context, now time.Time) error {
	for {
		due, err := s.Store.DueShopEvents(ctx, now, eventsAtOnce)
		if err != nil || len(due) == 0 {
			return err
		}
		for _, e := range due {
			verdict, wake, err := s.apply(ctx, e, now)
			if err != nil {
				verdict, wake = e.Verdict, nil
				verdict.DueAt = now.Add(retryAfter)
			}
			if err := errors.Join(err, s.Store.SaveVerdict(ctx, e.ID, verdict, now, wake)); err != nil {
				return err
			}
		}
	}
}

func (s *Service) tidy(ctx context.Context, now time.Time) error {
	// A shop's own server may have told the ledger of a customer.
	err := s.Store.WakeKnownCustomers(ctx, now)
	for _, l := range lifetimes {
		err = errors.Join(err, s.Store.TrimShopEvents(ctx, l.outcomes, now.Add(-l.age), l.count))
	}
	return err
}
