package link

import (
	"context"
	"errors"
	"time"
)

// Visits are counted against a limit only while the link has one, so that a plain redirect writes nothing to the link
// store. When a link gets a limit, its earlier clicks are therefore counted in the click store, once all of them have
// arrived there. Until then nobody knows how many clicks are left, and the link lets nobody through.

// FallbackRule is the rule reported with a click that went to a link's ExpiredURL. Such a click uses up no limit.
const FallbackRule = "expired"

// ErrCounting is a store's answer to a visit while the link's earlier clicks are being counted.
var ErrCounting = errors.New("the link's earlier clicks are still being counted against its new limit")

const (
	// changeDelay is how long a redirector may go on serving a link as it was before an edit.
	changeDelay = time.Second
	// countPatience is how long a caller waits for a count. It takes longer only when clicks are held up on their way.
	countPatience = 6 * time.Second
	countPoll     = 100 * time.Millisecond
)

// UsedUp reports whether the link had reached its click limit when it was read.
func (l *Link) UsedUp() bool { return l.MaxClicks > 0 && l.UsedClicks >= l.MaxClicks }

// Counting reports whether the link's earlier clicks have yet to be counted against its limit.
func (l *Link) Counting() bool { return !l.CountingSince.IsZero() }

// noteLimit starts a count if an edit has given the link a limit, and drops it if the edit has removed the limit.
func (l *Link) noteLimit(before int64, now time.Time) {
	switch {
	case l.MaxClicks == 0:
		l.CountingSince = time.Time{}
	case before == 0:
		l.CountingSince = now
	}
}

// AwaitCount reads a link again and again until its earlier clicks are counted. After a few seconds it gives up, and
// returns ErrCounting.
func AwaitCount(ctx context.Context, read func(context.Context) (Link, error)) (Link, error) {
	ctx, cancel := context.WithTimeout(ctx, countPatience)
	defer cancel()
	for {
		if l, err := read(ctx); err != nil || !l.Counting() {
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
	// EndCount stores the clicks that a link has used, unless its limit was removed or set anew since it was read.
	EndCount(ctx context.Context, l Link, used int64) error
}

// LimitCounter counts the clicks that links had before they got their limits.
type LimitCounter struct {
	Links CountStore
	// AsOf returns a time before which every click is in the click store.
	AsOf func(ctx context.Context) (time.Time, error)
	// People counts the stored clicks by people on a link, leaving out those reported with a rule.
	People func(ctx context.Context, l Link, exceptRule string) (Tally, error)
}

// Run ends the count of every link whose earlier clicks have all arrived.
func (c LimitCounter) Run(ctx context.Context, _ time.Time) error {
	links, err := c.Links.CountingLinks(ctx)
	if err != nil || len(links) == 0 {
		return err
	}
	asOf, err := c.AsOf(ctx)
	if err != nil {
		return err
	}
	for _, l := range links {
		if !asOf.After(l.CountingSince.Add(changeDelay)) {
			continue
		}
		people, err := c.People(ctx, l, FallbackRule)
		if err != nil {
			return err
		}
		// An imported log is part of the opening balance. And the click store may have erased clicks that an earlier
		// limit counted, which must stay used.
		used := max(l.UsedClicks, people.Live+max(people.Imported, l.OpeningClicks))
		if err := c.Links.EndCount(ctx, l, used); err != nil {
			return err
		}
	}
	return nil
}
