package transfer

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// turnTerm is how long other imports wait after a process was killed in its turn.
	turnTerm   = 15 * time.Second
	renewEvery = 2 * time.Second
	askEvery   = 50 * time.Millisecond
)

// inTurn runs work while no other import of the workspace, in any process, has the turn. The click store cannot say
// which rows of an insert were new, so imports take turns to look and then insert.
func (s *Service) inTurn(ctx context.Context, workspace int64, work func(context.Context) error) error {
	name, holder := "click import "+strconv.FormatInt(workspace, 10), rand.Text()
	// A term of no length lets the next import start at once. If that fails, the term runs out by itself.
	defer func() { _, _ = s.store.Lease(context.WithoutCancel(ctx), name, holder, 0) }()
	for {
		held, err := s.store.Lease(ctx, name, holder, turnTerm)
		if err != nil {
			return err
		}
		if held {
			break
		}
		if !retry.Sleep(ctx, askEvery) {
			return ctx.Err()
		}
	}
	lost := fault.New(fault.Unavailable, "busy", "The import lost its turn to store clicks. Run the file again to carry on.")
	turn, end := context.WithCancelCause(ctx)
	renewing := make(chan struct{})
	go func() {
		defer close(renewing)
		for retry.Sleep(turn, renewEvery) {
			if held, err := s.store.Lease(ctx, name, holder, turnTerm); err != nil || !held {
				end(lost)
			}
		}
	}()
	err := work(turn)
	end(nil)
	<-renewing
	if err != nil && errors.Is(context.Cause(turn), lost) {
		return lost
	}
	return err
}
