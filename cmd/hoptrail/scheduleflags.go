package main

import (
	"time"

	"github.com/hoptrail/hoptrail/internal/app"
)

type backupFlags struct {
	BackupDir   string        `placeholder:"FOLDER" help:"Write a checked backup into this folder on a schedule, and remove the oldest. None is written if not set."`
	BackupEvery time.Duration `default:"24h" help:"Time between scheduled backups."`
	BackupKeep  int           `default:"7" help:"How many scheduled backups are kept."`
}

func (f backupFlags) apply(s *app.Settings) { s.Backup = app.BackupSettings(f) }

type geoUpdateFlag struct {
	GeoIPUpdate bool `name:"geoip-update" help:"Download city and network data into the data folder when it is missing or four weeks old."`
}

func (f geoUpdateFlag) apply(s *app.Settings) { s.GeoIPUpdate = f.GeoIPUpdate }
