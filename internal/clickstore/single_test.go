//go:build !cluster

package clicksql_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/pkg/clicksql"
)

func onClickHouse(*testing.T, func(*testing.T, *clicksql.Store)) {}
