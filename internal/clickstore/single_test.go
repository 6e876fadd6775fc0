//go:build !cluster

package clickstore_test

import (
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func onClickHouse(*testing.T, func(*testing.T, *clickstore.Store)) {}
