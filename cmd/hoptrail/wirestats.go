package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

func (n *node) wireStats(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
