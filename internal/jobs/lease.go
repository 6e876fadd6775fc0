package jobs

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	// leaseTerm is how long jobs pause after their runner is killed.
	leaseTerm  = 6 * time.Second
	renewEvery = time.Second
)

// underLease runs work whenever this process holds the lease, until ctx ends. Work's context ends with the lease.
func (r *Runner) underLease(ctx context.Context, name string, work func(context.Context)) {
	holder := rand.Text()
	// An answer that comes late says nothing about who holds the lease now.
	lease := func(ctx context.Context, term time.Duration) bool {
		ctx, cancel := context.WithTimeout(ctx, leaseTerm/2)
		defer cancel()
		held, err := r.store.Lease(ctx, name, holder, term)
		if err != nil {
			r.log.Debug("cannot take a lease", "jobs", name, "error", err)
		}
		return held && err == nil
	}
	for ok := true; ok; ok = retry.Sleep(ctx, renewEvery) {
		if !lease(ctx, leaseTerm) {
			continue
		}
		r.log.Info("this process now runs a group of jobs", "jobs", name)
		held, lose := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			work(held)
		}()
		for renewed := true; renewed; {
			renewed = retry.Sleep(ctx, renewEvery) && lease(ctx, leaseTerm)
		}
		lose()
		<-done
		// A term of no length lets another process take over at once.
		lease(context.WithoutCancel(ctx), 0)
	}
}
