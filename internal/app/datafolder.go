package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/hoptrail/hoptrail/internal/ingest/spool"
)

// The embedded stores, in the data folder.
const (
	linkStoreFile  = "links.sqlite"
	clickStoreFile = "clicks.duckdb"
)

const spoolIDFile = "spool-id"

// ErrInUse is the cause when another process holds the data folder.
var ErrInUse = errors.New("in use by another process")

// requireLinkStore fails if the embedded link store is missing. A server's database is checked when it is opened.
func (s Settings) requireLinkStore() error {
	if s.MySQL != "" {
		return nil
	}
	return s.requireFile(linkStoreFile, "--mysql")
}

// requireStores is requireLinkStore for both stores.
func (s Settings) requireStores() error {
	if err := s.requireLinkStore(); err != nil || s.ClickStore.ClickHouse != "" {
		return err
	}
	return s.requireFile(clickStoreFile, "--clickhouse")
}

func (s Settings) requireFile(name, serverFlag string) error {
	_, err := os.Stat(filepath.Join(s.Data, name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s in %s; name the data folder with --data, or the server with %s", name, s.Data, serverFlag)
	}
	return err
}

// claimData makes the data folder, and keeps other processes that claim it out until this one stops.
func (n *node) claimData() error {
	if err := os.MkdirAll(n.settings.Data, 0o700); err != nil {
		return fmt.Errorf("%w; choose another folder with --data", err)
	}
	lock := flock.New(filepath.Join(n.settings.Data, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("%w; choose another folder with --data", err)
	}
	if !locked {
		return fmt.Errorf("the data folder %s is %w; stop that one, or choose another folder with --data", n.settings.Data, ErrInUse)
	}
	n.onStop(lock.Unlock)
	return nil
}

// spoolID returns the name that the folder's spool keeps through restarts, and through changes of the host's name. A new
// name is that of the spool's tally, which lasts even on a full disk, so it does no harm if the file cannot be written.
func (n *node) spoolID(spooled *spool.Spool) string {
	path, id := filepath.Join(n.settings.Data, spoolIDFile), spooled.Tally().ID
	if stored, _ := os.ReadFile(path); len(stored) == len(id) {
		return string(stored)
	}
	if err := os.WriteFile(path, []byte(id), 0o600); err != nil {
		n.log.Warn("the spool's name is not saved until the next start", "error", err)
	}
	return id
}

// reportLostSpool tells of a spool that was removed while no process ran on it. Nothing is left to count its clicks by.
func (n *node) reportLostSpool(folder string) {
	_, named := os.Stat(filepath.Join(n.settings.Data, spoolIDFile))
	if _, err := os.Stat(folder); named == nil && errors.Is(err, fs.ErrNotExist) {
		n.log.Error("the spool's folder was removed, and is made again; any clicks that waited in it are lost", "folder", folder)
	}
}
