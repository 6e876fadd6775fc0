package sqlstore

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/jobs"
)

// maxFailure bounds a job's error, in which a database may quote a whole statement.
const maxFailure = 2000

type jobRow struct {
	Name                                 string `gorm:"primaryKey"`
	SeenAt, RanAt, SucceededAt, FailedAt int64
	Failure                              string
	// TookMs is always 0. Its column has no default.
	TookMs int64
}

func (jobRow) TableName() string { return "jobs" }

// SaveJobStatus replaces the status of a job.
func (s *Store) SaveJobStatus(ctx context.Context, j jobs.Status) error {
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&jobRow{
		Name: j.Name, SeenAt: millis(j.SeenAt), RanAt: millis(j.RanAt), SucceededAt: millis(j.SucceededAt), FailedAt: millis(j.FailedAt),
		Failure: strings.ToValidUTF8(j.Failure[:min(len(j.Failure), maxFailure)], ""),
	}).Error
}

// MarkJobsSeen notes that a process runs jobs. One that has never run has no status to note it in.
func (s *Store) MarkJobsSeen(ctx context.Context, names []string, at time.Time) error {
	return s.write(ctx).Exec("UPDATE jobs SET seen_at = ? WHERE name IN ?", millis(at), names).Error
}

// JobStatuses returns the status of every job that has run.
func (s *Store) JobStatuses(ctx context.Context) ([]jobs.Status, error) {
	var rows []jobRow
	err := s.read(ctx).Find(&rows).Error
	statuses := make([]jobs.Status, len(rows))
	for i, r := range rows {
		statuses[i] = jobs.Status{
			Name: r.Name, SeenAt: instant(r.SeenAt), RanAt: instant(r.RanAt),
			SucceededAt: instant(r.SucceededAt), FailedAt: instant(r.FailedAt), Failure: r.Failure,
		}
	}
	return statuses, err
}
