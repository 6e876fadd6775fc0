package sqlstore

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/scheduled"
)

type scheduleRow struct {
	ID, WorkspaceID, ViewID, WebhookID int64
	Period                             scheduled.Every
	SendHour                           int
	Zone                               string
	Emails                             []string `gorm:"serializer:json"`
	Scheduler, SchedulerName           string
	NextDay, DueAt, RestoredAt, SentAt int64
	Problem                            scheduled.Problem
	Version                            int64
	CreatedAt                          int64  `gorm:"autoCreateTime:false"`
	ViewName                           string `gorm:"->"`
}

func (scheduleRow) TableName() string { return "report_schedules" }

func (r scheduleRow) schedule() scheduled.Schedule {
	return scheduled.Schedule{
		ID: r.ID, Workspace: r.WorkspaceID, Scheduler: r.Scheduler, SchedulerName: r.SchedulerName, ViewName: r.ViewName,
		Plan:    scheduled.Plan{View: r.ViewID, Every: r.Period, Hour: r.SendHour, Zone: r.Zone, Emails: r.Emails, Chat: r.WebhookID},
		NextDay: instant(r.NextDay), DueAt: instant(r.DueAt), RestoredAt: instant(r.RestoredAt), SentAt: instant(r.SentAt),
		Problem: r.Problem, Version: r.Version, CreatedAt: instant(r.CreatedAt),
	}
}

type subscriptionRow struct {
	Token                   string `gorm:"primaryKey"`
	WorkspaceID, ScheduleID int64
	Address                 string
	EndedAt                 int64
}

func (subscriptionRow) TableName() string { return "report_subscriptions" }

func (r subscriptionRow) subscription() scheduled.Subscription {
	return scheduled.Subscription{Token: r.Token, Address: r.Address, Ended: r.EndedAt != 0}
}

// SaveSchedule implements scheduled.Store.
func (s *Store) SaveSchedule(ctx context.Context, one *scheduled.Schedule, limit int) (saved bool, err error) {
	var row scheduleRow
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		row = scheduleRow{
			ID: one.ID, WorkspaceID: one.Workspace, ViewID: one.View, WebhookID: one.Chat, Period: one.Every, SendHour: one.Hour, Zone: one.Zone,
			Emails: append([]string{}, one.Emails...), Scheduler: one.Scheduler, SchedulerName: one.SchedulerName, NextDay: millis(one.NextDay),
			DueAt: millis(one.DueAt), SentAt: millis(one.SentAt), Problem: one.Problem, Version: one.Version + 1, CreatedAt: millis(one.CreatedAt),
		}
		if _, err := oneRow(tx.Where("workspace_id = ? AND id = ?", one.Workspace, one.View), "saved view", savedViewRow.view); err != nil {
			return err
		}
		var written *gorm.DB
		if one.ID == 0 {
			var others int64
			if err := tx.Model(&scheduleRow{}).Where("workspace_id = ?", one.Workspace).Count(&others).Error; err != nil || others >= int64(limit) {
				return err
			}
			written = tx.Create(&row)
		} else {
			written = tx.Select("*").Omit("id", "restored_at").Where("version = ?", one.Version).Updates(&row)
		}
		if saved = written.RowsAffected > 0; written.Error != nil || !saved {
			return written.Error
		}
		return subscribe(tx, row)
	})
	one.ID = row.ID
	return saved, err
}

// subscribe gives each of a schedule's addresses a subscription, and forgets those that were taken off and had not ended.
func subscribe(tx *gorm.DB, schedule scheduleRow) error {
	var known []subscriptionRow
	if err := tx.Where("schedule_id = ?", schedule.ID).Find(&known).Error; err != nil {
		return err
	}
	for _, r := range known {
		if !slices.Contains(schedule.Emails, r.Address) {
			if err := tx.Exec("DELETE FROM report_subscriptions WHERE token = ? AND ended_at = 0", r.Token).Error; err != nil {
				return err
			}
		}
	}
	for _, address := range schedule.Emails {
		if !slices.ContainsFunc(known, func(r subscriptionRow) bool { return r.Address == address }) {
			if err := tx.Create(&subscriptionRow{Token: rand.Text(), WorkspaceID: schedule.WorkspaceID, ScheduleID: schedule.ID, Address: address}).Error; err != nil {
				return err
			}
		}
	}
	return nil
}

