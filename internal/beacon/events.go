package beacon

import (
	"context"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

const (
	// maxAge is how long after a click a browser may report for it.
	maxAge = 90 * 24 * time.Hour
	// maxEvents bounds the names that browsers can store for one click.
	maxEvents = 10
	// externalPrefix starts the external id of every event from a browser.
	externalPrefix = "browser-"
)

var (
	// Every report counts against its network. Only new events count against the process, so that forged ids and
	// reloads keep nobody else out.
	networkRate = throttle.Rate{Burst: 60, Every: 200 * time.Millisecond}
	processRate = throttle.Rate{Burst: 1000, Every: 10 * time.Millisecond}

	eventName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.:-]{0,39}$`)
)

// Store is the link store. A redirector has no click store, so the ledger's job copies the events there.
type Store interface {
	Horizon(ctx context.Context, now time.Time) (retention.Horizon, error)
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
	ConversionsOfClick(ctx context.Context, c record.Click, externalID string) ([]uint64, error)
	EnterConversion(ctx context.Context, e record.Entry, horizon retention.Horizon) (record.Entry, bool, error)
}

// Events records what browsers report. Anyone who has clicked a link can report, so an event has no money and no customer.
type Events struct {
	store  Store
	signer conversion.Signer
	turns  *throttle.Limiter[netip.Prefix]
	// writing is held from counting a click's events to adding one. It also keeps browsers to one writer in the store.
	writing chan struct{}
}

// NewEvents returns an Events.
func NewEvents(store Store, signer conversion.Signer) *Events {
	return &Events{store: store, signer: signer, turns: throttle.New[netip.Prefix](), writing: make(chan struct{}, 1)}
}

// Report stores an event as a conversion, unless its click already has one of that name from a browser.
func (s *Events) Report(ctx context.Context, from netip.Addr, clickID, name string, now time.Time) error {
	if err := s.take(throttle.Network(from), networkRate, now); err != nil {
		return err
	}
	if name = strings.TrimSpace(name); !eventName.MatchString(name) {
		return fault.BadField("name", "An event's name has 1 to 40 letters, digits, spaces or _ . : - and starts with a letter or digit.")
	}
	workspace, clicked, err := s.click(ctx, clickID)
	if err != nil {
		return err
	}
	horizon, err := s.store.Horizon(ctx, now)
	if err != nil {
		return err
	}
	if now.Sub(clicked.Time) > maxAge || horizon.Expired(clicked.Time) {
		return fault.BadField("click_id", "The click is more than 90 days old, or past this instance's retention.")
	}
	externalID := externalPrefix + strconv.FormatUint(clicked.ID, 16)
	return s.enter(ctx, horizon, record.Entry{Conversion: clickstore.Conversion{
		Workspace: workspace, ID: conversion.ID(name, externalID), Link: clicked.Link, ClickTime: clicked.Time, ClickID: clicked.ID,
		Time: now.UTC().Truncate(time.Millisecond), Name: name, ExternalID: externalID,
	}})
}

func (s *Events) click(ctx context.Context, clickID string) (workspace int64, clicked record.Click, err error) {
	if id := conversion.ClaimedLink(clickID); id != 0 {
		links, err := s.store.LinksByID(ctx, []int64{id})
		if err != nil {
			return 0, clicked, err
		}
		if clicked, signed := s.signer.Click(links[id].Workspace, clickID); signed {
			return links[id].Workspace, clicked, nil
		}
	}
	return 0, clicked, fault.BadField("click_id", "This is not the %s of a click on one of this instance's links.", conversion.Parameter)
}

func (s *Events) enter(ctx context.Context, horizon retention.Horizon, e record.Entry) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	stored, err := s.store.ConversionsOfClick(ctx, e.Click(), e.ExternalID)
	if err != nil || slices.Contains(stored, e.ID) {
		return err
	}
	if len(stored) >= maxEvents {
		return fault.BadField("name", "A browser can report %d different events for one click.", maxEvents)
	}
	// This key is no client's network, and its rate gives it a bucket of its own.
	if err := s.take(netip.Prefix{}, processRate, e.Time); err != nil {
		return err
	}
	_, _, err = s.store.EnterConversion(ctx, e, horizon)
	return err
}

func (s *Events) take(key netip.Prefix, rate throttle.Rate, now time.Time) error {
	wait, _ := s.turns.Take(key, rate, now)
	if wait == 0 {
		return nil
	}
	refusal := fault.New(fault.Throttled, "rate_limited", "Too many events are being reported. Try again shortly.")
	refusal.RetryAfter = wait
	return refusal
}
