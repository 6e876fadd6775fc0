package account

import (
	"context"
	"math"
	"net/netip"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// DefaultRateLimit is the requests a minute of a key that names no limit. It is meant to stop only a runaway loop.
const DefaultRateLimit = 600_000

const maxRateLimit = 100_000_000

// guesser is who tries passwords, and on which account. Either may be left out, to stand for all.
type guesser struct {
	network netip.Prefix
	email   string
}

// checkPassword spends a turn on each wrong guess. The strictest limit is on one network and one account together, so
// that a stranger elsewhere cannot lock a user out. A user with no hash stands for an unknown address.
func (s *Service) checkPassword(ctx context.Context, user User, plain string, from netip.Addr) (right bool, err error) {
	// Guesses count against one password, so a new one lifts the throttle in every process.
	network, email, now := throttle.Network(from), string(digest(user.Email+" "+user.PasswordHash)), s.now()
	for _, limit := range []struct {
		guesser
		throttle.Rate
	}{
		{guesser{network, email}, throttle.Rate{Burst: 10, Every: time.Minute}},
		{guesser{network: network}, throttle.Rate{Burst: 50, Every: 10 * time.Second}},
		{guesser{email: email}, throttle.Rate{Burst: 100, Every: 10 * time.Second}},
	} {
		wait, refund := s.guesses.Take(limit.guesser, limit.Rate, now)
		if wait > 0 {
			return false, throttled(wait, "too_many_attempts", "Too many wrong passwords. Try again in %.0f seconds.", math.Ceil(wait.Seconds()))
		}
		defer func() {
			if right || err != nil {
				refund()
			}
		}()
	}
	if user.PasswordHash == "" {
		_, err := s.passwords.Hash(ctx, "")
		return false, err
	}
	return s.passwords.Matches(ctx, plain, user.PasswordHash)
}

// admitRequest lets a key spend a whole minute's requests at once.
func (s *Service) admitRequest(k Key, now time.Time) error {
	rate := throttle.Rate{Burst: k.RateLimit, Every: time.Minute / time.Duration(k.RateLimit)}
	if wait, _ := s.requests.Take(k.ID, rate, now); wait > 0 {
		return throttled(wait, "rate_limited", "This API key may make %d requests a minute.", k.RateLimit)
	}
	return nil
}

func throttled(wait time.Duration, code, format string, args ...any) error {
	err := fault.New(fault.Throttled, code, format, args...)
	err.RetryAfter = wait
	return err
}
