package resolve

import (
	"context"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/table"
)

const (
	pollEvery = 100 * time.Millisecond
	// maxHistory bounds how many changes are remembered, and how many are read at once.
	maxHistory = 20_000
)

// history is the part of the change feed after floor, up to and including position.
type history struct {
	floor, position int64
	// latest holds the number of each address's last change.
	latest map[link.Address]int64
}

func historyFrom(floor int64) history {
	return history{floor: floor, position: floor, latest: map[link.Address]int64{}}
}

// unchangedSince reports whether the address is known to have had no change after a position. One that lies ahead
// proves nothing: it may come from before the store was restored.
func (h *history) unchangedSince(a link.Address, readAt int64) bool {
	return h.floor <= readAt && readAt <= h.position && h.latest[a] <= readAt
}

func (h *history) add(c link.Change) {
	if c.Seq != h.position+1 || len(h.latest) >= maxHistory {
		*h = historyFrom(c.Seq - 1)
	}
	h.latest[c.Address], h.position = c.Seq, c.Seq
}

// Follow applies the store's changes until ctx ends. While the store is down, the cache stays as it is.
func (r *Resolver) Follow(ctx context.Context) {
	ticks := time.NewTicker(pollEvery)
	defer ticks.Stop()
	down := false
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		err := r.poll(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !down:
			r.config.Log.Warn("the link store does not answer; only cached links redirect", "error", err)
		case err == nil && down:
			r.config.Log.Info("the link store answers again")
		}
		down = err != nil
	}
}

func (r *Resolver) poll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	position := r.position()
	last, err := r.config.Store.LastChange(ctx)
	if err != nil || last == position {
		return err
	}
	if last < position || last > position+maxHistory {
		return r.restart(ctx)
	}
	changes, err := r.config.Store.Changes(ctx, position, maxHistory)
	if err != nil {
		return err
	}
	if len(changes) == 0 || changes[len(changes)-1].Seq != position+int64(len(changes)) {
		return r.restart(ctx)
	}
	if slices.ContainsFunc(changes, func(c link.Change) bool { return c.Slug == "" }) {
		if err := r.loadDomains(ctx); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range changes {
		r.history.add(c)
		r.links.Invalidate(table.Key(c.Address))
	}
	return nil
}

// restart empties the cache, for when some changes are unknown. It reads the recent ones all the same, so that the
// shared cache's older entries stay of use.
func (r *Resolver) restart(ctx context.Context) error {
	last, err := r.config.Store.LastChange(ctx)
	if err != nil {
		return err
	}
	recent := historyFrom(max(0, last-maxHistory/2))
	changes, err := r.config.Store.Changes(ctx, recent.floor, maxHistory)
	if err != nil {
		return err
	}
	for _, c := range changes {
		recent.add(c)
	}
	if recent.position < last {
		recent = historyFrom(last)
	}
	if err := r.loadDomains(ctx); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = recent
	r.links.InvalidateAll()
	return nil
}

func (r *Resolver) loadDomains(ctx context.Context) error {
	domains, err := r.config.Store.Domains(ctx)
	if err == nil {
		r.domains.Store(link.NewDirectory(r.config.Base, domains))
		r.edition.Add(1)
	}
	return err
}
