//go:build !cgo

package duckdb

import (
	"context"
	"errors"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// Open fails, since DuckDB is a C++ library.
func Open(context.Context, string, Options) (*clickstore.Store, error) {
	return nil, errors.New("this build has no embedded click store: give --clickhouse, or use a build made with CGO_ENABLED=1")
}
