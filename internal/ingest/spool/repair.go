package spool

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gofrs/flock"
)

var errRemoved = errors.New("the spool's files were removed")

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// takeFolder makes the folder and its lock where they are missing, holds the lock, and opens the tally.
func (s *Spool) takeFolder() error {
	if err := s.folder.make(); err != nil {
		return err
	}
	if !s.lock.Locked() || missing(s.lock.Path()) {
		lock := flock.New(s.lock.Path())
		locked, err := lock.TryLock()
		if err != nil {
			return err
		}
		if !locked {
			return fmt.Errorf("%s is in use by another process; give each its own --data", s.folder)
		}
		_ = s.lock.Unlock() // Its file is gone.
		s.lock = lock
	}
	return s.tally.open()
}

// checkFolder repairs the folder if someone has removed files from it, or if a full disk kept it from being made.
func (s *Spool) checkFolder() error {
	s.mu.Lock()
	unsaved, paths := s.tally.unsaved, []string{s.lock.Path(), s.tally.path(s.tally.named)}
	if s.active != nil {
		paths = append(paths, s.folder.path(s.active.name()))
	}
	s.mu.Unlock()
	if !unsaved && !slices.ContainsFunc(paths, missing) {
		return nil
	}
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	return s.repair()
}

// repair makes the folder again. A removed segment that is still open is copied back, and the clicks of any other are
// counted as lost. The caller holds the reader's lock.
func (s *Spool) repair() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	removed := s.lock.Locked() && missing(s.lock.Path())
	err := s.takeFolder()
	if removed && err == nil {
		s.log.Warn("the spool's folder was removed, and has been made again", "folder", s.folder)
	}
	for _, g := range s.segments {
		if !missing(s.folder.path(g.name())) {
			continue
		}
		if s.active == g {
			s.active = nil
		}
		if g.consumed < g.size && s.folder.copyBack(g) != nil {
			s.lose(g)
		}
	}
	return err
}

// copyBack writes a removed segment again, from the descriptor that still reaches its content.
func (f folder) copyBack(g *segment) error {
	if g.file == nil {
		return errRemoved
	}
	file, err := os.OpenFile(f.path(g.name()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, io.NewSectionReader(g.file, 0, g.size))
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, f.remove(g))
	}
	return nil
}

// lose gives up a removed segment, but for the part that the consumer has fetched and will still pass on.
func (s *Spool) lose(g *segment) {
	kept := part{to: g.consumed}
	for _, p := range s.reader.parts {
		if p.segment == g {
			kept = p
		}
	}
	if kept.to == g.size {
		return
	}
	if g.file != nil {
		s.drop(g.clicks-kept.clicks, errRemoved)
	} else {
		// An earlier run wrote it, so nothing says how many clicks it held.
		s.backlog.SetAside++
		s.log.Error("a spool segment was removed, and its clicks are lost", "segment", g.name(), "bytes", g.size-kept.to)
	}
	s.backlog.Bytes -= g.size - kept.to
	g.size, g.clicks = kept.to, kept.clicks
}
