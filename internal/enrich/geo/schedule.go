package geo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
)

// updateEvery follows DB-IP's monthly editions, and is within the 30 days that GeoLite2's licence allows.
const updateEvery = 28 * 24 * time.Hour

// Job downloads the files whenever one of them is missing or four weeks old.
func (u *Updater) Job() jobs.Job {
	return jobs.Job{Name: "geoip_update", Every: updateEvery, Done: u.updatedAt, Run: func(ctx context.Context, _ time.Time) error {
		_, err := u.Update(ctx)
		return err
	}}
}

func (u *Updater) updatedAt() time.Time {
	var times []time.Time
	for _, e := range editions {
		info, err := os.Stat(filepath.Join(u.Folder, e.file))
		if err != nil {
			return time.Time{}
		}
		times = append(times, info.ModTime())
	}
	return slices.MinFunc(times, time.Time.Compare)
}
