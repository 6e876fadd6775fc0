package spool

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"
)

const (
	syncEvery = time.Second
	// segmentAge is when a segment stops taking clicks, so that visitors' addresses leave the disk in slow traffic too.
	segmentAge = 5 * time.Second
	// complainEvery keeps a long failure from filling the log.
	complainEvery = 10 * time.Second
)

func (s *Spool) startUpkeep() {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	s.stopUpkeep = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		s.upkeep(ctx)
	}()
}

func (s *Spool) upkeep(ctx context.Context) {
	ticks := time.NewTicker(syncEvery)
	defer ticks.Stop()
	var (
		complained, expired time.Time
		reported            int64
	)
	for {
		var now time.Time
		select {
		case <-ctx.Done():
			return
		case now = <-ticks.C:
		}
		s.mu.Lock()
		// While the next stage is down, ending segments by age would only pile up small files.
		if g := s.active; g != nil && now.Sub(g.created) >= segmentAge && g.consumed > 0 {
			s.active = nil
		}
		dropped, cause := s.backlog.Dropped, s.dropCause
		s.mu.Unlock()

		err := errors.Join(s.checkFolder(), s.keepOwner(), s.sync(), s.deleteConsumed())
		if now.Sub(expired) >= time.Hour {
			expired, err = now, errors.Join(err, s.folder.expireAside(now))
		}
		if now.Sub(complained) < complainEvery {
			continue
		}
		if dropped > reported {
			s.log.Error("clicks were dropped; redirects go on", "clicks", dropped-reported, "cause", cause)
			complained, reported = now, dropped
		}
		if err != nil {
			s.log.Error("the spool's disk fails", "error", err)
			complained = now
		}
	}
}

// sync puts unconsumed clicks and the tally on the disk, and closes the files that take no more. It holds no lock while
// it waits for the disk.
func (s *Spool) sync() error {
	var unsynced, ended []*segment
	newName := false
	s.mu.Lock()
	for _, g := range s.open {
		if g.synced < g.size && g.consumed < g.size {
			unsynced, newName = append(unsynced, g), newName || g.synced == 0
			g.synced = g.size
		}
		if g != s.active {
			ended = append(ended, g)
		}
	}
	s.open = slices.DeleteFunc(s.open, func(g *segment) bool { return g != s.active })
	tally, tallyChanged := s.tally.file, s.tally.unsynced
	s.tally.unsynced = false
	s.mu.Unlock()

	// Go takes 10 to 20 ms to notice that a call blocks. With one processor every visitor would wait that long, once a
	// second, so they get another for as long as the disk takes.
	if len(unsynced) > 0 && runtime.GOMAXPROCS(0) == 1 {
		runtime.GOMAXPROCS(2)
		defer runtime.GOMAXPROCS(1)
	}
	var err error
	if tallyChanged {
		err = tally.Sync()
	}
	for _, g := range unsynced {
		err = errors.Join(err, g.file.Sync())
	}
	if newName {
		err = errors.Join(err, s.folder.sync())
	}
	for _, g := range ended {
		err = errors.Join(err, g.file.Close())
	}
	return err
}

func (s *Spool) deleteConsumed() error {
	var consumed []*segment
	s.mu.Lock()
	s.segments = slices.DeleteFunc(s.segments, func(g *segment) bool {
		done := g != s.active && g.consumed == g.size
		if done {
			consumed = append(consumed, g)
		}
		return done
	})
	s.mu.Unlock()

	var err error
	for _, g := range consumed {
		err = errors.Join(err, s.folder.remove(g))
	}
	return err
}
