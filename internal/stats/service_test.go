package stats

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

func codeOf(err error) string {
	if f, ok := errors.AsType[*fault.Error](err); ok {
		return f.Code
	}
	return ""
}

func TestASlowQueryIsStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := NewService(nil, nil, nil, link.Origin{}).ask(t.Context(), account.Actor{}, func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if codeOf(err) != "query_too_slow" {
			t.Fatalf("got %v", err)
		}
	})
}

func TestOnlyAFewQueriesRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, release := NewService(nil, nil, nil, link.Origin{}), make(chan struct{})
		for user := range int64(parallelQuestions) {
			go s.ask(t.Context(), account.Actor{User: user + 1}, func(context.Context) error { <-release; return nil }) //nolint:errcheck // It returns nil.
		}
		synctest.Wait()
		start, quick := time.Now(), func(context.Context) error { return nil }
		if err := s.ask(t.Context(), account.Actor{Key: 1}, quick); codeOf(err) != "busy" || time.Since(start) != patience {
			t.Fatalf("with every turn taken: got %v after %s", err, time.Since(start))
		}
		close(release)
		if err := s.ask(t.Context(), account.Actor{Key: 1}, quick); err != nil {
			t.Fatalf("once the turns are free: %v", err)
		}
	})
}

func TestNoCallerUsesUpEveryonesTurns(t *testing.T) {
	report := func(id int64) account.Actor { return account.Actor{Share: id, Report: &account.Scope{Link: id}} }
	ann, bob, key := account.Actor{User: 1}, account.Actor{User: 2}, account.Actor{Key: 1}
	for name, c := range map[string]struct {
		greedy  []account.Actor
		work    Work
		running int32
		other   account.Actor
		wants   Work
	}{
		"a member's questions":     {[]account.Actor{ann}, Question, 3, key, Question},
		"a report's questions":     {[]account.Actor{report(1)}, Question, 2, report(2), Question},
		"many reports' questions":  {[]account.Actor{report(1), report(2), report(3)}, Question, 3, ann, Question},
		"a report's downloads":     {[]account.Actor{report(1)}, Download, 1, ann, Download},
		"many callers' downloads":  {[]account.Actor{ann, bob, key}, Download, 2, report(1), Question},
		"a member's own downloads": {[]account.Actor{ann}, Download, 1, ann, Question},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, release := NewService(nil, nil, nil, link.Origin{}), make(chan struct{})
			var running atomic.Int32
			for i := range 30 {
				actor := c.greedy[i%len(c.greedy)]
				go s.InTurn(t.Context(), actor, c.work, func(ctx context.Context) error { //nolint:errcheck // It returns nil.
					// A question inside a turn must not wait for a second one.
					return s.ask(ctx, actor, func(context.Context) error { running.Add(1); <-release; return nil })
				})
			}
			synctest.Wait()
			if running.Load() != c.running {
				t.Errorf("%s: %d run at once, want %d", name, running.Load(), c.running)
			}
			if err := s.InTurn(t.Context(), c.other, c.wants, func(context.Context) error { return nil }); err != nil {
				t.Errorf("%s: another request gets %v", name, err)
			}
			close(release)
			synctest.Wait()
			if len(s.queues.inUse) > 0 {
				t.Errorf("%s: %d queues are left", name, len(s.queues.inUse))
			}
		})
	}
}
