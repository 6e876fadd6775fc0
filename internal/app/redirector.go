package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
	"github.com/hoptrail/hoptrail/internal/redis"
	"github.com/hoptrail/hoptrail/redirector"
)

type redirectorFlags struct {
	SpoolSize     byteSize `default:"4GiB" help:"Most disk space for clicks on their way, at about 250 bytes each. Past it, clicks are dropped and counted."`
	LinkCacheSize byteSize `default:"256MiB" help:"Most memory for cached links, at about 300 bytes each."`
}

// byteSize is a flag such as 512MB or 4GiB.
type byteSize int64

func (b *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size < 1000 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size of 1KB or more, such as 512MB or 4GiB", text)
	}
	*b = byteSize(size)
	return nil
}

func (n *node) openSpool(flags redirectorFlags) (*spool.Spool, error) {
	clicks, err := spool.Open(filepath.Join(n.flags.Data, "spool"), int64(flags.SpoolSize), n.log)
	if err != nil {
		return nil, err
	}
	n.onStop(clicks.Close)
	with := promauto.With(n.metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "hoptrail_spool_backlog_bytes", Help: "Size of the clicks that wait in the spool."},
		func() float64 { return float64(clicks.Backlog().Bytes) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "hoptrail_spool_dropped_clicks_total", Help: "Clicks lost to a full spool or a failing disk."},
		func() float64 { return float64(clicks.Backlog().Dropped) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "hoptrail_spool_set_aside_total", Help: "Damaged parts of the spool that were set aside."},
		func() float64 { return float64(clicks.Backlog().SetAside) })
	return clicks, nil
}

// startRedirector opens the public listener. Start it after the spool's consumer, so that it stops first.
func (n *node) startRedirector(
	ctx context.Context, flags redirectorFlags, addrs addresses, address string, clicks *spool.Spool, places *geo.DB, shared *redis.Cache,
) error {
	secret, err := n.store.Secret(ctx, conversion.SecretName)
	if err != nil {
		return err
	}
	config := redirector.Config{
		Store: n.store, Record: clicks.Record, Place: places.Lookup, Signer: conversion.Signer{Secret: secret},
		Base: addrs.base, Proxies: addrs.proxies, CacheBytes: uint64(flags.LinkCacheSize), Log: n.log, Metrics: n.metrics,
	}
	if shared != nil {
		config.Shared = shared
	}
	service, err := redirector.New(ctx, config)
	if err != nil {
		return err
	}
	listener, err := n.listen(ctx, "--listen", address)
	if err != nil {
		return err
	}
	n.start("redirector", func(ctx context.Context) error { return service.Serve(ctx, listener) })
	return nil
}
