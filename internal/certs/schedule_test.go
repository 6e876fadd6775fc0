package certs

import (
	"errors"
	"testing"
	"time"

	"github.com/mholt/acmez/v3/acme"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// orderTimes returns when a host whose every order fails is tried in a day. An eager owner asks after each failure.
func orderTimes(cause error, eager bool) (times []time.Duration) {
	var s Stored
	var hopeAt time.Time
	for now := start; now.Sub(start) < 24*time.Hour; now = later(now.Add(time.Second), s.NextOrder(hopeAt)) {
		times, s = append(times, now.Sub(start)), s.failed(now, now, cause)
		if eager {
			hopeAt = now.Add(time.Second)
		}
	}
	return times
}

func TestFailedOrdersStayWithinTheAuthoritysLimitHoweverOftenSomeoneAsks(t *testing.T) {
	for _, cause := range []error{acme.Problem{Type: acme.ProblemTypeDNS, Status: 400}, errUnfinished} {
		for eager, want := range map[bool]int{false: 10, true: 115} {
			times := orderTimes(cause, eager)
			// Eagerly, that is five at once and then one in each of the day's 110 spans of 13 minutes.
			if len(times) != want {
				t.Errorf("%v, eager %v: %d orders in a day, want %d", cause, eager, len(times), want)
			}
			for before, at := range times {
				if allowed := 5 + int(at/(12*time.Minute)); before >= allowed {
					t.Errorf("%v, eager %v: order %d comes after %v", cause, eager, before+1, at)
				}
			}
		}
	}
}

func TestARateLimitIsWaitedOutAndAnOutageIsNot(t *testing.T) {
	if times := orderTimes(acme.Problem{Type: acme.ProblemTypeRateLimited, Status: 429}, true); times[1] != time.Hour {
		t.Errorf("after a rate limit, the next order comes in %v", times[1])
	}
	times := orderTimes(errors.New("connection refused"), false)
	if pause := times[len(times)-1] - times[len(times)-2]; pause != 5*time.Minute {
		t.Errorf("in a long outage, orders are %v apart", pause)
	}
}

func TestAHostsCertificateIsDescribedThroughItsLife(t *testing.T) {
	day := func(n int) time.Time { return start.AddDate(0, 0, n) }
	issued := Stored{RenewAt: renewal(start, day(90)), ExpiresAt: day(90)}
	refusal := acme.Problem{Status: 400, Detail: "no route"}
	const refused = "The authority refused: no route"
	for _, c := range []struct {
		stored Stored
		now    time.Time
		want   Status
	}{
		{Stored{}, start, Status{State: Pending}},
		{Stored{}.failed(start, start, refusal), start, Status{State: Failing, Problem: refused, NextOrderAt: start.Add(5 * time.Second)}},
		{issued, day(1), Status{State: Valid, ExpiresAt: day(90), NextOrderAt: day(60)}},
		{issued.failed(day(60), day(60), refusal), day(61), Status{State: Valid, ExpiresAt: day(90), Problem: refused}},
		{issued, day(91), Status{State: Expired, ExpiresAt: day(90)}},
	} {
		if got := c.stored.Status(c.now, time.Time{}); got != c.want {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}
