//go:build cgo

package duckdb

import "testing"

func TestThisDuckDBCanBeMadeToReleaseMemoryAtOnce(t *testing.T) {
	if !releaseMemoryAtOnce() {
		t.Error("its allocator has changed; run the memory benchmark")
	}
}
