package spool

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) *Spool {
	t.Helper()
	s, err := Open(dir, 1<<30, slog.New(slog.DiscardHandler))
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func record(s *Spool, ids ...uint64) {
	for _, id := range ids {
		s.Record(&click.Event{ID: id, Link: 1, Destination: "https://example.com/"})
	}
}

// drain consumes all that the spool holds.
func drain(t *testing.T, s *Spool) (ids []uint64) {
	t.Helper()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for {
		batch, err := s.Fetch(ended)
		if err != nil {
			return ids
		}
		for _, encoded := range batch {
			e, err := click.Decode(encoded)
			must(t, err)
			ids = append(ids, e.ID)
		}
		must(t, s.Commit(ended))
	}
}

func expect(t *testing.T, s *Spool, setAside int64, want ...uint64) {
	t.Helper()
	if got := drain(t, s); !slices.Equal(got, want) {
		t.Errorf("clicks %v, want %v", got, want)
	}
	if b := s.Backlog(); b.Bytes != 0 || b.SetAside != setAside {
		t.Errorf("backlog %+v, want none and %d set aside", b, setAside)
	}
}

func segmentFiles(dir string) []string {
	files, _ := filepath.Glob(filepath.Join(dir, "*.spool"))
	return files
}

// written returns a closed spool's folder, and the path and content of its only segment.
func written(t *testing.T, ids ...uint64) (dir, file string, content []byte) {
	t.Helper()
	dir = t.TempDir()
	s := open(t, dir)
	record(s, ids...)
	must(t, s.Close())
	file = segmentFiles(dir)[0]
	content, err := os.ReadFile(file)
	must(t, err)
	return dir, file, content
}

func TestOnlyUncommittedClicksComeAgain(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	record(s, 1, 2)
	expect(t, s, 0, 1, 2)
	record(s, 3)
	for range 2 {
		if batch, err := s.Fetch(t.Context()); err != nil || len(batch) != 1 {
			t.Fatalf("fetched %d clicks, %v", len(batch), err)
		}
	}
	must(t, s.Close())

	s = open(t, dir)
	record(s, 4)
	if files := segmentFiles(dir); len(files) != 2 {
		t.Errorf("segments %v, want a new one beside the old", files)
	}
	expect(t, s, 0, 3, 4)
}

func TestAnOldOrBrokenPositionSkipsNoNewClick(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	record(s, 1, 2, 3)
	drain(t, s)
	must(t, s.Close())
	old, err := os.ReadFile(filepath.Join(dir, positionFile))
	must(t, err)

	for _, position := range [][]byte{old, []byte("garbage"), nil} {
		s = open(t, dir)
		record(s, 4, 5)
		must(t, s.Close())
		must(t, os.WriteFile(filepath.Join(dir, positionFile), position, 0o600))
		s = open(t, dir)
		expect(t, s, 0, 4, 5)
		must(t, s.Close())
	}
}

func TestManyWritersAndSegmentsLoseNothingAndBatchesStayBounded(t *testing.T) {
	const writers, each = 4, 2500
	s := open(t, t.TempDir())
	var wg sync.WaitGroup
	for w := range uint64(writers) {
		wg.Go(func() {
			for i := range uint64(each) {
				s.Record(&click.Event{ID: w*each + i, Referrer: strings.Repeat("x", 4000)})
			}
		})
	}
	ids := drain(t, s)
	wg.Wait()
	record(s, writers*each)
	batch, err := s.Fetch(t.Context())
	must(t, err)
	if size := len(bytes.Join(batch, nil)); size > batchBytes {
		t.Errorf("a batch has %d bytes", size)
	}
	ids = append(ids, drain(t, s)...)
	slices.Sort(ids)
	if len(ids) != writers*each+1 || len(slices.Compact(ids)) != len(ids) {
		t.Errorf("read %d clicks, want each of %d once", len(ids), writers*each+1)
	}
}

func TestALoneClickLeavesAtOnceAndItsSegmentIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		start := time.Now()
		time.AfterFunc(time.Minute, func() { record(s, 1) })
		_, err := s.Fetch(t.Context())
		must(t, err)
		if waited := time.Since(start); waited != time.Minute {
			t.Errorf("the click came %v late", waited-time.Minute)
		}
		must(t, s.Commit(t.Context()))
		time.Sleep(segmentAge + 2*syncEvery)
		if files := segmentFiles(dir); len(files) != 0 {
			t.Errorf("%v are left", files)
		}
	})
}

func TestThroughNeverPassesAnUnconsumedClick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		through := func(when string, want time.Time) {
			t.Helper()
			if got := s.Backlog().Through; !got.Equal(want) {
				t.Errorf("%s: through %v, want %v", when, got, want)
			}
		}
		time.Sleep(time.Minute)
		through("empty", time.Now())
		first := time.Now()
		record(s, 1)
		time.Sleep(time.Minute)
		second := time.Now()
		record(s, 2)
		through("waiting", first)

		must(t, s.Close())
		s = open(t, dir)
		through("after a restart", first)
		_, err := s.Fetch(t.Context())
		must(t, err)
		through("fetched", first)
		time.Sleep(time.Minute)
		record(s, 3)
		must(t, s.Commit(t.Context()))
		through("partly committed", second)
		drain(t, s)
		time.Sleep(time.Minute)
		through("drained", time.Now())
	})
}

func TestAFullSpoolDropsCountsLogsAndRecovers(t *testing.T) {
	_, _, two := written(t, 1, 2)
	synctest.Test(t, func(t *testing.T) {
		var logged bytes.Buffer
		s, err := Open(t.TempDir(), int64(len(two)), slog.New(slog.NewTextHandler(&logged, nil)))
		must(t, err)
		record(s, 1, 2, 3, 4, 5)
		expect(t, s, 0, 1, 2)
		record(s, 6)
		expect(t, s, 0, 6)
		time.Sleep(2 * syncEvery)
		must(t, s.Close())
		if dropped := s.Backlog().Dropped; dropped != 3 || !strings.Contains(logged.String(), `clicks=3 cause="the spool is full"`) {
			t.Errorf("dropped %d and logged %q", dropped, &logged)
		}
	})
}

func TestAFailedWriteIsCountedAndTheSpoolRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		record(s, 1)
		must(t, s.active.file.Close())
		record(s, 2, 3)
		time.Sleep(failurePause)
		record(s, 4)
		expect(t, s, 0, 1, 4)
		if dropped := s.Backlog().Dropped; dropped != 2 {
			t.Errorf("dropped %d, want 2", dropped)
		}
	})
}

func TestAFolderHasOneOwner(t *testing.T) {
	dir := t.TempDir()
	open(t, dir)
	if _, err := Open(dir, 1, slog.Default()); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second Open gave %v", err)
	}
}

func TestAClickIsInItsFileWhenRecordReturnsThoughWritesAreShared(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	var visitors sync.WaitGroup
	for i := range 200 {
		visitors.Go(func() {
			mark := fmt.Sprintf("<visit %d>", i)
			s.Record(&click.Event{Query: mark})
			if content, err := os.ReadFile(segmentFiles(dir)[0]); err != nil || !bytes.Contains(content, []byte(mark)) {
				t.Errorf("%s is not in the file: %v", mark, err)
			}
		})
	}
	visitors.Wait()
	if clicks := len(drain(t, s)); clicks != 200 {
		t.Errorf("%d clicks", clicks)
	}
}
