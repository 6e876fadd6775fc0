// Package duckdb keeps clicks in one DuckDB file, for a single machine.
package duckdb

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Options bound what DuckDB may take from the process that it shares with the redirector, and say which file is welcome.
type Options struct {
	// Memory is in bytes. Work that needs more spills to a folder beside the file.
	Memory uint64
	// Threads is the most cores that one query uses.
	Threads int

	// Missing, if set, is the error for a file that is not there. Otherwise the file is made.
	Missing error
	// Check, if set, may refuse the file each time that it is opened.
	Check func(context.Context, *clickstore.Store) error
	// OnFailure, if set, is told why the file cannot be opened, and Open succeeds all the same. The store then fails with
	// an Unavailable fault until the file opens.
	OnFailure func(error)
}
