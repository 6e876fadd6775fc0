package main

import (
	"context"

	"github.com/hoptrail/hoptrail/pkg/stats"
)

type clickStoreFlags struct{}

func (n *node) openClickStore(_ context.Context, _ clickStoreFlags) (stats.Store, error) {
	return nil, nil
}
