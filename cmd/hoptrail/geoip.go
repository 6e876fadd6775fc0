package main

import (
	"context"

	"github.com/hoptrail/hoptrail/api"
)

type geoipCommands struct{}

func (n *node) wireGeoIP(_ context.Context, _ apiFlags, _ *api.Config) error { return nil }
