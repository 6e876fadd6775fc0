package outbox

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
)

const (
	// workers is how many requests one receiver gets at once.
	workers = 8
	// A worker claims a few messages, and gives back those that it has not begun after roundTime. So one request that
	// hangs holds up little, and a claim outlasts its round.
	roundTime = time.Second
	claimTerm = roundTime + TryLimit + 20*time.Second
	saveLimit = 10 * time.Second
	// longestRest bounds what a receiver can ask for.
	longestRest = 15 * time.Minute
	// outage is how long a receiver must have failed for its recovery to bring the waiting retries forward.
	outage = 10 * time.Second
)

// Portion bounds a claim. It always holds one message, however many events that has.
type Portion struct{ Messages, Events int }

var (
	oneByOne = Portion{Messages: 32, Events: 2000}
	gathered = Portion{Messages: 200, Events: 200_000}
)

// Round is what a worker did with the messages that it had claimed.
type Round struct {
	Receiver
	// Messages have their new states and tries. One that was not tried is as it was claimed.
	Messages []Message
	At       time.Time
	// Succeeded says whether any try did, and Failed whether any did not.
	Succeeded, Failed, Gone bool
	// Rest is how long nothing more is sent to the receiver's URL.
	Rest time.Duration
}

// Store is the link store, which holds the messages.
type Store interface {
	// DueReceivers returns the webhooks that are on and not resting, and those of the direct formats, that have messages due.
	DueReceivers(ctx context.Context, direct []string, now time.Time) ([]Receiver, error)
	// TakeTurn returns a webhook as it is now, and whether it may be sent to. If so, its URL rests for the gap.
	TakeTurn(ctx context.Context, webhook int64, now time.Time, gap time.Duration) (Receiver, bool, error)
	// ClaimMessages takes due messages, oldest first. Nobody else gets them before until, and then anyone may.
	ClaimMessages(ctx context.Context, q Queue, p Portion, now, until time.Time) (claim int64, messages []Message, err error)
	// FinishRound saves the messages that are still under the claim, and the state of their webhook.
	FinishRound(ctx context.Context, claim int64, r Round) error
	// FreeClaims makes all claimed messages due.
	FreeClaims(ctx context.Context, now time.Time) error
	// HastenMessages makes the webhook's waiting retries due.
	HastenMessages(ctx context.Context, q Queue, now time.Time) error
	TidyStore
}

// Sender delivers messages. Each receiver has workers of its own, so a slow one holds up no other.
type Sender struct {
	store   Store
	now     func() time.Time
	formats map[string]Format
	direct  []string

	running sync.WaitGroup
	mu      sync.Mutex
	lanes   map[Queue]*lane
	// failure is a worker's error, until the job reports it.
	failure error
}

// lane is the workers of one queue.
type lane struct {
	workers int
	// claiming keeps them from asking for the same messages.
	claiming sync.Mutex
}

// NewSender returns a sender of the formats.
func NewSender(store Store, now func() time.Time, formats ...Format) *Sender {
	s := &Sender{store: store, now: now, formats: map[string]Format{}, lanes: map[Queue]*lane{}}
	for _, f := range formats {
		if s.formats[f.Name] = f; f.Direct {
			s.direct = append(s.direct, f.Name)
		}
	}
	return s
}

// Jobs returns the work of sending and of pruning. Once they have ended, call Wait.
func (s *Sender) Jobs() []jobs.Job {
	inherited := false
	send := func(ctx context.Context, _ time.Time) error {
		// What an earlier sender had claimed need not wait for the claim to run out.
		if !inherited {
			if err := s.store.FreeClaims(ctx, s.now()); err != nil {
				return err
			}
			inherited = true
		}
		return s.Dispatch(ctx)
	}
	return []jobs.Job{
		{Name: "deliveries", Every: 250 * time.Millisecond, Run: send},
		{Name: "delivery_log", Every: 10 * time.Second, Rest: 20, Run: func(ctx context.Context, _ time.Time) error { return Tidy(ctx, s.store, s.now()) }},
	}
}

