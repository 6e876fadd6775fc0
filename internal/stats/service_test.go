package stats

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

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
		err := NewService(nil, nil, nil, link.Origin{}).inTurn(t.Context(), func(ctx context.Context) error {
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
		for range parallelQuestions {
			go s.inTurn(t.Context(), func(context.Context) error { <-release; return nil }) //nolint:errcheck // It returns nil.
		}
		synctest.Wait()
		start, quick := time.Now(), func(context.Context) error { return nil }
		if err := s.inTurn(t.Context(), quick); codeOf(err) != "busy" || time.Since(start) != patience {
			t.Fatalf("with every turn taken: got %v after %s", err, time.Since(start))
		}
		close(release)
		if err := s.inTurn(t.Context(), quick); err != nil {
			t.Fatalf("once the turns are free: %v", err)
		}
	})
}
