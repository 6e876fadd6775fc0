// Package table is a bounded cache of values by domain and slug.
//
// It keeps the cache library's generic types behind an interface, and imports nothing of Hoptrail's. Otherwise each
// package that can reach those types would compile them again, for seconds at a time.
package table

import "github.com/maypok86/otter/v2"

// Key is a link's address.
type Key struct {
	Domain int64
	Slug   string
}

// Table keeps the values that are asked for most. It is safe for concurrent use.
type Table interface {
	// GetIfPresent keeps no reference to the key.
	GetIfPresent(Key) (any, bool)
	Set(Key, any) (any, bool)
	Invalidate(Key) (any, bool)
	InvalidateAll()
	// CleanUp finishes the evictions that are due.
	CleanUp()
	EstimatedSize() int
}

// New returns a table whose values weigh at most limit together.
//
//go:noinline
func New(limit uint64, weigh func(Key, any) uint32) Table {
	return otter.Must(&otter.Options[Key, any]{MaximumWeight: limit, Weigher: weigh})
}
