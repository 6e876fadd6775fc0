package stats

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// parallelQuestions keeps reports from taking the processors and memory that redirects and the collector need.
	parallelQuestions = 4
	// patience is how long a question may wait for its turn, and then how long it may run.
	patience = time.Minute
)

// Work is what a turn is taken for.
type Work int

// The kinds of work. A download takes long, so only a few of the turns may be used for one.
const (
	Question Work = iota
	Download
)

// quota is how many turns a group of requests may hold at once.
type quota struct {
	group string
	// user, key or share is set if the group is that of one caller.
	user, key, share int64
	turns            int64
}

// quotasOf lists the quotas that a request counts against. The narrowest come first, so a caller's further requests wait
// behind their own, and never stand in everyone's queue.
func quotasOf(actor account.Actor, work Work) []quota {
	own := func(group string, turns int64) quota {
		return quota{group: group, user: actor.User, key: actor.Key, share: actor.Share, turns: turns}
	}
	var quotas []quota
	if work == Download {
		quotas = append(quotas, own("downloads", 1), quota{group: "all downloads", turns: parallelQuestions / 2})
	}
	if actor.Report != nil {
		// Anyone may have a report's address, so all reports together still leave the members a turn.
		quotas = append(quotas, own("report", parallelQuestions/2), quota{group: "all reports", turns: parallelQuestions - 1})
	} else {
		quotas = append(quotas, own("member", parallelQuestions-1))
	}
	return append(quotas, quota{group: "everyone", turns: parallelQuestions})
}

// queues holds a queue for each quota that a request is using or waiting for.
type queues struct {
	mu    sync.Mutex
	inUse map[quota]*queue
}

type queue struct {
	turns    *semaphore.Weighted
	requests int
}

// take waits for a turn under one quota, and returns how to give it back.
func (qs *queues) take(ctx context.Context, of quota) (giveBack func(), err error) {
	qs.mu.Lock()
	q := qs.inUse[of]
	if q == nil {
		q = &queue{turns: semaphore.NewWeighted(of.turns)}
		qs.inUse[of] = q
	}
	q.requests++
	qs.mu.Unlock()
	leave := func() {
		qs.mu.Lock()
		defer qs.mu.Unlock()
		if q.requests--; q.requests == 0 {
			delete(qs.inUse, of)
		}
	}
	if err := q.turns.Acquire(ctx, 1); err != nil {
		leave()
		return nil, err
	}
	return func() {
		q.turns.Release(1)
		leave()
	}, nil
}

// hasTurn marks the context of work that holds a turn.
type hasTurn struct{}

// InTurn runs do once few enough others are running, or returns a Throttled fault. Questions that do asks under its
// context, one at a time, use the same turn. An answer takes memory until it is sent, so do should send it too.
func (s *Service) InTurn(ctx context.Context, actor account.Actor, work Work, do func(context.Context) error) error {
	if ctx.Value(hasTurn{}) != nil {
		return do(ctx)
	}
	var held []func()
	defer func() {
		for _, giveBack := range slices.Backward(held) {
			giveBack()
		}
	}()
	waiting, stopWaiting := context.WithTimeout(ctx, patience)
	defer stopWaiting()
	for _, quota := range quotasOf(actor, work) {
		giveBack, err := s.queues.take(waiting, quota)
		if err != nil {
			busy := fault.New(fault.Throttled, "busy", "Too many reports or exports are running. Try again in a moment.")
			busy.RetryAfter = 5 * time.Second
			return busy
		}
		held = append(held, giveBack)
	}
	return do(context.WithValue(ctx, hasTurn{}, true))
}

// ask runs one question in a turn, and stops it if it takes too long.
func (s *Service) ask(ctx context.Context, actor account.Actor, question func(context.Context) error) error {
	return s.InTurn(ctx, actor, Question, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		err := question(ctx)
		if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fault.New(fault.Invalid, "query_too_slow",
				"This query was stopped after %.0f seconds. Choose a shorter range or fewer links.", patience.Seconds())
		}
		return err
	})
}
