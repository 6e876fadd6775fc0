package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// TransferConfig is this area's part of Config.
type TransferConfig struct{}

func mountTransfer(_ *rest.Router, _ Config) {}
