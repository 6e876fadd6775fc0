package app

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hoptrail/hoptrail/internal/beacon"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
	"github.com/hoptrail/hoptrail/redirector"
)

// RedirectorSettings bound the spool and the cache of links.
type RedirectorSettings struct {
	SpoolSize     ByteSize
	LinkCacheSize ByteSize
}

func (n *node) openSpool(ctx context.Context) (*spool.Spool, error) {
	folder := filepath.Join(n.settings.Data, "spool")
	n.reportLostSpool(folder)
	clicks, err := spool.Open(folder, int64(n.settings.Redirector.SpoolSize), n.log)
	if err != nil {
		return nil, err
	}
	n.onStop(clicks.Close)
	if err := n.ownSpool(ctx, folder, clicks); err != nil {
		return nil, err
	}
	with := promauto.With(n.metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "hoptrail_spool_backlog_bytes", Help: "Size of the clicks that wait in the spool."},
		func() float64 { return float64(clicks.Backlog().Bytes) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "hoptrail_spool_dropped_clicks_total", Help: "Clicks lost to a full spool or a failing disk."},
		func() float64 { return float64(clicks.Backlog().Dropped) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "hoptrail_spool_set_aside_total", Help: "Damaged parts of the spool that were set aside."},
		func() float64 { return float64(clicks.Backlog().SetAside) })
	return clicks, nil
}

// startRedirector opens the public listener.
func (n *node) startRedirector(ctx context.Context, addrs addresses, clicks *spool.Spool) error {
	signer, err := n.newSigner(ctx)
	if err != nil {
		return err
	}
	config := redirector.Config{
		Store: n.store, Record: clicks.Record, Place: n.places.Lookup, Signer: signer, Events: beacon.NewEvents(n.store, signer),
		Base: addrs.base, Proxies: addrs.proxies, ProxyWatch: n.proxyWatch,
		CacheBytes: uint64(n.memory.linkCache), Log: n.log, Metrics: n.metrics,
	}
	if n.shared != nil {
		config.Shared = n.shared
	}
	service, err := redirector.New(ctx, config)
	if err != nil {
		return err
	}
	listener, err := n.listen(ctx, "--listen", n.settings.Addresses.Listen)
	if err != nil {
		return err
	}
	serve := func(ctx context.Context) error { return service.Serve(ctx, listener) }
	if n.https.source != nil {
		if serve, err = n.serveLinksOverHTTPS(ctx, service, listener, addrs.base); err != nil {
			return errors.Join(err, listener.Close())
		}
	}
	n.stopRedirector = n.start("redirector", serve)
	return nil
}
