// Package spool keeps clicks on disk from before their redirect leaves until the next stage has taken them.
package spool

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/pkg/click"
)

const (
	segmentSize = 16 << 20
	// failurePause keeps a failing disk from slowing every redirect.
	failurePause = 100 * time.Millisecond
)

var (
	errFull     = errors.New("the spool is full")
	errTooLarge = errors.New("the click is larger than a record may be")
	errClosed   = errors.New("the spool is closed")
)

// Spool is a queue of clicks in a folder. Any number of goroutines may record; one at a time may fetch and commit.
type Spool struct {
	folder folder
	limit  int64
	log    *slog.Logger
	lock   *flock.Flock

	// written wakes the reader.
	written    chan struct{}
	stopUpkeep func()
	reader     reader

	mu sync.Mutex
	// segments have clicks left to consume, or are waiting to be deleted. The oldest is first.
	segments []*segment
	// active is the last of segments, or nil until the next click needs one.
	active *segment
	// open are the segments whose files upkeep has yet to sync and close.
	open       []*segment
	lastNumber uint64
	// queue holds the frames of the next write, which end at queueEnds. writes counts those before it.
	queue     []byte
	queueEnds []int
	writes    uint64
	backlog   freshness.Backlog
	// dropCause is why the latest click was dropped.
	dropCause   error
	pausedUntil time.Time
	closed      bool
}

// Open takes over a folder, creating it if need be. The spool drops clicks while it holds limit unconsumed bytes.
func Open(dir string, limit int64, log *slog.Logger) (*Spool, error) {
	s := &Spool{folder: folder(dir), limit: limit, log: log, written: make(chan struct{}, 1)}
	if err := os.MkdirAll(s.folder.path(asideFolder), 0o700); err != nil {
		return nil, err
	}
	s.lock = flock.New(s.folder.path("lock"))
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("%s is in use by another process; give each its own --data", dir)
	}
	if s.segments, err = s.folder.segments(); err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	for _, g := range s.segments {
		s.backlog.Bytes += g.size - g.consumed
		s.lastNumber = g.number
	}
	s.backlog.Through = s.oldestClick()
	s.startUpkeep()
	return s, nil
}

// Record sets the click's time and writes it. Once it returns, the click survives the end of the process. A click that
// cannot be written is counted as dropped, since its visitor must be sent on regardless.
func (s *Spool) Record(e *click.Event) {
	s.mu.Lock()
	if err := s.enqueue(e); err != nil {
		s.drop(1, err)
		s.mu.Unlock()
		return
	}
	group := s.writes
	s.mu.Unlock()

	// Other visits that are ready to run get to add their clicks, so that under load one write serves many.
	runtime.Gosched()

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writes == group {
		s.write()
	}
}

// enqueue adds a click to the next write. It takes the time under the lock, so that clicks lie in order of time and
// Backlog's Through is exact.
func (s *Spool) enqueue(e *click.Event) error {
	now := time.Now()
	e.Time = time.UnixMilli(now.UnixMilli()).UTC()
	start := len(s.queue)
	queue := click.Append(append(s.queue, make([]byte, headerSize)...), e)
	switch {
	case s.closed:
		return errClosed
	case len(queue)-start > headerSize+maxRecord:
		return errTooLarge
	case s.backlog.Bytes+int64(len(queue)) > s.limit:
		return errFull
	case now.Before(s.pausedUntil):
		return s.dropCause
	}
	if s.backlog.Bytes == 0 && start == 0 {
		s.backlog.Through = e.Time
	}
	s.queue, s.queueEnds = queue, append(s.queueEnds, len(queue))
	return nil
}

// write empties the queue into the active segment.
func (s *Spool) write() {
	if err := s.writeQueue(); err != nil {
		// Part of the queue may be on disk, so nothing more goes into this segment.
		s.active, s.pausedUntil = nil, time.Now().Add(failurePause)
		s.drop(len(s.queueEnds), err)
	}
	s.queue, s.queueEnds = s.queue[:0], s.queueEnds[:0]
	s.writes++
	select {
	case s.written <- struct{}{}:
	default:
	}
}

func (s *Spool) writeQueue() error {
	if s.active == nil {
		g, err := s.folder.create(s.lastNumber+1, time.Now())
		if err != nil {
			return err
		}
		s.active, s.lastNumber = g, g.number
		s.segments, s.open = append(s.segments, g), append(s.open, g)
	}
	start := 0
	for _, end := range s.queueEnds {
		finishFrame(s.queue[start:end], s.active.seed)
		start = end
	}
	if _, err := s.active.file.Write(s.queue); err != nil {
		return err
	}
	s.backlog.Bytes += int64(len(s.queue))
	if s.active.size += int64(len(s.queue)); s.active.size >= segmentSize {
		s.active = nil
	}
	return nil
}

func (s *Spool) drop(clicks int, cause error) {
	s.backlog.Dropped += int64(clicks)
	s.dropCause = cause
}

// Backlog returns what the spool holds and has lost.
func (s *Spool) Backlog() freshness.Backlog {
	s.mu.Lock()
	defer s.mu.Unlock()
	backlog := s.backlog
	if backlog.Bytes == 0 && len(s.queue) == 0 {
		backlog.Through = time.Now().UTC().Truncate(time.Millisecond)
	}
	return backlog
}

// Close syncs the spool and frees its folder. Unconsumed clicks stay for the next start.
func (s *Spool) Close() error {
	s.stopUpkeep()
	s.mu.Lock()
	if len(s.queue) > 0 {
		s.write()
	}
	s.active, s.closed = nil, true
	s.mu.Unlock()
	return errors.Join(s.sync(), s.deleteConsumed(), s.lock.Unlock())
}
