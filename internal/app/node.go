package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/redis"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// nodeFlags are taken by every command that opens the stores.
type nodeFlags struct {
	Data     string     `default:"./data" help:"Folder of the embedded stores, the spool and the GeoIP files."`
	LogLevel slog.Level `default:"info" help:"Least level to log: debug, info, warn or error."`

	linkStoreFlags `embed:""`
	geoFlags       `embed:""`

	// existing is set by requireLinkStore, and keeps a server's missing database from being made.
	existing bool
}

// node is one running process: what its parts share, and the order in which they stop.
type node struct {
	flags   nodeFlags
	term    console
	log     *slog.Logger
	metrics *prometheus.Registry
	store   *sqlstore.Store
	monitor *freshness.Monitor
	places  *geo.DB
	// shared is nil without Redis.
	shared *redis.Cache

	// chosen holds the listeners whose port the system chose, by their flag.
	chosen map[string]net.Listener

	stops  []func() error
	failed chan error
}

func newNode(flags nodeFlags, term console) *node {
	return &node{
		flags:   flags,
		term:    term,
		log:     slog.New(slog.NewTextHandler(term.err, &slog.HandlerOptions{Level: flags.LogLevel})),
		metrics: prometheus.NewRegistry(),
		chosen:  map[string]net.Listener{},
		failed:  make(chan error, 1),
	}
}

// open opens what every command needs.
func (n *node) open(ctx context.Context) error {
	if err := n.openLinkStore(ctx); err != nil {
		return err
	}
	n.monitor = freshness.NewMonitor(n.store, n.flags.MySQL != "", n.log)
	n.places = n.openPlaces(n.flags.geoFlags)
	return nil
}

// stop runs the steps of the shutdown, last first.
func (n *node) stop() (err error) {
	for _, stop := range slices.Backward(n.stops) {
		err = errors.Join(err, stop())
	}
	return err
}

// onStop adds a step to the shutdown.
func (n *node) onStop(stop func() error) { n.stops = append(n.stops, stop) }

// start runs a task until its turn in the shutdown, when its context ends and it drains. An error ends the process.
func (n *node) start(name string, task func(context.Context) error) {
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
	n.onStop(func() error {
		cancel()
		<-done
		select {
		case err := <-n.failed:
			return err
		default:
			return nil
		}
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
