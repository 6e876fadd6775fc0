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
	RanAt, TookMs, SucceededAt, FailedAt int64
	Failure                              string
}

func (jobRow) TableName() string { return "jobs" }

// SaveJobStatus replaces the status of a job.
func (s *Store) SaveJobStatus(ctx context.Context, j jobs.Status) error {
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&jobRow{
		Name: j.Name, RanAt: millis(j.RanAt), TookMs: j.Took.Milliseconds(), SucceededAt: millis(j.SucceededAt), FailedAt: millis(j.FailedAt),
		Failure: strings.ToValidUTF8(j.Failure[:min(len(j.Failure), maxFailure)], ""),
	}).Error
}

// JobStatuses returns the status of every job that has run.
func (s *Store) JobStatuses(ctx context.Context) ([]jobs.Status, error) {
	var rows []jobRow
	err := s.read(ctx).Find(&rows).Error
	statuses := make([]jobs.Status, len(rows))
	for i, r := range rows {
		statuses[i] = jobs.Status{
			Name: r.Name, RanAt: instant(r.RanAt), Took: time.Duration(r.TookMs) * time.Millisecond,
			SucceededAt: instant(r.SucceededAt), FailedAt: instant(r.FailedAt), Failure: r.Failure,
		}
	}
	return statuses, err
}
