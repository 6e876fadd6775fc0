//go:build !cgo

package duckdb

import (
	"context"
	"errors"

	"github.com/hoptrail/hoptrail/pkg/clicksql"
)

// Open fails, since DuckDB is a C++ library.
func Open(context.Context, string, Options) (*clicksql.Store, error) {
	return nil, errors.New("this build has no embedded click store: give --clickhouse, or use a build made with CGO_ENABLED=1")
}
