//go:build cgo

package duckdb

import (
	"context"
	"fmt"
)

// keptMemory is what forget leaves in the cache.
const keptMemory = 32 << 20

// forget empties most of the cache of blocks, which otherwise keeps all that was read until it meets the memory limit.
// DuckDB evicts only when that limit is lowered, which would fail a running statement, so a busy store is left alone.
func (e *engine) forget(ctx context.Context) error {
	if !e.working.TryLock() {
		return nil
	}
	defer e.working.Unlock()
	limit := func(bytes uint64) error {
		_, err := e.db.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf("SET memory_limit = '%dB'", bytes))
		return err
	}
	_ = limit(keptMemory) // It fails if more than that is in use, and has by then evicted what it could.
	return limit(e.memory)
}
