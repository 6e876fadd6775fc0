package main

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/app"
)

type alertFlags struct {
	CheckEvery  time.Duration `default:"24h" help:"Time between two checks of a destination, in the workspaces that turn checks on. One that fails is tried again after a 96th of it."`
	AlertsEvery time.Duration `default:"30s" help:"Time between two looks for something to alert of. Alerts of one kind about links are at least 30 times as far apart."`
}

func (f alertFlags) apply(s *app.Settings) { s.Alerts = app.AlertSettings(f) }