// Dispatch starts a worker for each receiver with messages due, and does not wait for them. They stop when ctx ends.
func (s *Sender) Dispatch(ctx context.Context) error {
	due, err := s.store.DueReceivers(ctx, s.direct, s.now())
	for _, to := range due {
		s.addWorker(ctx, to.Queue())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err, s.failure = cmp.Or(err, s.failure), nil
	return err
}

// Wait returns when every worker has stopped.
func (s *Sender) Wait() { s.running.Wait() }

func (s *Sender) addWorker(ctx context.Context, q Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	format, known := s.formats[q.Format]
	l := cmp.Or(s.lanes[q], &lane{})
	if !known || l.workers == workers || format.Gap > 0 && l.workers > 0 {
		return
	}
	s.lanes[q] = l
	l.workers++
	s.running.Go(func() {
		var err error
		for more := true; more && err == nil && ctx.Err() == nil; {
			more, err = s.round(ctx, q, l)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if l.workers--; l.workers == 0 {
			delete(s.lanes, q)
		}
		if ctx.Err() == nil {
			s.failure = cmp.Or(s.failure, err)
		}
	})
}

// round claims some messages, tries them and saves what came of it. It reports whether more may be waiting.
func (s *Sender) round(ctx context.Context, q Queue, l *lane) (more bool, err error) {
	format, portion := s.formats[q.Format], oneByOne
	r := Round{Receiver: Receiver{Webhook: Webhook{Format: q.Format}}}
	if q.Webhook != 0 {
		var ready bool
		if r.Receiver, ready, err = s.store.TakeTurn(ctx, q.Webhook, s.now(), format.Gap); err != nil || !ready {
			return false, err
		}
	}
	if format.Gap > 0 {
		portion = gathered
	}
	l.claiming.Lock()
	claim, messages, err := s.store.ClaimMessages(ctx, q, portion, s.now(), s.now().Add(claimTerm))
	l.claiming.Unlock()
	if err != nil || len(messages) == 0 {
		return false, err
	}
	r.Messages = messages
	full := len(messages) == portion.Messages || messages[0].Events > 1
	if format.Gap > 0 {
		s.try(ctx, &r, messages)
	} else {
		if full {
			s.addWorker(ctx, q)
		}
		for i, began := 0, time.Now(); i < len(messages) && time.Since(began) < roundTime && ctx.Err() == nil && r.Rest == 0 && !r.Gone; i++ {
			s.try(ctx, &r, messages[i:i+1])
		}
	}
	// A long backlog must not become a flood of requests to a receiver that is down.
	if full && !r.Succeeded {
		r.Rest = max(r.Rest, time.Second)
	}
	r.At, r.Rest = s.now(), max(r.Rest, format.Gap)

	// What was delivered is saved even while the process stops, or it would be sent twice.
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveLimit)
	defer cancel()
	if err := s.store.FinishRound(saving, claim, r); err != nil {
		return false, err
	}
	if r.Succeeded && !r.FailingSince.IsZero() && r.At.Sub(r.FailingSince) >= outage {
		err = s.store.HastenMessages(ctx, q, r.At)
	}
	return r.Rest == 0, err
}

// try makes one request, and notes its outcome in the messages that it carried.
func (s *Sender) try(ctx context.Context, r *Round, messages []Message) {
	limited, cancel := context.WithTimeoutCause(ctx, TryLimit, errSlow)
	defer cancel()
	began := s.now()
	o := s.formats[r.Format].Send(limited, r.Receiver, messages)
	if o.Err != nil && ctx.Err() != nil {
		// The process is stopping, which is not the receiver's failure.
		return
	}
	for i := range messages[:len(messages)-o.Left] {
		messages[i].note(o, began, s.now())
	}
	r.Succeeded, r.Failed, r.Gone = r.Succeeded || o.Err == nil, r.Failed || o.Err != nil, o.Gone
	r.Rest = min(o.Rest, longestRest)
}
