package sqlstore

import (
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
)

type stageReportRow struct {
	Run                                        string `gorm:"primaryKey"`
	Spool, Name, Role, Trouble                 string
	Ships, Stopped                             bool
	StartedAt, ReportedAt, Through             int64
	BacklogBytes, LagClicks, Dropped, SetAside int64
	Tally                                      string
	TallyDropped                               int64
	Warnings                                   []freshness.Warning `gorm:"serializer:json"`
}

func (stageReportRow) TableName() string { return "stage_reports" }

// SaveStageReport replaces the report of a run.
func (s *Store) SaveStageReport(ctx context.Context, r freshness.Report) error {
	return s.write(ctx).Clauses(clause.OnConflict{UpdateAll: true}).Create(&stageReportRow{
		Run: r.Run, Spool: r.Spool, Name: r.Name, Role: r.Role, Ships: r.Ships, Stopped: r.Stopped, Trouble: string(r.Trouble),
		StartedAt: millis(r.StartedAt), ReportedAt: millis(r.ReportedAt), Through: millis(r.Through),
		BacklogBytes: r.Bytes, LagClicks: r.Clicks, Dropped: r.Dropped, SetAside: r.SetAside,
		Tally: r.Tally.ID, TallyDropped: r.Tally.Dropped, Warnings: r.Warnings,
	}).Error
}

// StageReports returns the latest report of every run.
func (s *Store) StageReports(ctx context.Context) ([]freshness.Report, error) {
	var rows []stageReportRow
	err := s.read(ctx).Find(&rows).Error
	reports := make([]freshness.Report, len(rows))
	for i, r := range rows {
		backlog := freshness.Backlog{Bytes: r.BacklogBytes, Clicks: r.LagClicks, Through: instant(r.Through), Dropped: r.Dropped, SetAside: r.SetAside}
		reports[i] = freshness.Report{
			Stage: freshness.Stage{Backlog: backlog, Name: r.Name, Role: r.Role, ReportedAt: instant(r.ReportedAt), Trouble: freshness.Trouble(r.Trouble)},
			Run:   r.Run, Spool: r.Spool, Ships: r.Ships, Stopped: r.Stopped, StartedAt: instant(r.StartedAt),
			Tally: freshness.Tally{ID: r.Tally, Dropped: r.TallyDropped}, Warnings: r.Warnings,
		}
	}
	return reports, err
}

// PruneStageReports deletes the reports from before a time, except those that count a loss. Of the reports that only
// repeat a tally, the highest is enough.
func (s *Store) PruneStageReports(ctx context.Context, before time.Time) error {
	var tallied []stageReportRow
	if err := s.read(ctx).Select("run", "tally").Where("tally_dropped > 0").Order("tally_dropped, reported_at, run").Find(&tallied).Error; err != nil {
		return err
	}
	highest := map[string]string{}
	for _, r := range tallied {
		highest[r.Tally] = r.Run
	}
	kept := slices.AppendSeq([]string{""}, maps.Values(highest)) // SQL has no empty list.
	return s.write(ctx).Exec("DELETE FROM stage_reports WHERE reported_at < ? AND dropped = 0 AND set_aside = 0 AND run NOT IN ?", millis(before), kept).Error
}
