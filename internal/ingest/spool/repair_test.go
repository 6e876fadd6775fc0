package spool

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheTallyGoesOnThroughRestarts(t *testing.T) {
	dir := t.TempDir()
	ids := map[string]bool{}
	for run := range int64(3) {
		s, err := Open(dir, 1, slog.New(slog.DiscardHandler))
		must(t, err)
		record(s, 1, 2, 3, 4, 5, 6, 7, 8, 9)
		if own, all := s.Backlog().Dropped, s.Tally().Dropped; own != 9 || all != 9*(run+1) {
			t.Errorf("run %d dropped %d, and %d in all", run, own, all)
		}
		ids[s.Tally().ID] = true
		must(t, s.Close())
	}
	if len(ids) != 1 {
		t.Errorf("the tally had the ids %v", ids)
	}
}

func TestARemovedFolderIsMadeAgainWithTheClicksThatCanStillBeRead(t *testing.T) {
	for name, notice := range map[string]func(*testing.T, *Spool) *Spool{
		"by the reader": func(_ *testing.T, s *Spool) *Spool { return s },
		"by upkeep":     func(_ *testing.T, s *Spool) *Spool { time.Sleep(2 * syncEvery); return s },
		"at the stop": func(t *testing.T, s *Spool) *Spool {
			must(t, s.Close())
			return open(t, string(s.folder))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir := filepath.Join(t.TempDir(), "spool")
				s := open(t, dir)
				s.Drop(7, errFull)
				tally := s.Tally()
				record(s, 1)
				must(t, os.RemoveAll(dir))
				record(s, 2)
				s = notice(t, s)
				record(s, 3)
				expect(t, s, 0, 1, 2, 3)
				if _, err := Open(dir, 1, slog.New(slog.DiscardHandler)); err == nil {
					t.Error("the new folder is not locked")
				}
				must(t, s.Close())
				if got := open(t, dir).Tally(); got != tally {
					t.Errorf("the tally went from %v to %v", tally, got)
				}
			})
		})
	}
}

func TestClicksLostWithARemovedFolderAreCountedButNotThoseAlreadyFetched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "spool")
		s := open(t, dir)
		record(s, 1)
		expect(t, s, 0, 1)
		record(s, 2, 3)
		_, err := s.Fetch(t.Context())
		must(t, err)
		record(s, 4, 5, 6)
		time.Sleep(segmentAge + 2*syncEvery) // The segment ends, and its file is closed.
		must(t, os.RemoveAll(dir))
		record(s, 7)
		time.Sleep(2 * syncEvery)
		must(t, s.Commit(t.Context()))
		expect(t, s, 0, 7)
		if dropped := s.Tally().Dropped; dropped != 3 {
			t.Errorf("dropped %d, want 3", dropped)
		}
	})
}
