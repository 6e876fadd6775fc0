package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/api"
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
func (n *node) formats(s *Services) []outbox.Format {
	chats := chat.Poster{Client: n.outbound, Directory: s.Links.Directory, Now: time.Now}
	formats := append(chats.Formats(), s.Webhooks.Format())
	if n.mail != nil {
		formats = append(formats, n.mail.Format(n.log))
	}
	return formats
}

// startDeliveries runs beside the API, which knows the public address of a link.
func (n *node) startDeliveries(s *Services) {
	sender, feeder := outbox.NewSender(n.store, time.Now, n.formats(s)...), n.newFeeder()
	feeder.Payloads = s.Webhooks.Payloads
	n.onStop(func() error { sender.Wait(); return nil })
	n.startJobs("deliveries", func() []jobs.Job { return append(sender.Jobs(), feeder.Job()) })
}

func (n *node) newFeeder() *webhook.Feeder {
	return &webhook.Feeder{Store: n.store, Clicks: n.clicks, AsOf: func(ctx context.Context) (time.Time, error) {
		health, err := n.monitor.Health(ctx)
		return health.AsOf, err
	}}
}

// verdictJobs returns the judge's jobs, which the webhooks' clicks wait for.
func (n *node) verdictJobs() []jobs.Job {
	all := verdict.NewJudge(n.clicks, n.store).Jobs()
	for i, job := range all {
		if job.Name == "verdicts" {
			all[i] = n.newFeeder().Following(job)
		}
	}
	return all
}
