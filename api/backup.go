package api

import (
	"github.com/hoptrail/hoptrail/api/internal/archive"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/backup"
)

// BackupConfig is this area's part of Config.
type BackupConfig struct{ Backup backup.Source }

func mountBackup(r *rest.Router, config Config) { archive.Mount(r, config.Backup) }
