package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// StatsConfig is this area's part of Config.
type StatsConfig struct{}

func mountStats(_ *rest.Router, _ Config) {}
