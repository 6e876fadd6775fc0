package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

type linkFlags struct{}

func (n *node) wireLinks(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
