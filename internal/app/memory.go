package app

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// leastMemory is the smallest budget whose shares are enough to work with.
const leastMemory = 384 * humanize.MiByte

func (s Settings) checkMemory() error {
	switch duckDB := s.ClickStore.DuckDBMemory; {
	case s.Memory != 0 && s.Memory < leastMemory:
		return errors.New("--memory must be a size of at least 384MiB, such as 2GiB")
	case duckDB != 0 && duckDB < 256*humanize.MiByte && s.ClickStore.ClickHouse == "":
		return errors.New("--duckdb-memory must be a size of at least 256MiB, such as 2GiB")
	}
	return nil
}

// budget divides a process's memory, in bytes. Each cache stops growing where more would not make it faster.
type budget struct {
	duckDB, sqlite, linkCache, batch int64
	// heap is where Go's collector starts to work harder. The link cache and the batches are part of it.
	heap int64
}

// newBudget divides --memory, or else what the cgroup or the machine has. A part's own flag overrides its share.
func newBudget(s Settings) budget {
	total := int64(s.Memory)
	if total == 0 {
		// A system that tells neither gets the least.
		found, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		total = max(int64(found), leastMemory)
	}
	b := budget{
		duckDB:    cmp.Or(int64(s.ClickStore.DuckDBMemory), min(total*3/8, humanize.GiByte)),
		sqlite:    min(total/32, 64*humanize.MiByte),
		linkCache: cmp.Or(int64(s.Redirector.LinkCacheSize), min(total/16, 256*humanize.MiByte)),
		batch:     min(total/32, 64*humanize.MiByte),
		heap:      total * 3 / 4,
	}
	if s.ClickStore.ClickHouse == "" {
		// DuckDB uses up to a third more than it is allowed, since it does not count all of its own memory.
		b.heap = max(b.heap-b.duckDB*4/3, total/4)
	}
	// A limit below what the cache holds would keep the collector running without a pause.
	b.heap = max(b.heap, 2*b.linkCache)
	return b
}

// limitHeap leaves a limit alone that was set through Go's own variable.
func (b budget) limitHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(b.heap)
	}
}
