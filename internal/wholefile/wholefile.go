// Package wholefile writes files that are either complete or absent.
package wholefile

import (
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// partialName matches an unfinished file, and gives the name that it was meant to get. Earlier versions did not put the
// program's name in.
var partialName = regexp.MustCompile(`^(.+)\.partial-(hoptrail-)?\d+$`)

// Write gives a file its name only once it is complete, so that a failure never replaces a good one.
func Write(path string, write func(*os.File) error) error {
	removeAbandoned(path)
	partial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-hoptrail-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	// The lock ends with the process, which tells a later run that the file is abandoned. Where a file system has no
	// locks, that run cannot take one either, and leaves the file alone.
	lock := flock.New(partial.Name())
	_, _ = lock.TryLock()
	defer lock.Close()
	if err := write(partial); err != nil {
		return err
	}
	if err := partial.Sync(); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// removeAbandoned deletes the partial files that killed runs left beside path, whatever they were to be called, since a
// backup's name usually holds its date. A failure here must not stop the new file.
func removeAbandoned(path string) {
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		match := partialName.FindStringSubmatch(entry.Name())
		if match == nil || (match[2] == "" && match[1] != filepath.Base(path)) {
			continue
		}
		// A file that is new and empty may be one whose writer is just about to lock it.
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || (info.Size() == 0 && time.Since(info.ModTime()) < time.Second) {
			continue
		}
		lock := flock.New(filepath.Join(folder, entry.Name()), flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}
