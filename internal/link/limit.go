package link

import (
	"context"
	"errors"
	"time"
)

// Visits are counted against a limit only while the link has one, so that a plain redirect writes nothing to the link
// store. When a link gets a limit, its earlier clicks are therefore counted in the click store, and visitors wait a few
// seconds for all of them to arrive there. If some are held up for longer, the link goes on with those that have
// arrived, and the rest are added when they do.

// FallbackRule is the rule reported with a click that went to a link's ExpiredURL. Such a click uses up no limit.
const FallbackRule = "expired"

// ErrCounting is a store's answer to a visit that has to wait for the count of the link's earlier clicks.
var ErrCounting = errors.New("the link's earlier clicks are still being counted against its new limit")

const (
	// changeDelay is how long a redirector may go on serving a link as it was before an edit.
	changeDelay = time.Second
	// CountPause is the longest that visitors wait for a count, from the edit on.
	CountPause = 6 * time.Second
	countPoll  = 100 * time.Millisecond
	// recountEvery is how often a count that has outlasted its pause takes in the clicks that have arrived since.
	recountEvery = 10 * time.Second
)

// UsedUp reports whether the link had reached its click limit when it was read.
func (l *Link) UsedUp() bool { return l.MaxClicks > 0 && l.UsedClicks >= l.MaxClicks }

// Counting reports whether the link's earlier clicks may not all be counted against its limit yet.
func (l *Link) Counting() bool { return !l.CountingSince.IsZero() }

func (l *Link) paused(now time.Time) bool { return now.Before(l.CountingSince.Add(CountPause)) }

// startCount has the link's clicks so far counted anew. The click store may have erased some that are known to be used,
// so the count never ends lower than it starts.
func (l *Link) startCount(now time.Time) {
	l.UsedClicks = max(l.UsedClicks, l.OpeningClicks)
	l.CountingSince, l.EarlierClicks = now, l.UsedClicks
}

// noteLimit starts a count if an edit has given the link a limit, and drops it if the edit has removed the limit.
func (l *Link) noteLimit(before int64, now time.Time) {
	switch {
	case l.MaxClicks == 0:
		l.CountingSince = time.Time{}
	case before == 0:
		l.startCount(now)
	}
}

// AwaitCount reads a link again and again until its earlier clicks are counted, or visitors need wait for that no longer.
func AwaitCount(ctx context.Context, read func(context.Context) (Link, error)) (Link, error) {
	// The clock of the machine that saved the edit may be ahead of this one's.
	ctx, cancel := context.WithTimeout(ctx, 2*CountPause)
	defer cancel()
	for {
		if l, err := read(ctx); err != nil || !l.paused(time.Now()) {
			return l, err
		}
		select {
		case <-ctx.Done():
			return Link{}, ErrCounting
		case <-time.After(countPoll):
		}
	}
}

// CountStore is the part of the link store that a LimitCounter needs.
type CountStore interface {
	// CountingLinks returns the links whose earlier clicks have yet to be counted.
	CountingLinks(ctx context.Context) ([]Link, error)
	// SaveCount puts a new count of a link's earlier clicks in place of the last, and ends the counting if it is
	// complete. It does nothing if the link's limit was removed or set anew since the link was read.
	SaveCount(ctx context.Context, l Link, earlier int64, complete bool) error
}

// LimitCounter counts the clicks that links had before they got their limits.
type LimitCounter struct {
	Links CountStore
	// AsOf returns a time before which every click is in the click store.
	AsOf func(ctx context.Context) (time.Time, error)
	// People counts the stored clicks by people on a link, leaving out those reported with a rule, and the live ones
	// from a time on.
	People func(ctx context.Context, l Link, exceptRule string, before time.Time) (Tally, error)

	recounted time.Time
}

// Run brings the counts up to date, and ends those whose clicks have all arrived.
func (c *LimitCounter) Run(ctx context.Context, now time.Time) error {
	links, err := c.Links.CountingLinks(ctx)
	if err != nil || len(links) == 0 {
		return err
	}
	asOf, err := c.AsOf(ctx)
	if err != nil {
		return err
	}
	recount := now.Sub(c.recounted) >= recountEvery
	if recount {
		c.recounted = now
	}
	for _, l := range links {
		complete := asOf.After(l.CountingSince.Add(changeDelay))
		if !complete && !recount && !l.paused(now) {
			continue
		}
		// Visits after the pause have taken their own clicks from the limit. No click falls in the middle of the pause,
		// so that tells them from the earlier ones even if clocks differ a little.
		people, err := c.People(ctx, l, FallbackRule, l.CountingSince.Add(CountPause/2))
		if err != nil {
			return err
		}
		// An imported log is part of the opening balance.
		earlier := max(l.EarlierClicks, people.Live+max(people.Imported, l.OpeningClicks))
		if err := c.Links.SaveCount(ctx, l, earlier, complete); err != nil {
			return err
		}
	}
	return nil
}
