package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/domains"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/pace"
	"github.com/hoptrail/hoptrail/internal/tlsport"
	"github.com/hoptrail/hoptrail/redirector"
)

// https is a role's certificates, and what it knows of its domains.
type https struct {
	domains *domains.Service
	// source is nil unless the process speaks TLS. shelf and keeper are nil unless it orders certificates.
	source certs.Source
	shelf  *certs.Shelf
	keeper *certs.Keeper
	// dashboard is zero unless the dashboard's host is on the HTTPS port.
	dashboard link.Origin
	// withDashboard says that this process serves the dashboard, and shared is the port that it has from its redirector.
	withDashboard bool
	shared        *tlsport.Port
}

// openHTTPS gets the certificates ready, if there are to be any. It opens no port.
func (n *node) openHTTPS(ctx context.Context, addrs addresses, withDashboard bool) error {
	s, h := n.settings.HTTPS, &n.https
	resolver, err := dnscheck.New(s.Resolver)
	if err != nil {
		return fmt.Errorf("--dns-resolver: %w", err)
	}
	config := domains.Config{Store: n.store, Resolver: resolver, Base: addrs.base, Automatic: s.Directory != "", Dial: n.outbound.Dial}
	if host, secure := strings.CutPrefix(addrs.adminURL, "https://"); secure && s.Listen != "" {
		switch {
		case host == addrs.base.Host:
			return fmt.Errorf("the links and the dashboard share the HTTPS port, so they need two names, and both are %s", host)
		case hostname(host) != hostname(addrs.base.Host):
			h.dashboard, h.withDashboard, config.Dashboard = link.Origin{Scheme: "https", Host: host}, withDashboard, hostname(host)
		}
	}
	switch {
	case config.Automatic:
		if h.shelf, err = certs.OpenShelf(ctx, n.store, n.log); err != nil {
			return err
		}
		h.source, h.keeper = h.shelf, certs.NewKeeper(&certs.Authority{Store: n.store, Directory: s.Directory, Email: s.Email}, n.log)
	case s.CertFile != "":
		files, err := certs.OpenFiles(s.CertFile, s.KeyFile, n.log)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		for _, host := range []string{hostname(addrs.base.Host), config.Dashboard} {
			if status := certs.Describe(files.Leaf(), host, time.Now()); host != "" && status.Problem != "" {
				n.log.Warn("browsers will refuse the certificate of --tls-cert", "host", host, "problem", status.Problem)
			}
		}
		h.source, config.Own = files, files.Leaf
	}
	h.domains = domains.NewService(config)
	if h.source != nil {
		n.start("certificates", func(ctx context.Context) error {
			h.source.Follow(ctx)
			return nil
		})
	}
	return nil
}

// serveLinksOverHTTPS opens the HTTPS port, and returns the task that serves it beside the plain one.
func (n *node) serveLinksOverHTTPS(ctx context.Context, service *redirector.Redirector, plain net.Listener, base link.Origin) (func(context.Context) error, error) {
	h := &n.https
	listener, err := n.listen(ctx, "--https-listen", n.settings.HTTPS.Listen)
	if err != nil {
		return nil, err
	}
	var isDashboard func(string) bool
	if h.withDashboard {
		isDashboard = h.isDashboard
	}
	// A load balancer's health check asks for no name.
	config := h.source.Config(func(asked string) string { return service.Host(cmp.Or(asked, base.Host)) })
	h.shared = tlsport.New(listener.Addr(), config, isDashboard)
	port := redirector.HTTPS{Listener: listener, Open: h.shared.Open, Dashboard: h.dashboard}
	if h.keeper != nil {
		port.Answer = h.shelf.Answer
		n.keepCertificates(h.domains.LinksJob)
	}
	return func(ctx context.Context) error { return service.ServeHTTPS(ctx, plain, port) }, nil
}

// serveDashboardOverHTTPS gives the dashboard its share of the redirector's HTTPS port, or with no redirector the whole port.
func (n *node) serveDashboardOverHTTPS(ctx context.Context, a *admin) (err error) {
	h := &n.https
	if !h.withDashboard {
		return nil
	}
	connections, err := n.adminConnections()
	if err != nil {
		return err
	}
	var listener net.Listener = h.shared
	if h.shared == nil {
		if listener, err = n.listen(ctx, "--https-listen", n.settings.HTTPS.Listen); err != nil {
			return err
		}
	}
	server, listener := pace.NewServer(a.onceReady(func(w http.ResponseWriter, r *http.Request) {
		// These are for the operator, on the admin listener. Here the dashboard would answer them with its page.
		if slices.Contains([]string{"/metrics", "/healthz", "/readyz"}, path.Clean(r.URL.Path)) {
			http.NotFound(w, r)
			return
		}
		a.app.ServeHTTP(w, r)
	}), listener, connections)
	// Any stranger can cause a failed handshake.
	server.ErrorLog = slog.NewLogLogger(n.log.Handler(), slog.LevelDebug)
	config := h.source.Config(func(asked string) string {
		if asked == "" || h.isDashboard(asked) {
			return hostname(h.dashboard.Host)
		}
		return ""
	})
	a.drains = append(a.drains, n.serveHTTP("the dashboard's HTTPS", server, tls.NewListener(listener, config)))
	if h.keeper != nil {
		n.keepCertificates(h.domains.DashboardJob)
	}
	return nil
}

// isDashboard reports whether a client asks for the dashboard's host. One that was given an IP address asks for no name.
func (h *https) isDashboard(asked string) bool {
	host := hostname(h.dashboard.Host)
	_, notAddress := netip.ParseAddr(host)
	return strings.EqualFold(asked, host) || asked == "" && notAddress == nil
}

// keepCertificates runs a job in one of the processes that share the link store. The node's own runner takes no leases
// in a redirector, which knows of no click store.
func (n *node) keepCertificates(newJob func(*certs.Keeper) jobs.Job) {
	runner, job := jobs.NewRunner(n.store, n.settings.MySQL != "", n.log), newJob(n.https.keeper)
	n.start(job.Name, func(ctx context.Context) error {
		runner.Run(ctx, job.Name, func() []jobs.Job { return []jobs.Job{job} })
		return nil
	})
}

func hostname(host string) string { return strings.TrimSuffix((&url.URL{Host: host}).Hostname(), ".") }
