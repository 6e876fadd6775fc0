package alert

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// verdictWait is how much of what follows an hour must have been judged too, since it can give a scanner away.
	verdictWait = time.Minute
	// staleAfter is the age at which an hour is no longer worth an alert.
	staleAfter = 6 * time.Hour
)

// Volume counts the clicks between each two edges.
type Volume func(ctx context.Context, q clickstore.Query, edges []time.Time) ([]int64, error)

// Following returns the verdict job, which then also records each hour that it has finished. It needs only Store and Health.
func (s *Service) Following(verdicts jobs.Job) jobs.Job {
	judge := verdicts.Run
	verdicts.Run = func(ctx context.Context, now time.Time) error {
		// This comes first: the round is sure to see only what was stored before it began.
		hour, err := s.awaitedHour(ctx, now)
		if err := errors.Join(err, judge(ctx, now)); err != nil || hour.IsZero() {
			return err
		}
		return s.Store.SetTrafficJudged(ctx, hour)
	}
	return verdicts
}

// awaitedHour returns the end of the last hour that is wholly stored, or zero if no workspace waits for it.
func (s *Service) awaitedHour(ctx context.Context, now time.Time) (time.Time, error) {
	all, err := s.Store.AllAlertSettings(ctx)
	waitFor := func(t time.Time) bool {
		return slices.ContainsFunc(all, func(a Settings) bool { return a.Traffic && a.JudgedTo.Before(t.Add(-verdictWait).Truncate(time.Hour)) })
	}
	if err != nil || !waitFor(now) {
		return time.Time{}, err
	}
	health, err := s.Health(ctx)
	if err != nil || !waitFor(health.AsOf) {
		return time.Time{}, err
	}
	return health.AsOf.Add(-verdictWait).Truncate(time.Hour), nil
}

// TrafficJob returns the work of comparing each finished hour with the usual. It reads the click store once an hour.
func (s *Service) TrafficJob(volume Volume) jobs.Job {
	// compared holds the end of each workspace's last compared hour. After a restart that hour is compared again, and the
	// event's key keeps it from being told twice.
	compared := map[int64]time.Time{}
	return jobs.Job{Name: "traffic_alerts", Every: s.Every, Run: func(ctx context.Context, now time.Time) error {
		due := func(a Settings) bool { return a.Traffic && a.JudgedTo.After(compared[a.Workspace]) }
		return s.eachAudience(ctx, due, func(settings Settings, a audience) error {
			// An hour that began before a restore lacks the clicks that came after the backup, and would look like an outage.
			restored, err := s.Store.RestoredAt(ctx)
			if err != nil {
				return err
			}
			end := settings.JudgedTo
			if last, known := compared[settings.Workspace]; known {
				end = last.Add(time.Hour)
			}
			for ; !end.After(settings.JudgedTo); end = end.Add(time.Hour) {
				if start := end.Add(-time.Hour); now.Sub(end) < staleAfter && start.After(restored) {
					if err := s.tellTraffic(ctx, a, volume, start, now); err != nil {
						return err
					}
				}
				compared[settings.Workspace] = end
			}
			return nil
		})
	}}
}

func (s *Service) tellTraffic(ctx context.Context, a audience, volume Volume, start, now time.Time) error {
	var events []outbox.Event
	volumes := map[string][]int64{}
	for _, to := range a.receivers {
		view := fmt.Sprint(to.hidden)
		if volumes[view] == nil {
			q, err := s.people(ctx, a.workspace.ID, to.hidden)
			if err == nil {
				volumes[view], err = volume(ctx, q, hourEdges(start, a.zone))
			}
			if err != nil {
				return err
			}
		}
		if kind, clicks, usual := judge(volumes[view]); kind != "" {
			event := a.event(to, a.trafficNotice(kind, start, clicks, usual), now)
			// A surge that lasts all afternoon is one piece of news.
			event.Key = fmt.Sprint("alert/", kind, "/", start.In(a.zone).Format(time.DateOnly))
			events = append(events, event)
		}
	}
	if len(events) == 0 {
		return nil
	}
	return s.Store.Publish(ctx, events...)
}

// people selects the clicks by people outside some folders.
func (s *Service) people(ctx context.Context, workspace int64, hidden []int64) (clickstore.Query, error) {
	q := clickstore.Query{Workspace: workspace, Traffic: clickstore.Human}
	if len(hidden) == 0 {
		return q, nil
	}
	ids, err := s.Store.LinkIDsInFolders(ctx, workspace, hidden)
	if len(ids) > 0 {
		q.Links = []clickstore.LinkSet{{IDs: ids, Exclude: true}}
	}
	return q, err
}

func (a audience) trafficNotice(kind Kind, start time.Time, clicks, usual int64) notice {
	data := map[string]any{"from": start.UTC(), "to": start.Add(time.Hour).UTC(), "clicks": clicks, "usual": usual}
	return notice{kind: kind, data: data, page: "/analytics", words: func(language string) wording {
		say := mail.Words(language)
		headline := say("Traffic is far above the usual", "流量远高于平常")
		if kind == TrafficLow {
			headline = say("Traffic is far below the usual", "流量远低于平常")
		}
		return wording{headline: headline, detail: say("Clicks by people in the hour from %s: %s. About %s are usual for that hour.",
			"%s 起的一小时内有 %s 次真人点击，该时段通常约为 %s 次。", a.clock(start), humanize.Comma(clicks), humanize.Comma(usual))}
	}}
}
