package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api"
	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/chat"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/verdict"
	"github.com/hoptrail/hoptrail/internal/webhook"
)

func (n *node) newWebhooks(links *link.Service) *webhook.Service {
	payloads := api.Payloads(links)
	payloads.Entry = n.store.Conversion
	return &webhook.Service{Store: n.store, Client: n.outbound, Payloads: payloads, Now: time.Now}
}

// formats returns every way in which the outbox delivers.
func (n *node) formats(links *link.Service) []outbox.Format {
	chats := chat.Poster{Client: n.outbound, Directory: links.Directory, Now: time.Now}
	formats := append(chats.Formats(), n.newWebhooks(links).Format())
	if n.mail != nil {
		formats = append(formats, n.mail.Format(n.log))
	}
	return formats
}

// startTelling starts the outbox's sender and the alerts. It runs beside the API, which knows the public address of a
// link, and before the click store opens, so that the admin can be told while that is down.
func (n *node) startTelling(ctx context.Context, addrs addresses) (*alert.Service, error) {
	if err := n.refuseUnfinishedRestore(ctx); err != nil {
		return nil, err
	}
	links, err := n.newLinks(ctx, addrs.base)
	if err != nil {
		return nil, err
	}
	sender := outbox.NewSender(n.store, time.Now, n.formats(links)...)
	n.onStop(func() error { sender.Wait(); return nil })
	n.startJobs("deliveries", sender.Jobs)
	return n.startAlerts(links, addrs.adminURL)
}

func (n *node) startClickEvents(s *Services) {
	feeder := n.newFeeder()
	feeder.Payloads = s.Webhooks.Payloads
	n.startJobs("click_events", func() []jobs.Job { return []jobs.Job{feeder.Job()} })
}

func (n *node) newFeeder() *webhook.Feeder {
	return &webhook.Feeder{Store: n.store, Clicks: n.clicks, AsOf: func(ctx context.Context) (time.Time, error) {
		health, err := n.monitor.Health(ctx)
		return health.AsOf, err
	}}
}

// verdictJobs returns the judge's jobs, which the webhooks' clicks and the alerts of traffic wait for.
func (n *node) verdictJobs() []jobs.Job {
	all := verdict.NewJudge(n.clicks, n.store).Jobs()
	for i, job := range all {
		if job.Name == "verdicts" {
			all[i] = n.beforeTrafficAlerts(n.newFeeder().Following(job))
		}
	}
	return all
}
