package spool

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
	"github.com/hoptrail/hoptrail/pkg/click"
)

const (
	// batchBytes bounds the reader's memory. It is about 30,000 clicks.
	batchBytes = 8 << 20
	// batchEvery is the least time between batches that are not full. Stores prefer few large writes, and a click that
	// follows a quiet spell still leaves at once.
	batchEvery = 400 * time.Millisecond
)

// reader is the state of the one consumer.
type reader struct {
	// mu keeps a repair from changing segments while a batch is read or committed. Take it before the spool's lock.
	mu      sync.Mutex
	data    []byte
	records [][]byte
	// parts are where the fetched batch lies.
	parts   []part
	fetched time.Time
}

// part is a range of a segment.
type part struct {
	segment  *segment
	from, to int64
	clicks   int
}

// Fetch waits for clicks and returns the oldest uncommitted ones, encoded. They are valid until the next Fetch, which
// returns them again unless they were committed. Once ctx has ended it no longer waits: it returns what is left, and
// ctx's error when nothing is, so that a consumer can drain.
func (s *Spool) Fetch(ctx context.Context) ([][]byte, error) {
	r := &s.reader
	for {
		if err := s.awaitBatch(ctx); err != nil {
			return nil, err
		}
		r.fetched = time.Now()
		err := s.readBatch()
		if len(r.records) > 0 {
			return r.records, nil
		}
		// The batch held no click, only damaged bytes that are now set aside, so move past it.
		s.advance()
		if err != nil {
			s.log.Warn("the spool cannot be read for now", "error", err)
			if !retry.Sleep(ctx, time.Second) {
				return nil, ctx.Err()
			}
		}
	}
}

// Commit gives up the clicks of the last Fetch.
func (s *Spool) Commit(context.Context) error {
	s.advance()
	return nil
}

func (s *Spool) awaitBatch(ctx context.Context) error {
	for s.Backlog().Bytes == 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		select {
		case <-s.written:
		case <-ctx.Done():
		}
	}
	if s.Backlog().Bytes < batchBytes {
		retry.Sleep(ctx, batchEvery-time.Since(s.reader.fetched))
	}
	return nil
}

// unconsumed returns the oldest ranges to read, and their size. Only the last can reach beyond a batch.
func (s *Spool) unconsumed() (parts []part, size int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, g := range s.segments {
		if g.consumed < g.size && size < batchBytes {
			parts, size = append(parts, part{segment: g, from: g.consumed, to: g.size}), size+g.size-g.consumed
		}
	}
	return parts, size
}

// readBatch fills the reader. It fails only when the process is short of files or memory, so that waiting may help.
func (s *Spool) readBatch() error {
	r := &s.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	parts, size := s.unconsumed()
	want := int(min(size, batchBytes))
	if want < cap(r.data)/16 {
		r.data, r.records = nil, nil // A burst is over, so give its memory back.
	}
	r.data, r.records, r.parts = slices.Grow(r.data[:0], want), r.records[:0], r.parts[:0]
	room := r.data[:want]
	for _, p := range parts {
		data := room[:min(int64(len(room)), p.to-p.from)]
		room = room[len(data):]
		n, err := s.folder.read(p.segment, data, p.from)
		before := len(r.records)
		switch {
		case errors.Is(err, fs.ErrNotExist) && missing(s.folder.path(p.segment.name())):
			_ = s.repair() // Upkeep logs a failure. The next batch goes on from here.
			return nil
		case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE), errors.Is(err, syscall.ENOMEM):
			return err
		case err != nil:
			s.abandon(p.segment, err)
			s.take(p, data[:n], true)
		default:
			p.to = p.from + s.take(p, data, p.from+int64(n) == p.to)
		}
		p.clicks = len(r.records) - before
		r.parts = append(r.parts, p)
	}
	return nil
}

// take adds the records in data, the start of a part, to the batch, and returns how many bytes it has dealt with.
func (s *Spool) take(p part, data []byte, reachesEnd bool) int64 {
	records, bad, used := split(s.reader.records, data, p.segment.seed, reachesEnd)
	s.reader.records = records
	for _, b := range bad {
		offset := p.from + int64(b.from)
		where := s.log.With("segment", p.segment.name(), "offset", offset, "bytes", b.to-b.from)
		if b.torn {
			where.Info("cut off an unfinished write at the end of a spool segment")
		} else if err := s.folder.keepAside(p.segment, offset, data[b.from:b.to]); !errors.Is(err, fs.ErrExist) {
			where.Error("set aside a damaged spool record", "saved", err == nil)
			s.mu.Lock()
			s.backlog.SetAside++
			s.mu.Unlock()
		}
	}
	return int64(used)
}

// abandon sets aside a segment that cannot be read to its end, so that it does not block those behind it.
func (s *Spool) abandon(g *segment, cause error) {
	s.mu.Lock()
	if s.active == g {
		s.active = nil
	}
	s.backlog.SetAside++
	s.mu.Unlock()
	if errors.Is(cause, io.EOF) {
		cause = errors.New("the file has shrunk")
	}
	// The file is linked and not moved, so that its readable clicks are read again if the process ends before the commit.
	err := os.Link(s.folder.path(g.name()), s.folder.path(asideFolder, g.name()))
	s.log.Error("set aside the rest of a spool segment", "segment", g.name(), "cause", cause, "saved", err == nil)
}

// advance marks the fetched batch as consumed. Failing to note that on disk can only repeat clicks, so it is no error.
func (s *Spool) advance() {
	r := &s.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.parts) == 0 {
		return
	}
	s.mu.Lock()
	for _, p := range r.parts {
		s.backlog.Bytes -= p.to - p.from
		p.segment.consumed = p.to
		p.segment.clicks -= p.clicks
	}
	if len(r.records) > 0 {
		if last, err := click.Decode(r.records[len(r.records)-1]); err == nil {
			s.backlog.Through = last.Time
		}
	}
	s.mu.Unlock()
	last := r.parts[len(r.parts)-1]
	r.parts = r.parts[:0]
	if err := errors.Join(s.deleteConsumed(), s.folder.savePosition(last.segment.name(), last.to)); err != nil {
		s.log.Warn("the spool's position was not saved; a restart will repeat some clicks", "error", err)
	}
}

// oldestClick returns the time of the first unconsumed click that is on disk at the start, or the zero time.
func (s *Spool) oldestClick() time.Time {
	parts, _ := s.unconsumed()
	for _, p := range parts {
		data := make([]byte, min(p.to-p.from, 2*maxRecord))
		n, _ := s.folder.read(p.segment, data, p.from) // Fetch deals with a segment that cannot be read.
		if records, _, _ := split(nil, data[:n], p.segment.seed, true); len(records) > 0 {
			first, _ := click.Decode(records[0])
			return first.Time
		}
	}
	return time.Time{}
}
