package collector

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// The folder holds at most 64 MB. Past that, records are only counted.
const (
	maxAsideFiles = 1000
	maxAsideBytes = 64 << 10
)

// aside keeps unreadable records for the operator, one to a file.
type aside struct {
	folder string
	log    *slog.Logger

	count   atomic.Int64
	logging rate.Sometimes

	// mu keeps a recount of the folder apart from a save.
	mu sync.Mutex
	// files is how many the folder holds.
	files int
}

func newAside(folder string, log *slog.Logger) *aside {
	a := &aside{folder: folder, log: log, logging: rate.Sometimes{First: 3, Interval: 10 * time.Second}}
	entries, _ := os.ReadDir(folder) // The folder is made for the first record.
	a.files = len(entries)
	return a
}

// keep never fails, since a bad record must not hold up those behind it.
func (a *aside) keep(record []byte, cause error) {
	total := a.count.Add(1)
	path, err := a.save(record)
	a.logging.Do(func() {
		if err != nil {
			a.log.Error("skipped a record that is no click", "cause", cause, "total", total, "not_saved", err)
			return
		}
		a.log.Error("set aside a record that is no click", "cause", cause, "total", total, "file", path)
	})
}

// save names a file by its content, so that a replay adds none.
func (a *aside) save(record []byte) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.files >= maxAsideFiles {
		return "", fmt.Errorf("%s is full", a.folder)
	}
	sum := sha256.Sum256(record)
	path := filepath.Join(a.folder, fmt.Sprintf("%x.bin", sum[:8]))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(a.folder, 0o700); err != nil {
		return "", err
	}
	a.files++
	return path, os.WriteFile(path, record[:min(len(record), maxAsideBytes)], 0o600)
}

// deleteBefore deletes old records, which may hold an address.
func (a *aside) deleteBefore(cutoff time.Time) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	entries, err := os.ReadDir(a.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	a.files = len(entries)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || !info.ModTime().Before(cutoff) {
			continue
		}
		if err := os.Remove(filepath.Join(a.folder, entry.Name())); err != nil {
			return err
		}
		a.files--
	}
	return nil
}
