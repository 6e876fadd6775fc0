package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

type accountFlags struct{}
type accountCommands struct{}

func (n *node) wireAccounts(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
