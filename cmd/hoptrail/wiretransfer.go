package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

type transferCommands struct{}

func (n *node) wireTransfer(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
