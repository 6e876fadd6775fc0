// Package spool keeps clicks on disk from before their redirect leaves until the next stage has taken them.
package spool

import (
	"errors"
	"log/slog"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"
	"syscall"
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

	// written wakes the reader.
	written    chan struct{}
	stopUpkeep func()
	reader     reader
	// owner is nil until SetOwner.
	owner atomic.Pointer[string]

	mu    sync.Mutex
	lock  *flock.Flock
	tally *tally
	// segments have clicks left to consume, or are waiting to be deleted. The oldest is first.
	segments []*segment
	// active is the last of segments, or nil until the next click needs one.
	active *segment
	// open are the segments whose files upkeep has yet to sync and close.
	open       []*segment
	lastNumber uint64
	// queue holds the frames of the next write, and queueEnds where each of them ends. writes counts the finished
	// writes, by which a visit can tell whether another has already written its click.
	queue     []byte
	queueEnds []int
	writes    uint64
	backlog   freshness.Backlog
	// dropCause is why the latest click was dropped.
	dropCause   error
	pausedUntil time.Time
	closed      bool
}

// Open takes over a folder, creating it if need be. The spool drops clicks while it holds limit unconsumed bytes, or while
// the disk is full. It opens on a full disk too.
func Open(dir string, limit int64, log *slog.Logger) (*Spool, error) {
	s := &Spool{folder: folder(dir), limit: limit, log: log, written: make(chan struct{}, 1)}
	s.lock, s.tally = flock.New(s.folder.path("lock")), loadTally(s.folder)
	err := s.takeFolder()
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		log.Error("the disk is full, so clicks are dropped until there is room", "error", err)
		s.tally.unsaved, err = true, nil
	}
	if err == nil {
		s.segments, err = s.folder.segments()
	}
	if err != nil {
		return nil, errors.Join(err, s.tally.close(), s.lock.Unlock())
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
	if written, err := s.writeQueue(); err != nil {
		// The segment may now end in half a frame, so nothing more goes into it.
		s.active, s.pausedUntil = nil, time.Now().Add(failurePause)
		s.drop(len(s.queueEnds)-written, err)
	}
	s.queue, s.queueEnds = s.queue[:0], s.queueEnds[:0]
	s.writes++
	select {
	case s.written <- struct{}{}:
	default:
	}
}

// writeQueue returns how many clicks reached the file whole. After a failure those are kept, since a restart would read them.
func (s *Spool) writeQueue() (clicks int, err error) {
	if s.active == nil {
		g, err := s.folder.create(s.lastNumber+1, time.Now())
		if err != nil {
			return 0, err
		}
		s.active, s.lastNumber = g, g.number
		s.segments, s.open = append(s.segments, g), append(s.open, g)
	}
	start := 0
	for _, end := range s.queueEnds {
		finishFrame(s.queue[start:end], s.active.seed)
		start = end
	}
	n, err := s.active.file.Write(s.queue)
	clicks = sort.SearchInts(s.queueEnds, n+1)
	if clicks == 0 {
		return 0, err
	}
	size := int64(s.queueEnds[clicks-1])
	s.backlog.Bytes += size
	s.active.clicks += clicks
	if s.active.size += size; s.active.size >= segmentSize {
		s.active = nil
	}
	return clicks, err
}

// Drop counts clicks that the consumer has committed but could not pass on.
func (s *Spool) Drop(clicks int, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drop(clicks, cause)
}

func (s *Spool) drop(clicks int, cause error) {
	s.backlog.Dropped += int64(clicks)
	s.tally.add(int64(clicks))
	s.dropCause = cause
}

// Tally returns how many clicks the spool has dropped, in this run and all before it.
func (s *Spool) Tally() freshness.Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	return freshness.Tally{ID: s.tally.id, Dropped: s.tally.count}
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
	again := s.closed
	s.active, s.closed = nil, true
	s.mu.Unlock()
	if again {
		return nil
	}
	// Files may have been removed since upkeep last looked. A disk that is still full does not make the stop a failure.
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	if err := errors.Join(s.repair(), s.keepOwner()); err != nil {
		s.log.Error("the spool's disk fails", "error", err)
	}
	return errors.Join(s.sync(), s.deleteConsumed(), s.tally.close(), s.lock.Unlock())
}
