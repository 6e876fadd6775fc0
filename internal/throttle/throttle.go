// Package throttle limits how often each of many callers may do something, in bounded memory.
package throttle

import (
	"net/netip"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"
)

// maxKeys bounds the memory. Past it, the keys that are seen least are forgotten.
const maxKeys = 50_000

// Rate allows Burst actions at once, and one more after each Every.
type Rate struct {
	Burst int
	Every time.Duration
}

type slot struct {
	key  any
	rate Rate
}

// Limiter keeps a token bucket for each key and rate.
type Limiter[K comparable] struct {
	bucket func(slot) *rate.Limiter
}

// New returns a Limiter.
func New[K comparable]() *Limiter[K] { return &Limiter[K]{bucket: newBuckets()} }

// newBuckets keeps the cache's generic type out of this package's exports. Otherwise every package that can reach a
// Limiter compiles the whole cache again, which takes seconds each.
//
//go:noinline
func newBuckets() func(slot) *rate.Limiter {
	buckets := otter.Must(&otter.Options[slot, *rate.Limiter]{MaximumSize: maxKeys})
	return func(s slot) *rate.Limiter {
		bucket, _ := buckets.ComputeIfAbsent(s, func() (*rate.Limiter, bool) {
			return rate.NewLimiter(rate.Every(s.rate.Every), s.rate.Burst), false
		})
		return bucket
	}
}

// Take uses up one of key's turns and returns 0, or returns how long it is until there is one. refund gives the turn
// back, for an attempt that turned out well.
func (l *Limiter[K]) Take(key K, r Rate, now time.Time) (wait time.Duration, refund func()) {
	turn := l.bucket(slot{key, r}).ReserveN(now, 1)
	if wait = turn.DelayFrom(now); wait > 0 {
		turn.CancelAt(now)
		return wait, func() {}
	}
	return 0, func() { turn.CancelAt(now) }
}

// Network returns the key of a client's address. One IPv6 subscriber has a whole /64.
func Network(addr netip.Addr) netip.Prefix {
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}
