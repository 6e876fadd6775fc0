package spool

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	tallyName = "dropped-%26s-%d"
	// tallyLine has a fixed length, so that one small write replaces it.
	tallyLine = "%020d\n"
)

// tally counts the clicks that a spool has dropped, over all its runs. Clicks are dropped when the disk is full, so the
// count must be saved without new space: its file is written at the start, and then changed in place. If the disk was
// full even at the start, the file stays empty and the count goes into its name.
type tally struct {
	folder folder
	// id tells this count from one that began later, because the file was lost.
	id    string
	count int64

	file *os.File
	// named is the count in the file's name. The higher of that and the content is right.
	named int64
	// unsaved and unsynced are true while the file, or the disk below it, is behind the count.
	unsaved, unsynced bool
}

// loadTally returns the folder's tally, or a new one.
func loadTally(f folder) *tally {
	entries, _ := os.ReadDir(string(f)) // Open reports a folder that cannot be read.
	for _, entry := range entries {
		t := &tally{folder: f}
		if _, err := fmt.Sscanf(entry.Name(), tallyName, &t.id, &t.named); err != nil || filepath.Base(t.path(t.named)) != entry.Name() {
			continue
		}
		line, _ := os.ReadFile(t.path(t.named))
		if _, err := fmt.Sscanf(string(line), "%d", &t.count); err != nil || t.count < t.named {
			t.count = t.named
		}
		return t
	}
	return &tally{folder: f, id: rand.Text()[:26], unsaved: true}
}

func (t *tally) path(count int64) string { return t.folder.path(fmt.Sprintf(tallyName, t.id, count)) }

// open opens the file, making it if need be, and saves the count. The file stays open, since clicks are also dropped when
// the process has no file descriptor left.
func (t *tally) open() error {
	file, err := os.OpenFile(t.path(t.named), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		t.unsaved = true
		return err
	}
	_ = t.close() // It was removed, or was never open.
	t.file = file
	return t.save()
}

func (t *tally) save() error {
	_, err := t.file.WriteAt(fmt.Appendf(nil, tallyLine, t.count), 0)
	if err != nil && (t.named == t.count || os.Rename(t.path(t.named), t.path(t.count)) == nil) {
		t.named, err = t.count, nil
	}
	t.unsaved, t.unsynced = err != nil, true
	return err
}

// add counts clicks in a way that survives the end of the process. After a failure, upkeep tries again.
func (t *tally) add(clicks int64) {
	t.count += clicks
	if !t.unsaved {
		_ = t.save()
	}
}

func (t *tally) close() error {
	if err := t.file.Close(); !errors.Is(err, os.ErrInvalid) {
		return err
	}
	return nil
}
