package alert

import (
	"context"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// farBehind is the age of as_of that shows a stage which has died, and so cannot report that it is stuck.
	farBehind = 5 * time.Minute
	// troublePause is the least time between two alerts of one kind, so that trouble which comes and goes is no flood.
	troublePause = time.Hour
)

// Told is what a workspace has been told of the pipeline.
type Told struct {
	// Dropped is the install's total at the last alert, which was at DroppedAt.
	Dropped   int64
	DroppedAt time.Time
	// Stuck is true from an alert, at StuckAt, until clicks flow again.
	Stuck   bool
	StuckAt time.Time
}

// PipelineJob returns the work of telling of dropped clicks and stuck stages. It never asks the click store.
func (s *Service) PipelineJob() jobs.Job {
	return jobs.Job{Name: "pipeline_alerts", Every: s.Every, Run: func(ctx context.Context, now time.Time) error {
		return s.eachAudience(ctx, func(a Settings) bool { return a.Pipeline }, func(settings Settings, a audience) error {
			health, err := s.Health(ctx)
			if err != nil {
				return err
			}
			told, notices := a.trouble(settings.Told, health, now)
			if told == settings.Told {
				return nil
			}
			return s.Store.ChangeAlertSettings(ctx, settings.Workspace, now, func(locked *Settings) (events []outbox.Event, _ error) {
				if !locked.Pipeline || locked.Told != settings.Told {
					// Another process has told it.
					return nil, nil
				}
				locked.Told = told
				for _, n := range notices {
					for _, to := range a.receivers {
						if to.webhook != 0 || to.Admin {
							events = append(events, a.event(to, n, now))
						}
					}
				}
				return events, nil
			})
		})
	}}
}

// trouble returns what is new in the pipeline's health, and what has been told once that is sent.
func (a audience) trouble(told Told, health freshness.Health, now time.Time) (_ Told, notices []notice) {
	// The total starts again after a restore.
	told.Dropped = min(told.Dropped, health.Dropped)
	if lost := health.Dropped - told.Dropped; lost > 0 && now.Sub(told.DroppedAt) >= troublePause {
		told.Dropped, told.DroppedAt = health.Dropped, now
		notices = append(notices, droppedNotice(lost, health.Dropped))
	}
	stages := []string{}
	for _, stage := range health.Stages {
		if stage.Trouble == freshness.Stuck {
			stages = append(stages, stage.Role+" "+stage.Name)
		}
	}
	if len(stages) == 0 && now.Sub(health.AsOf) < farBehind {
		told.Stuck = false
	} else if !told.Stuck && now.Sub(told.StuckAt) >= troublePause {
		told.Stuck, told.StuckAt = true, now
		notices = append(notices, a.stuckNotice(stages, health.AsOf))
	}
	return told, notices
}

const healthPage = "/settings/instance"

func droppedNotice(lost, total int64) notice {
	return notice{kind: Dropped, data: map[string]any{"dropped": lost, "dropped_total": total}, page: healthPage, words: func(language string) wording {
		say := mail.Words(language)
		return wording{
			headline: say("Clicks were dropped", "有点击被丢弃"),
			detail: say("Clicks that could not be recorded: %s. Their visitors were still redirected. The usual cause is a full spool or disk.",
				"有 %s 次点击未能记录，访客的跳转不受影响。常见原因是缓冲区或磁盘已满。", humanize.Comma(lost)),
		}
	}}
}

func (a audience) stuckNotice(stages []string, asOf time.Time) notice {
	return notice{kind: Stuck, data: map[string]any{"stages": stages, "as_of": asOf.UTC()}, page: healthPage, words: func(language string) wording {
		say := mail.Words(language)
		w := wording{
			headline: say("Clicks are not reaching the statistics", "点击未能进入统计"),
			detail: say("The statistics are complete only up to %s. Check the click store, and in a cluster Kafka, the collectors and the redirectors.",
				"统计仅完整到 %s。请检查点击存储；若为集群，还需检查 Kafka、采集器和跳转服务。", a.clock(asOf)),
		}
		for _, stage := range stages {
			w.rows = append(w.rows, mail.Row{Label: stage, Value: say("stuck", "已停滞")})
		}
		return w
	}}
}
