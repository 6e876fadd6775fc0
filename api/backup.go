package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// BackupConfig is this area's part of Config.
type BackupConfig struct{}

func mountBackup(_ *rest.Router, _ Config) {}
