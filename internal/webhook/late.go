package webhook

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// lateLimit is how far behind the present a click may be stored and still be sent. Kafka keeps clicks as long.
	lateLimit = 7 * 24 * time.Hour
	// A search reads whole days, so it pauses for at least searchEvery, and for searchRest times as long as it took.
	searchEvery = 3 * time.Second
	searchRest  = 20
	longestRest = time.Minute
	day         = 24 * time.Hour
)

// lateSearch is what is remembered between the searches for clicks behind a feed's position. Losing it loses no click.
type lateSearch struct {
	next time.Time
	// stamps holds the days in which nothing differed, as they were then.
	stamps map[int64]int64
	// noticed holds the minutes that differ, until the verdict job has had a look at them.
	noticed map[int64]notice
}

type notice struct {
	difference clickstore.Minute
	at         time.Time
}

func newLateSearch() *lateSearch {
	return &lateSearch{stamps: map[int64]int64{}, noticed: map[int64]notice{}}
}

// findLate sends the clicks that were stored, or became a person's, after the feed had passed them.
func (f *Feeder) findLate(ctx context.Context, feed *outbox.Feed, s *lateSearch, now time.Time) error {
	from := later(feed.Since, now.Add(-lateLimit).Truncate(time.Minute))
	if now.Before(s.next) || !from.Before(feed.Position) {
		return nil
	}
	began := time.Now()
	defer func() { s.next = now.Add(max(searchEvery, min(searchRest*time.Since(began), longestRest))) }()
	stamps, err := f.Clicks.DayStamps(ctx, feed.Workspace, from, feed.Position)
	if err != nil {
		return err
	}
	for _, number := range slices.Sorted(maps.Keys(stamps)) {
		if stamp := stamps[number]; stamp != 0 && stamp == s.stamps[number] {
			continue
		}
		start := time.Unix(0, 0).Add(time.Duration(number) * day)
		same, err := f.compare(ctx, feed, s, later(from, start), earlier(feed.Position, start.Add(day)), now)
		if err != nil {
			return err
		}
		if !same {
			stamps[number] = 0
		}
	}
	s.stamps = stamps
	return nil
}

// compare reports whether each minute of a range is as it was read. One that has differed in the same way since before
// the verdict job's last round is read again.
func (f *Feeder) compare(ctx context.Context, feed *outbox.Feed, s *lateSearch, from, to, now time.Time) (same bool, err error) {
	present, err := f.Clicks.Minutes(ctx, feed.Workspace, from, to)
	if err != nil {
		return false, err
	}
	noticedAt := later(now, time.Now())
	sums, err := f.Store.MinutesRead(ctx, feed.Workspace, minuteOf(from), minuteOf(to))
	if err != nil {
		return false, err
	}
	read := map[int64]clickstore.Minute{}
	for _, m := range sums {
		read[m.Number] = m
	}
	same = true
	began := time.Now()
	for _, m := range present {
		if m == read[m.Number] {
			delete(s.noticed, m.Number)
			continue
		}
		same = false
		difference := m.Plus(-1, read[m.Number])
		if n := s.noticed[m.Number]; n.difference != difference {
			s.noticed[m.Number] = notice{difference, noticedAt}
		} else if feed.Judged.After(n.at) && time.Since(began) < turnTime {
			if err := f.readAgain(ctx, feed, m.Number); err != nil {
				return false, err
			}
		}
	}
	return same, nil
}

// readAgain sends those clicks of a minute that its record lacks, and makes the record add up to the minute as it is now.
func (f *Feeder) readAgain(ctx context.Context, feed *outbox.Feed, minute int64) error {
	read, err := f.Store.ClicksRead(ctx, feed.Workspace, minute)
	if err != nil {
		return err
	}
	slices.Sort(read.PeopleIDs)
	slices.Sort(read.BotIDs)
	start := time.Unix(minute*60, 0)
	q := clickstore.Query{Workspace: feed.Workspace, From: later(start, feed.Since), To: earlier(start.Add(time.Minute), feed.Position), Traffic: clickstore.All}
	present, recorded := clickstore.Minute{Number: minute}, read.Minute
	p := f.newPacker()
	var clicks []fresh
	send := func() error {
		readings := readingsOf(clicks)
		for _, r := range readings {
			recorded = recorded.Plus(1, r.Minute)
		}
		err := p.step(ctx, feed, feed.Position, clicks, readings)
		clicks = clicks[:0]
		return err
	}
	err = f.Clicks.EachClick(ctx, q, func(c *clickstore.Click) error {
		if c.Imported {
			return nil
		}
		present = present.Plus(1, clickstore.MinuteOf(c))
		_, wasPerson := slices.BinarySearch(read.PeopleIDs, c.ID)
		_, wasBot := slices.BinarySearch(read.BotIDs, c.ID)
		if wasPerson || wasBot && c.Bot != "" {
			return nil
		}
		if clicks = append(clicks, fresh{*c, wasBot}); len(clicks) == stepClicks {
			return send()
		}
		return nil
	})
	if err == nil && len(clicks) > 0 {
		err = send()
	}
	if err != nil || present == recorded {
		return err
	}
	// Some clicks were erased, or have another verdict.
	return p.step(ctx, feed, feed.Position, nil, []outbox.Reading{{Minute: present.Plus(-1, recorded)}})
}