// AdvanceSchedule implements scheduled.Store.
func (s *Store) AdvanceSchedule(ctx context.Context, one scheduled.Schedule, events []outbox.Event) (advanced bool, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		written := tx.Exec("UPDATE report_schedules SET next_day = ?, due_at = ?, sent_at = ?, problem = ?, version = version + 1 WHERE id = ? AND version = ?",
			millis(one.NextDay), millis(one.DueAt), millis(one.SentAt), one.Problem, one.ID, one.Version)
		if advanced = written.RowsAffected > 0; written.Error != nil || !advanced {
			return written.Error
		}
		return publish(tx, events...)
	})
	return advanced, err
}

func (s *Store) findSchedules(ctx context.Context, where string, values ...any) ([]scheduled.Schedule, error) {
	query := s.read(ctx).Select("report_schedules.*, v.name AS view_name").Joins("JOIN saved_views v ON v.id = report_schedules.view_id")
	all, err := allRows(query.Where(where, values...).Order("report_schedules.id"), scheduleRow.schedule)
	if err != nil {
		return nil, err
	}
	for i, one := range all {
		if all[i].Subscriptions, err = allRows(s.read(ctx).Where("schedule_id = ? AND address IN ?", one.ID, one.Emails).Order("address"), subscriptionRow.subscription); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Schedule returns one of a workspace's scheduled reports.
func (s *Store) Schedule(ctx context.Context, workspace, id int64) (scheduled.Schedule, error) {
	found, err := s.findSchedules(ctx, "v.workspace_id = ? AND report_schedules.id = ?", workspace, id)
	if err != nil {
		return scheduled.Schedule{}, err
	}
	if len(found) == 0 {
		return scheduled.Schedule{}, fault.Missing("scheduled report")
	}
	return found[0], nil
}

// Schedules returns a workspace's scheduled reports, oldest first.
func (s *Store) Schedules(ctx context.Context, workspace int64) ([]scheduled.Schedule, error) {
	return s.findSchedules(ctx, "report_schedules.workspace_id = ?", workspace)
}

// DueSchedules returns the scheduled reports of all workspaces whose time has come.
func (s *Store) DueSchedules(ctx context.Context, now time.Time) ([]scheduled.Schedule, error) {
	return s.findSchedules(ctx, "due_at <= ?", millis(now))
}

// DeleteSchedule removes a scheduled report and its addresses.
func (s *Store) DeleteSchedule(ctx context.Context, workspace, id int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("DELETE FROM report_schedules WHERE workspace_id = ? AND id = ?", workspace, id), "scheduled report"); err != nil {
			return err
		}
		return tx.Exec("DELETE FROM report_subscriptions WHERE schedule_id = ?", id).Error
	})
}

// Subscription implements scheduled.Store.
func (s *Store) Subscription(ctx context.Context, token string) (scheduled.Schedule, error) {
	row, err := oneRow(s.read(ctx).Where("token = ?", token), "subscription", func(r subscriptionRow) subscriptionRow { return r })
	if err != nil {
		return scheduled.Schedule{}, err
	}
	one, err := s.Schedule(ctx, row.WorkspaceID, row.ScheduleID)
	one.Subscriptions = []scheduled.Subscription{row.subscription()}
	return one, err
}

// EndSubscription stops or resumes the letters to one mailbox.
func (s *Store) EndSubscription(ctx context.Context, token string, ended bool) error {
	var at int64
	if ended {
		at = millis(time.Now())
	}
	return s.write(ctx).Exec("UPDATE report_subscriptions SET ended_at = ? WHERE token = ?", at, token).Error
}

// restartSchedules keeps a restored store from sending the reports that were due before now. The install that was
// backed up may have sent them.
func (s *Store) restartSchedules(ctx context.Context) error {
	tables, err := s.tables(s.read(ctx))
	if err != nil || !slices.Contains(tables, "report_schedules") {
		return err
	}
	return s.write(ctx).Exec("UPDATE report_schedules SET restored_at = ?", millis(time.Now())).Error
}
