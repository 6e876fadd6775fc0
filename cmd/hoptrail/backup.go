package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

type backupCommands struct{}

func (n *node) wireBackup(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
