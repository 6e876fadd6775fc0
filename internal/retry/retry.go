// Package retry repeats a call until the server behind it answers.
package retry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// logEvery keeps a long outage from filling the log.
const logEvery = 10 * time.Second

// Permanent marks an error that waiting cannot cure, such as a wrong password.
func Permanent(err error) error { return backoff.Permanent(err) }

// Until calls try until it succeeds, fails with a Permanent error or ctx ends. It logs which server it waits for.
func Until(ctx context.Context, log *slog.Logger, server string, try func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 50*time.Millisecond, time.Second
	var logged time.Time
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() },
		backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, _ time.Duration) {
			if last = err; time.Since(logged) >= logEvery {
				logged = time.Now()
				log.Warn("waiting for "+server, "error", err)
			}
		}))
	if errors.Is(err, context.DeadlineExceeded) && last != nil {
		return fmt.Errorf("%w: %w", err, last)
	}
	if err == nil && !logged.IsZero() {
		log.Info(server + " answers")
	}
	return err
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
