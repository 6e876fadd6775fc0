package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/wholefile"
)

const scheduledTime = "20060102-150405"

// Schedule keeps the latest archives of an install in a folder.
type Schedule struct {
	Source Source
	Folder string
	// Install is the install's identity. Its start is in each archive's name, so that an install which begins anew, or
	// another that shares the folder, never prunes these archives.
	Install string
	Every   time.Duration
	Keep    int
}

// Job writes an archive whenever the folder's newest is as old as Every.
func (s Schedule) Job() jobs.Job {
	return jobs.Job{Name: "backup", Every: s.Every, Run: s.run, Done: func() time.Time {
		// A folder that cannot be read makes the job run, and fail with the cause.
		if times, _ := s.archives(time.Now()); len(times) > 0 {
			return times[len(times)-1]
		}
		return time.Time{}
	}}
}

func (s Schedule) run(ctx context.Context, now time.Time) error {
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return err
	}
	err := wholefile.Write(s.path(now), func(file *os.File) error {
		if err := s.Source.Write(ctx, file); err != nil {
			return err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err := Verify(ctx, file)
		return err
	})
	if err != nil {
		return fmt.Errorf("no archive was added to %s: %w", s.Folder, err)
	}
	times, err := s.archives(now)
	for _, old := range times[:max(0, len(times)-s.Keep)] {
		err = errors.Join(err, os.Remove(s.path(old)))
	}
	if err != nil {
		return fmt.Errorf("the archive is written, but older ones were not removed: %w", err)
	}
	return nil
}

func (s Schedule) prefix() string { return fmt.Sprintf("hoptrail-%.8s-", s.Install) }

func (s Schedule) path(at time.Time) string {
	return filepath.Join(s.Folder, s.prefix()+at.UTC().Format(scheduledTime)+".zst")
}

// archives returns the times of this schedule's archives, oldest first. It leaves out those that a wrong clock dated
// after now, which would otherwise stop the backups, or crowd out the real ones.
func (s Schedule) archives(now time.Time) (times []time.Time, err error) {
	entries, err := os.ReadDir(s.Folder)
	for _, entry := range entries {
		name := entry.Name()
		at, err := time.Parse(scheduledTime+".zst", name[min(len(name), len(s.prefix())):])
		if err == nil && name == filepath.Base(s.path(at)) && !at.After(now) {
			times = append(times, at)
		}
	}
	return times, err
}
