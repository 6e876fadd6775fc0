// Package duckdb keeps clicks in one DuckDB file, for a single machine.
package duckdb

// Options bound what DuckDB may take from the process that it shares with the redirector.
type Options struct {
	// Memory is in bytes. Work that needs more spills to a folder beside the file.
	Memory uint64
	// Threads is the most cores that one query uses.
	Threads int
}
