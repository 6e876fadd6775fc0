package clientip

import (
	"fmt"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"
)

const (
	// publicRun is how many visits in a row must come through public proxies. A few say nothing: some companies' own
	// proxies add X-Forwarded-For, and anyone can write the header.
	publicRun = 50
	// rememberFor is how long a finding stands. If the proxy is still there by then, it is found again.
	rememberFor = 24 * time.Hour
)

// Undeclared is a proxy that passes visits on and is not trusted.
type Undeclared struct {
	Addr netip.Addr
	at   time.Time
}

// Advice says what is wrong and what to set.
func (u Undeclared) Advice() string {
	return fmt.Sprintf("Visits arrive through a proxy at %s that is not trusted, so everyone behind it gets its address, and places and "+
		"visitors are wrong. If the proxy is yours, add its address or network to --trusted-proxies and restart.", u.Addr)
}

// Watch notices an undeclared proxy. It is safe for concurrent use.
type Watch struct {
	log   *slog.Logger
	run   atomic.Int64
	found atomic.Pointer[Undeclared]
}

// NewWatch returns a watch that logs what it finds.
func NewWatch(log *slog.Logger) *Watch { return &Watch{log: log} }

// Saw takes what Trace said of a visit. For a direct visit it only reads, so that visitors do not wait for each other.
func (w *Watch) Saw(client netip.Addr, proxied bool) {
	switch {
	case !proxied:
		if w.run.Load() != 0 {
			w.run.Store(0)
		}
	case w.found.Load() != nil:
	case client.IsPrivate() || client.IsLoopback() || w.run.Add(1) >= publicRun:
		if u := (&Undeclared{Addr: client, at: time.Now()}); w.found.CompareAndSwap(nil, u) {
			w.run.Store(0)
			w.log.Warn(u.Advice())
		}
	}
}

// Found returns the proxy that was noticed within the last day, if one was.
func (w *Watch) Found() (Undeclared, bool) {
	u := w.found.Load()
	if u == nil || time.Since(u.at) > rememberFor && w.found.CompareAndSwap(u, nil) {
		return Undeclared{}, false
	}
	return *u, true
}
