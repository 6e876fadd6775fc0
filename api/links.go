package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// LinksConfig is this area's part of Config.
type LinksConfig struct{}

func mountLinks(_ *rest.Router, _ Config) {}
