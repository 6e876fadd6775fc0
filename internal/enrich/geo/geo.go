// Package geo finds where an address is, from MMDB files or else from a built-in list of countries.
package geo

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/phuslu/iploc"
)

// LocalNetwork is the network of loopback and private addresses.
const LocalNetwork = "Local network"

const checkEvery = time.Second

// Place is where an address is. Text is valid UTF-8, and empty where the value is unknown.
type Place struct {
	// Country is an ISO code, such as "GB".
	Country string
	// Region and City are paths, such as "GB/England" and "GB/England/London", since names alone repeat.
	Region string
	City   string
	// Network is who runs the address's autonomous system.
	Network string
}

// DB looks up addresses in the files that are there now. It is safe for concurrent use.
type DB struct {
	named  []string
	folder string
	log    *slog.Logger

	loaded atomic.Pointer[[]*file]

	reloading sync.Mutex
	watched   map[string]*watched
}

// watched is what is known of one path.
type watched struct {
	// seen is the version last tried, and good the last that could be read.
	seen   os.FileInfo
	good   *file
	warned bool
}

// Open loads the named files, and then every .mmdb file in folder, which also holds working copies. A file that is
// missing or damaged is logged and left out, since no click should wait for it.
func Open(files []string, folder string, log *slog.Logger) *DB {
	db := &DB{named: files, folder: folder, log: log}
	db.Reload()
	return db
}

// Lookup returns the place of an address.
func (db *DB) Lookup(addr netip.Addr) Place {
	var place Place
	if !addr.IsValid() {
		return place
	}
	addr = addr.Unmap()
	hasPlaces := false
	for _, f := range *db.loaded.Load() {
		switch {
		case f.Kind == Networks && place.Network == "":
			place.Network = f.lookup(addr).Network
		case f.Kind != Networks && place.Country == "":
			found := f.lookup(addr)
			place.Country, place.Region, place.City, hasPlaces = found.Country, found.Region, found.City, true
		}
	}
	if addr.IsLoopback() || addr.IsPrivate() || addr.IsLinkLocalUnicast() {
		place.Network = cmp.Or(place.Network, LocalNetwork)
	} else if !hasPlaces {
		place.Country = countryCode(iploc.IPCountry(addr))
	}
	return place
}

// countryCode leaves out the codes that stand for no country.
func countryCode(code string) string {
	if len(code) != 2 || code == "ZZ" || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return ""
	}
	return code
}

// Watch reloads files as they change, until ctx ends.
func (db *DB) Watch(ctx context.Context) error {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			db.Reload()
		}
	}
}

// Reload reads the files that are new or have changed. Of one that has become unreadable, the last good version stays.
func (db *DB) Reload() {
	db.reloading.Lock()
	defer db.reloading.Unlock()
	paths := slices.Clone(db.named)
	entries, _ := os.ReadDir(db.folder) // Most installs have no such folder.
	for _, entry := range entries {
		removeIfAbandoned(db.folder, entry)
		if strings.EqualFold(filepath.Ext(entry.Name()), ".mmdb") {
			paths = append(paths, filepath.Join(db.folder, entry.Name()))
		}
	}
	current := make(map[string]*watched, len(paths))
	var files []*file
	for _, path := range paths {
		if current[path] != nil {
			continue
		}
		w := cmp.Or(db.watched[path], &watched{})
		current[path] = w
		db.refresh(path, w)
		if w.good != nil {
			files = append(files, w.good)
		}
	}
	// The first file that knows an address decides, so the more exact ones go first.
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(a.Kind, b.Kind) })
	db.watched = current
	db.loaded.Store(&files)
}

func (db *DB) refresh(path string, w *watched) {
	info, err := os.Stat(path)
	if err == nil {
		if sameVersion(w.seen, info) {
			return
		}
		w.seen = info
		var f *file
		if f, err = load(path, db.folder); err == nil {
			f.byIP2Location = namesIP2Location(filepath.Base(path), f.Edition, f.reader.Metadata.Description["en"])
			w.good, w.warned = f, false
			db.log.Info("loaded GeoIP file", "path", path, "edition", f.Edition, "built", f.Built.Format(time.DateOnly))
			return
		}
	}
	if !w.warned {
		w.warned = true
		db.log.Warn("cannot read a GeoIP file; clicks are counted without it until it is replaced", "path", path, "error", err)
	}
}

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}
