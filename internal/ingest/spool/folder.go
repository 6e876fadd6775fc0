package spool

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

const (
	segmentName  = "%012d-%08x.spool"
	positionFile = "position"
	// positionLine has a fixed length, so that one small write replaces it.
	positionLine = "1 %s %012d\n"
	asideFolder  = "set-aside"
	// asideLifetime bounds how long damaged records, which hold visitors' addresses, are kept for inspection.
	asideLifetime = 7 * 24 * time.Hour
)

// segment is one file of the spool. Its name holds its place in the order, and the seed of its checksums.
type segment struct {
	number uint64
	seed   uint32
	// size is how much has been written, and consumed how much of that has been committed.
	size, consumed int64

	// The fields below are set only for a segment that this run wrote.

	// clicks is how many are not yet committed.
	clicks int
	// file is open from the segment's creation until its last sync.
	file    *os.File
	created time.Time
	synced  int64
}

func (g *segment) name() string { return fmt.Sprintf(segmentName, g.number, g.seed) }

// folder is the path of a spool.
type folder string

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

func (f folder) make() error { return os.MkdirAll(f.path(asideFolder), 0o700) }

// segments returns the segments on disk, oldest first. A saved position that is out of date can repeat clicks but never
// skip one, because it applies only to the segment that it names, and a restart always begins a new segment.
func (f folder) segments() ([]*segment, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	positionName, offset := f.position()
	var found []*segment
	for _, entry := range entries {
		g := new(segment)
		if _, err := fmt.Sscanf(entry.Name(), segmentName, &g.number, &g.seed); err != nil || g.name() != entry.Name() {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		g.size = info.Size()
		if entry.Name() == positionName {
			g.consumed = min(offset, g.size)
		}
		found = append(found, g)
	}
	return found, nil
}

// position returns the saved position, or no name when there is none that can be read.
func (f folder) position() (name string, offset int64) {
	line, _ := os.ReadFile(f.path(positionFile))
	if _, err := fmt.Sscanf(string(line), positionLine, &name, &offset); err != nil || offset < 0 {
		return "", 0
	}
	return name, offset
}

// savePosition does not sync: a position that is lost only repeats clicks.
func (f folder) savePosition(name string, offset int64) error {
	file, err := os.OpenFile(f.path(positionFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, positionLine, name, offset)
	return errors.Join(err, file.Close())
}

func (f folder) create(number uint64, now time.Time) (*segment, error) {
	g := &segment{number: number, seed: rand.Uint32(), created: now}
	err := f.make() // Someone may have removed the folder.
	if err != nil {
		return nil, err
	}
	g.file, err = os.OpenFile(f.path(g.name()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	return g, err
}

func (f folder) read(g *segment, into []byte, offset int64) (int, error) {
	file, err := os.Open(f.path(g.name()))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(into, offset)
}

// sync makes the names of new segments survive a power cut.
func (f folder) sync() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// keepAside saves damaged bytes. It returns fs.ErrExist if an earlier pass over the segment did.
func (f folder) keepAside(g *segment, offset int64, data []byte) error {
	file, err := os.OpenFile(f.path(asideFolder, fmt.Sprintf("%s.%d", g.name(), offset)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// expireAside deletes what was set aside long enough ago.
func (f folder) expireAside(now time.Time) error {
	entries, err := os.ReadDir(f.path(asideFolder))
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && now.Sub(info.ModTime()) > asideLifetime {
			err = errors.Join(err, os.Remove(f.path(asideFolder, entry.Name())))
		}
	}
	return err
}

func (f folder) remove(g *segment) error {
	if err := os.Remove(f.path(g.name())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
