package app

import (
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/deadlink"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
)

// AlertSettings pace the checks of destinations and the alerts.
type AlertSettings struct {
	CheckEvery, AlertsEvery time.Duration
}

// startAlerts starts the alerts and checks that need only the link store.
func (n *node) startAlerts(links *link.Service, adminURL string) (*alert.Service, error) {
	s := n.settings.Alerts
	if s.CheckEvery < time.Second {
		return nil, errors.New("--check-every must be a time of at least 1s, such as 24h")
	}
	if s.AlertsEvery < 100*time.Millisecond {
		return nil, errors.New("--alerts-every must be a time of at least 100ms, such as 30s")
	}
	alerts := &alert.Service{
		Store: n.store, Health: n.monitor.Health, ActorOf: n.newAccounts().ActorOf, Directory: links.Directory,
		CanMail: n.mail != nil, AdminURL: adminURL, Every: s.AlertsEvery,
	}
	n.startJobs("alerts", func() []jobs.Job {
		return []jobs.Job{alerts.PipelineJob(), alerts.LinksJob(), deadlink.NewChecker(n.store, n.outbound, links.Directory, s.CheckEvery).Job()}
	})
	return alerts, nil
}

// beforeTrafficAlerts returns the verdict job, which then lets the alerts of traffic know how far it has got.
func (n *node) beforeTrafficAlerts(verdicts jobs.Job) jobs.Job {
	return (&alert.Service{Store: n.store, Health: n.monitor.Health}).Following(verdicts)
}
