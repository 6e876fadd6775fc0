package account

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/hoptrail/hoptrail/pkg/fault"
)

// DefaultRateLimit is the requests a minute of a key that names no limit. It is meant to stop only a runaway loop.
const DefaultRateLimit = 600_000

const maxRateLimit = 100_000_000

// requestLimits holds a bucket for each key that this process has seen. A bucket holds one minute's requests.
type requestLimits struct {
	mu      sync.Mutex
	buckets map[int64]*rate.Limiter
}

func (l *requestLimits) take(k Key, now time.Time) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.buckets[k.ID]
	if bucket == nil || bucket.Burst() != k.RateLimit {
		if l.buckets == nil {
			l.buckets = map[int64]*rate.Limiter{}
		}
		bucket = rate.NewLimiter(rate.Limit(k.RateLimit)/60, k.RateLimit)
		l.buckets[k.ID] = bucket
	}
	if bucket.AllowN(now, 1) {
		return nil
	}
	err := fault.New(fault.Throttled, "rate_limited", "This API key may make %d requests a minute.", k.RateLimit)
	err.RetryAfter = time.Duration((1 - bucket.TokensAt(now)) / float64(bucket.Limit()) * float64(time.Second))
	return err
}
