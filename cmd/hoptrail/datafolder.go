package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// claimData makes the data folder, and keeps other processes that claim it out until this one stops.
func (n *node) claimData() error {
	if err := os.MkdirAll(n.flags.Data, 0o700); err != nil {
		return fmt.Errorf("%w; choose another folder with --data", err)
	}
	lock := flock.New(filepath.Join(n.flags.Data, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("%w; choose another folder with --data", err)
	}
	if !locked {
		return fmt.Errorf("the data folder %s is in use by another process; stop that one, or choose another folder with --data", n.flags.Data)
	}
	n.onStop(lock.Unlock)
	return nil
}

// spoolID returns the name that the folder's spool keeps through restarts, and through changes of the host's name.
func (n *node) spoolID() (string, error) {
	path, id := filepath.Join(n.flags.Data, "spool-id"), rand.Text()
	if stored, _ := os.ReadFile(path); len(stored) == len(id) {
		return string(stored), nil
	}
	return id, os.WriteFile(path, []byte(id), 0o600)
}
