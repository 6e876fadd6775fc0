package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// verdictWait is how much of what a visitor does next must have been judged before their click counts as a person's.
	// It covers the slowest run of clicks that gives a scanner away.
	verdictWait = 20 * time.Second
	// stepClicks bounds one transaction, and turnTime how long one workspace is read before the others have their turn.
	stepClicks = 4000
	turnTime   = 3 * time.Second
	// idleStep is how far a feed with no clicks gets before its position is saved.
	idleStep = time.Minute
)

// FeedStore is what a Feeder needs of the link store.
type FeedStore interface {
	Feeds(ctx context.Context) ([]outbox.Feed, error)
	KeepFeed(ctx context.Context, workspace int64) error
	SetFeedsJudged(ctx context.Context, judged time.Time) error
	StepFeed(ctx context.Context, f outbox.Feed, readings []outbox.Reading, messages []outbox.Message) error
	MinutesRead(ctx context.Context, workspace, first, last int64) ([]clickstore.Minute, error)
	ClicksRead(ctx context.Context, workspace, minute int64) (outbox.Reading, error)
	ForgetReadings(ctx context.Context, before int64) error
	Audience(ctx context.Context, workspace int64) (outbox.Audience, error)
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
}

// Feeder turns the stored clicks of the workspaces that ask for them into messages, each click once.
type Feeder struct {
	Store  FeedStore
	Clicks *clickstore.Store
	// AsOf returns a time before which every click is stored.
	AsOf     func(context.Context) (time.Time, error)
	Payloads Payloads
}

// Following returns the verdict job, which then also tells the feeds how far it has got.
func (f *Feeder) Following(verdicts jobs.Job) jobs.Job {
	judge := verdicts.Run
	verdicts.Run = func(ctx context.Context, now time.Time) error {
		feeds, err := f.Store.Feeds(ctx)
		var stored time.Time
		if len(feeds) > 0 {
			stored, err = f.AsOf(ctx)
		}
		if err := errors.Join(err, judge(ctx, now)); err != nil || len(feeds) == 0 {
			return err
		}
		return f.Store.SetFeedsJudged(ctx, stored)
	}
	return verdicts
}

// Job returns the work of reading clicks. With no feed, it asks nothing of the click store.
func (f *Feeder) Job() jobs.Job {
	searches := map[int64]*lateSearch{}
	var forgotten time.Time
	return jobs.Job{Name: "click_events", Every: time.Second, Run: func(ctx context.Context, now time.Time) error {
		if now.Sub(forgotten) > time.Hour {
			if err := f.Store.ForgetReadings(ctx, minuteOf(now.Add(-lateLimit-24*time.Hour))); err != nil {
				return err
			}
			forgotten = now
		}
		// A feed that is behind goes on without the job's pause. A run still ends now and then, so that its status is fresh.
		for began := time.Now(); ; {
			behind, err := f.round(ctx, searches, now.Add(time.Since(began)))
			if err != nil || !behind || time.Since(began) > time.Minute {
				return err
			}
		}
	}}
}

// round gives each feed a turn, and reports whether one has more to read.
func (f *Feeder) round(ctx context.Context, searches map[int64]*lateSearch, now time.Time) (behind bool, err error) {
	feeds, err := f.Store.Feeds(ctx)
	if err != nil || len(feeds) == 0 {
		return false, err
	}
	stored, err := f.AsOf(ctx)
	if err != nil {
		return false, err
	}
	for _, feed := range feeds {
		if searches[feed.Workspace] == nil {
			searches[feed.Workspace] = newLateSearch()
		}
		switch failure := f.turn(ctx, &feed, searches[feed.Workspace], stored, now); {
		case errors.Is(failure, errTurnOver):
			behind = true
		case !errors.Is(failure, outbox.ErrFeedMoved):
			err = errors.Join(err, failure)
		}
	}
	return behind, err
}

func (f *Feeder) turn(ctx context.Context, feed *outbox.Feed, late *lateSearch, stored, now time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, clickstore.TimeLimit)
	defer cancel()
	audience, err := f.Store.Audience(ctx, feed.Workspace)
	if err != nil {
		return err
	}
	for _, w := range audience.Webhooks {
		if !w.ClicksFrom.IsZero() {
			if err := f.advance(ctx, feed, stored); err != nil {
				return err
			}
			return f.findLate(ctx, feed, late, now)
		}
	}
	return f.Store.KeepFeed(ctx, feed.Workspace)
}

var errTurnOver = errors.New("the turn is over")

// advance reads from the feed's position up to the first click whose verdict is still open. It returns
// errTurnOver if it has more to read.
func (f *Feeder) advance(ctx context.Context, feed *outbox.Feed, stored time.Time) (err error) {
	end := stored.Truncate(time.Millisecond)
	if open := later(feed.Position, feed.Judged.Add(-verdictWait)); open.Before(end) {
		if end, err = f.Clicks.FirstOpenClick(ctx, feed.Workspace, open, end); err != nil {
			return err
		}
	}
	if !end.After(feed.Position) {
		return nil
	}
	var clicks []fresh
	p, began := f.newPacker(), time.Now()
	err = f.Clicks.EachClick(ctx, clickstore.Query{Workspace: feed.Workspace, From: feed.Position, To: end, Traffic: clickstore.All}, func(c *clickstore.Click) error {
		if c.Imported {
			return nil
		}
		// A position is a time, so a step never ends between two clicks of one millisecond.
		if len(clicks) >= stepClicks && c.Time.After(clicks[len(clicks)-1].Time) {
			if err := p.step(ctx, feed, c.Time, clicks, readingsOf(clicks)); err != nil {
				return err
			}
			if clicks = clicks[:0]; time.Since(began) > turnTime {
				return errTurnOver
			}
		}
		clicks = append(clicks, fresh{Click: *c})
		return nil
	})
	if err == nil && len(clicks) == 0 && end.Sub(feed.Position) < idleStep {
		return nil
	}
	if err != nil {
		return err
	}
	return p.step(ctx, feed, end, clicks, readingsOf(clicks))
}

// step saves the messages of some clicks, the record that they were read, and the feed's position.
func (p *packer) step(ctx context.Context, feed *outbox.Feed, position time.Time, clicks []fresh, readings []outbox.Reading) error {
	messages, err := p.messages(ctx, feed.Workspace, clicks)
	if err != nil {
		return err
	}
	feed.Position = position
	err = p.store.StepFeed(ctx, *feed, readings, messages)
	feed.Steps++
	return err
}

// readingsOf returns the record of clicks that are in order of time.
func readingsOf(clicks []fresh) (readings []outbox.Reading) {
	for i := range clicks {
		c := &clicks[i]
		if len(readings) == 0 || readings[len(readings)-1].Number != minuteOf(c.Time) {
			readings = append(readings, outbox.Reading{})
		}
		r := &readings[len(readings)-1]
		if r.Minute = r.Plus(1, clickstore.MinuteOf(&c.Click)); c.Bot == "" {
			r.PeopleIDs = append(r.PeopleIDs, c.ID)
		} else {
			r.BotIDs = append(r.BotIDs, c.ID)
		}
	}
	return readings
}

func minuteOf(t time.Time) int64 { return t.Unix() / 60 }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
