//go:build cgo && !linux

package duckdb

// releaseMemoryAtOnce does nothing, since DuckDB brings its own allocator only on Linux.
func releaseMemoryAtOnce() bool { return false }
