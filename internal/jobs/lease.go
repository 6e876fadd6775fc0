package upkeep

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

const (
	leaseName = "upkeep"
	// leaseTerm is how long upkeep pauses after its holder is killed.
	leaseTerm  = 6 * time.Second
	renewEvery = time.Second
)

// Leases hands a named job to one process at a time.
type Leases interface {
	Lease(ctx context.Context, name, holder string, term time.Duration) (bool, error)
}

// UnderLease runs work whenever this process holds the lease, until ctx ends. Work's context ends with the lease.
func UnderLease(ctx context.Context, leases Leases, log *slog.Logger, work func(context.Context)) {
	holder := rand.Text()
	// An answer that comes late says nothing about who holds the lease now.
	lease := func(ctx context.Context, term time.Duration) bool {
		ctx, cancel := context.WithTimeout(ctx, leaseTerm/2)
		defer cancel()
		held, err := leases.Lease(ctx, leaseName, holder, term)
		if err != nil {
			log.Debug("cannot take the upkeep lease", "error", err)
		}
		return held && err == nil
	}
	for ok := true; ok; ok = retry.Sleep(ctx, renewEvery) {
		if !lease(ctx, leaseTerm) {
			continue
		}
		log.Info("this process now does the click store's upkeep")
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
