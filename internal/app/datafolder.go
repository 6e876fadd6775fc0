package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// The embedded stores, in the data folder.
const (
	linkStoreFile  = "links.sqlite"
	clickStoreFile = "clicks.duckdb"
)

var errInUse = errors.New("in use by another process")

// requireLinkStore is for commands that work on what an install holds. Opening a mistyped folder or database would
// make an empty one.
func (f *nodeFlags) requireLinkStore() error {
	f.existing = true
	if f.MySQL != "" {
		return nil
	}
	return f.requireFile(linkStoreFile, "--mysql")
}

// requireStores is requireLinkStore for both stores.
func (f *nodeFlags) requireStores(clicks clickStoreFlags) error {
	if err := f.requireLinkStore(); err != nil || clicks.ClickHouse != "" {
		return err
	}
	return f.requireFile(clickStoreFile, "--clickhouse")
}

func (f *nodeFlags) requireFile(name, serverFlag string) error {
	_, err := os.Stat(filepath.Join(f.Data, name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s in %s; name the data folder with --data, or the server with %s", name, f.Data, serverFlag)
	}
	return err
}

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
		return fmt.Errorf("the data folder %s is %w; stop that one, or choose another folder with --data", n.flags.Data, errInUse)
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
