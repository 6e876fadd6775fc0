package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/doctor"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
)

// doctorPatience is how long each server gets to answer.
const doctorPatience = 8 * time.Second

// Doctor checks the install that the settings describe, beside its running processes. It returns an error if a check fails.
func Doctor(ctx context.Context, s Settings, out io.Writer) (err error) {
	s.Existing, s.Logs, s.Adopt = true, io.Discard, nil
	n, report := newNode(s), &doctor.Report{Out: out}
	defer func() { err = errors.Join(err, n.stop()) }()
	site, err := n.site()
	if err != nil {
		return err
	}
	if answer, err := AskReady(ctx, s); err != nil {
		report.Fail("Server", err.Error(), "Start Hoptrail, or read its log. Give doctor the same flags and variables.")
	} else {
		report.OK("Server", "It is %s.", strings.TrimSpace(answer))
	}
	if n.checkStores(ctx, report) {
		if err := n.checkRecords(ctx, report, &site); err != nil {
			report.Fail("Stores", "The link store cannot be read: "+err.Error(), "Read its server's log, or restore a backup.")
		}
	}
	report.Site(ctx, site)
	report.Folder("--data", s.Data)
	if folder := s.Backup.BackupDir; folder != "" {
		report.Folder("--backup-dir", folder)
	} else {
		report.Warn("Disk", "No backups are scheduled.", "Start Hoptrail with --backup-dir, unless something else backs it up.")
	}
	report.Clock()
	n.checkMail(ctx, report)
	return errors.Join(ctx.Err(), report.Finish())
}

func (n *node) site() (doctor.Site, error) {
	f := n.settings.Addresses
	if https := n.settings.HTTPS.Listen; https != "" && f.BaseURL == "" {
		local, err := localOrigin("--https-listen", https)
		if err != nil {
			return doctor.Site{}, err
		}
		f.BaseURL = "https://" + local.Host
	}
	addrs, err := f.resolve(n.log)
	if err != nil {
		return doctor.Site{}, err
	}
	guard, err := fetch.ParseGuard(n.settings.OutboundAllow)
	if err != nil {
		return doctor.Site{}, err
	}
	resolver, err := dnscheck.New(n.settings.HTTPS.Resolver)
	if err != nil {
		return doctor.Site{}, fmt.Errorf("--dns-resolver: %w", err)
	}
	scheme, host, _ := strings.Cut(addrs.adminURL, "://")
	site := doctor.Site{Links: addrs.base, Dashboard: link.Origin{Scheme: scheme, Host: host}, Guarded: fetch.New(guard).Dial, Resolver: resolver}
	if n.settings.HTTPS.Directory != "" {
		site.Orders = map[string]string{}
	}
	return site, nil
}

// checkStores reports whether the link store is open, which the click store and Redis need.
func (n *node) checkStores(ctx context.Context, report *doctor.Report) bool {
	s := n.settings
	check := func(name, flag string, open func(context.Context) error) bool {
		ctx, cancel := context.WithTimeout(ctx, doctorPatience)
		defer cancel()
		return report.Server("Stores", name, open(ctx), "Check "+flag+", and that what it names is there and lets Hoptrail in.")
	}
	if len(s.Kafka.Kafka) > 0 {
		check("Kafka", "--kafka", func(ctx context.Context) error {
			topic, err := n.openTopic()
			if err != nil {
				return err
			}
			return topic.Ping(ctx)
		})
	}
	if !check("The link store", "--data or --mysql", func(ctx context.Context) error {
		if err := s.requireLinkStore(); err != nil {
			return err
		}
		return n.openLinkStore(ctx)
	}) {
		return false
	}
	if s.MySQL != "" {
		report.ServerClock(ctx, "MySQL", n.store.ServerTime)
	}
	if s.ClickStore.ClickHouse != "" {
		if check("ClickHouse", "--clickhouse", n.openClickStore) {
			report.ServerClock(ctx, "ClickHouse", n.clicks.ServerTime)
		}
	} else if len(s.Kafka.Kafka) == 0 {
		// Only the server may open the embedded store, and it is not ready while that fails.
		check("The click store's file", "--data", func(context.Context) error { return s.requireStores() })
	}
	if s.Redis.Redis != "" {
		check("Redis", "--redis", func(ctx context.Context) error {
			if err := n.openRedis(ctx); err != nil {
				return err
			}
			return n.shared.Ping(ctx)
		})
	}
	return true
}

// checkRecords passes on the trouble that the running processes have noted, and adds the registered domains to site.
func (n *node) checkRecords(ctx context.Context, report *doctor.Report, site *doctor.Site) error {
	health, healthErr := freshness.NewMonitor(n.store, true, n.log).Health(ctx)
	for _, warning := range health.Warnings {
		report.Warn("Server", warning.Message, "")
	}
	statuses, jobsErr := jobs.NewRunner(n.store, true, n.log).Statuses(ctx)
	for _, job := range statuses {
		if job.Failing() {
			report.Warn("Server", fmt.Sprintf("The job %s failed at %s: %s", job.Name, job.FailedAt.Format(time.RFC3339), job.Failure), "Mend that cause, and it runs again by itself.")
		}
	}
	domains, domainsErr := n.store.Domains(ctx)
	for _, d := range domains {
		if d.ID != link.DefaultDomain && !d.Removed && !strings.HasSuffix(d.Host, ".invalid") {
			site.Domains = append(site.Domains, d.Host)
		}
	}
	orders, ordersErr := n.store.Certificates(ctx)
	for _, order := range orders {
		if site.Orders != nil {
			site.Orders[order.Host] = order.Problem
		}
	}
	return errors.Join(healthErr, jobsErr, domainsErr, ordersErr)
}

func (n *node) checkMail(ctx context.Context, report *doctor.Report) {
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	err := n.openMail()
	if err == nil && n.mail == nil {
		report.Warn("Mail", "There is no mail server, so invitations, resets, reports and alerts are not mailed.", "Start Hoptrail with --smtp and --mail-from.")
		return
	}
	if err == nil {
		err = n.mail.Check(ctx)
	}
	report.Server("Mail", "The mail server", err, "Check the host, port, user and password in --smtp. Many providers block port 25.")
}
