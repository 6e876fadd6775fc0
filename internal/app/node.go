package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/redis"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// node is one running process: what its parts share, and the order in which they stop.
type node struct {
	settings   Settings
	memory     budget
	log        *slog.Logger
	metrics    *prometheus.Registry
	store      *sqlstore.Store
	monitor    *freshness.Monitor
	jobs       *jobs.Runner
	places     *geo.DB
	geoUpdater *geo.Updater
	proxyWatch *clientip.Watch
	https      https
	// outbound is the only client for addresses that a member typed.
	outbound *fetch.Client
	// mail is nil without a mail server.
	mail *mail.Server
	// clicks is nil in a redirector.
	clicks *clickstore.Store
	// shared is nil without Redis.
	shared *redis.Cache

	// chosen holds the listeners whose port the system chose, by their flag.
	chosen map[string]net.Listener

	// serving is true in a role, and false in a command that exits.
	serving bool
	// stopRedirector comes before every other step, so that the last clicks are still passed on.
	stopRedirector func() error
	stops          []func() error
	failed         chan error
}

func newNode(s Settings) *node {
	memory := newBudget(s)
	memory.limitHeap()
	log := slog.New(slog.NewTextHandler(s.Logs, &slog.HandlerOptions{Level: s.LogLevel}))
	return &node{
		memory:     memory,
		settings:   s,
		log:        log,
		proxyWatch: clientip.NewWatch(log),
		metrics:    prometheus.NewRegistry(),
		chosen:     map[string]net.Listener{},
		failed:     make(chan error, 1),
	}
}

// open opens what every command needs.
func (n *node) open(ctx context.Context) error {
	if err := n.settings.checkMemory(); err != nil {
		return err
	}
	if err := n.openMail(); err != nil {
		return err
	}
	guard, err := fetch.ParseGuard(n.settings.OutboundAllow)
	if err != nil {
		return err
	}
	n.outbound = fetch.New(guard)
	n.onStop(func() error { n.outbound.Close(); return nil })
	if err := n.openLinkStore(ctx); err != nil {
		return err
	}
	n.monitor = freshness.NewMonitor(n.store, n.settings.MySQL != "", n.log)
	n.jobs = jobs.NewRunner(n.store, n.settings.onServers(), n.log)
	n.openPlaces()
	return nil
}

// stop runs the steps of the shutdown, last first.
func (n *node) stop() (err error) {
	if n.stopRedirector != nil {
		err = n.stopRedirector()
	}
	for _, stop := range slices.Backward(n.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

// onStop adds a step to the shutdown.
func (n *node) onStop(stop func() error) { n.stops = append(n.stops, stop) }

// start runs a task until its turn in the shutdown, when its context ends and it drains. An error ends the process.
func (n *node) start(name string, task func(context.Context) error) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := task(ctx); err != nil && !errors.Is(err, context.Canceled) {
			select {
			case n.failed <- fmt.Errorf("%s: %w", name, err):
			default:
			}
		}
	}()
	stop = func() error {
		cancel()
		<-done
		select {
		case err := <-n.failed:
			return err
		default:
			return nil
		}
	}
	n.onStop(stop)
	return stop
}

// startJobs runs a group of jobs, here or in another process of the cluster.
func (n *node) startJobs(group string, newJobs func() []jobs.Job) {
	n.start(group, func(ctx context.Context) error {
		n.jobs.Run(ctx, group, newJobs)
		return nil
	})
}

// wait returns when the process is asked to stop, or a task fails.
func (n *node) wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		n.log.Info("stopping")
		return nil
	case err := <-n.failed:
		return err
	}
}
