package certs

import (
	"errors"
	"time"

	"github.com/mholt/acmez/v3/acme"
)

// Let's Encrypt allows a host five failed orders, and one more every 12 minutes.
const (
	failureBurst = 5
	failureCost  = 13 * time.Minute
	// limitedPause follows the authority's word that one of its limits is reached.
	limitedPause = time.Hour
	// longestOutagePause bounds the pause while the authority cannot be reached, which costs nothing against its limits.
	longestOutagePause = 5 * time.Minute
)

// pauses follow the first failed order, the second and so on. The last repeats.
var pauses = [...]time.Duration{
	5 * time.Second, 30 * time.Second, 2 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 4 * time.Hour, 12 * time.Hour,
}

// NextOrder returns when the host's next order is due, if its certificate is from the right authority. hopeAt is when
// something last happened that may have mended the host, such as its DNS coming right. That cuts a pause short, but
// never past the authority's limit.
func (s Stored) NextOrder(hopeAt time.Time) time.Time {
	next := s.RetryAt
	if hopeAt.After(s.TriedAt) && hopeAt.Before(next) {
		next = hopeAt
	}
	return later(later(next, s.RenewAt), s.RestedAt.Add(-(failureBurst-1)*failureCost))
}

// failed returns the host after an order that began at one time and failed at another.
func (s Stored) failed(began, now time.Time, cause error) Stored {
	s.TriedAt, s.Failures, s.Problem = began, s.Failures+1, cause.Error()
	pause := pauses[min(s.Failures, len(pauses))-1]
	problem, answered := errors.AsType[acme.Problem](cause)
	switch {
	case answered && problem.Type == acme.ProblemTypeRateLimited:
		s.Problem = "The authority's rate limit is reached: " + problem.Detail
		s.RestedAt = later(s.RestedAt, now.Add(limitedPause+(failureBurst-1)*failureCost))
	case answered && problem.Status < 500:
		s.Problem = "The authority refused: " + problem.Detail
		s.RestedAt = later(s.RestedAt, now).Add(failureCost)
		// One of the two ports may be shut, so they take turns, and the one that works is kept.
		if s.Method == acme.ChallengeTypeTLSALPN01 {
			s.Method = ""
		} else {
			s.Method = acme.ChallengeTypeTLSALPN01
		}
	case errors.Is(cause, errUnfinished):
		s.RestedAt = later(s.RestedAt, now).Add(failureCost)
	default:
		s.Problem, pause = "The order did not go through: "+s.Problem, min(pause, longestOutagePause)
	}
	s.RetryAt = now.Add(pause)
	return s
}

// renewal returns when a certificate that has just come is renewed: with a third of its time left.
func renewal(now, expires time.Time) time.Time {
	// A clock that is far ahead would otherwise order again and again.
	if !expires.After(now) {
		return now.Add(pauses[len(pauses)-1])
	}
	return now.Add(expires.Sub(now) / 3 * 2)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
