// Package memo remembers the results of a pure function, in bounded memory.
//
// It is for work of a few microseconds that is done for every click. There, an eviction policy would cost more on each
// hit than it saves in misses, so a full table simply starts again.
package memo

import (
	"strings"
	"sync"
)

// Table holds results by their argument. It is safe for concurrent use.
type Table[K comparable, V any] struct {
	limit   int
	compute func(K) V

	mu      sync.RWMutex
	results map[K]V
}

// New returns a table that holds at most limit results of compute.
func New[K comparable, V any](limit int, compute func(K) V) *Table[K, V] {
	return &Table[K, V]{limit: limit, compute: compute, results: map[K]V{}}
}

// Get returns the result for a key.
func (t *Table[K, V]) Get(key K) V {
	t.mu.RLock()
	result, ok := t.results[key]
	t.mu.RUnlock()
	if ok {
		return result
	}
	return t.add(key)
}

func (t *Table[K, V]) add(key K) V {
	// Text is often a slice of a large or reused buffer, which the table must not keep.
	if text, ok := any(&key).(*string); ok {
		*text = strings.Clone(*text)
	}
	result := t.compute(key)
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.results) >= t.limit {
		clear(t.results)
	}
	t.results[key] = result
	return result
}
