package domains

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/certs"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// askRate bounds the checks and claims of one workspace.
var askRate = throttle.Rate{Burst: 60, Every: 2 * time.Second}

// CheckNow checks one of the workspace's domains, and lets a failed order be tried again as soon as the authority allows.
func (s *Service) CheckNow(ctx context.Context, actor account.Actor, id int64) (Status, error) {
	if err := actor.Require(account.Owners); err != nil {
		return Status{}, err
	}
	directory, err := s.directory(ctx)
	if err != nil {
		return Status{}, err
	}
	own := directory.Domains(actor.Workspace)
	i := slices.IndexFunc(own, func(d link.Domain) bool { return d.ID == id })
	if i < 0 {
		return Status{}, fault.Missing("domain")
	}
	if err := s.ask(actor); err != nil {
		return Status{}, err
	}
	return s.checkNow(ctx, own[i])
}

func (s *Service) checkNow(ctx context.Context, d link.Domain) (Status, error) {
	checks, err := s.checks(ctx)
	if err != nil {
		return Status{}, err
	}
	check, err := s.check(ctx, d, checks[s.hostOf(d)])
	if err != nil {
		return Status{}, err
	}
	check.AskedAt, check.Served = check.CheckedAt, s.served(ctx, check)
	if err := s.Store.SaveDomainCheck(ctx, check); err != nil {
		return Status{}, err
	}
	statuses, err := s.statuses(ctx, []link.Domain{d})
	if err != nil {
		return Status{}, err
	}
	return statuses[0], nil
}

func (s *Service) ask(actor account.Actor) error {
	wait, _ := s.asks.Take(actor.Workspace, askRate, time.Now())
	if wait == 0 {
		return nil
	}
	err := fault.New(fault.Throttled, "too_many_checks", "This workspace has checked its domains too often. Try again in a moment.")
	err.RetryAfter = wait
	return err
}

// check asks DNS about a domain, and returns its last check brought up to date.
func (s *Service) check(ctx context.Context, d link.Domain, c Check) (Check, error) {
	before := c.DNS.State
	c.Host = s.hostOf(d)
	c.DNS, c.CheckedAt = s.Resolver.Check(ctx, c.Host, s.targetOf(d)), time.Now()
	if c.DNS.State != before {
		c.Since = c.CheckedAt
	}
	several, err := s.Store.SeveralWorkspaces(ctx)
	if err != nil || ownership(d, c, several) == Unneeded {
		return c, cmp.Or(err, ctx.Err())
	}
	proof, err := s.proof(ctx, d.Workspace, c.Host)
	if err != nil {
		return c, err
	}
	// A resolver that fails says nothing about the record.
	switch held, err := s.Resolver.Holds(ctx, proof); {
	case held:
		c.ProvenFor = d.Workspace
	case err == nil:
		c.ProvenFor = 0
	}
	return c, ctx.Err()
}

// served looks at the certificate that a proxy shows for a host which leads to it.
func (s *Service) served(ctx context.Context, c Check) certs.Status {
	if s.Base.Scheme != "https" || s.Automatic || s.Own != nil || c.DNS.State != dnscheck.OK {
		return certs.Status{}
	}
	address := net.JoinHostPort(c.DNS.Addresses[0].String(), cmp.Or((&url.URL{Host: s.Base.Host}).Port(), "443"))
	status, err := certs.Probe(ctx, s.Dial, address, c.Host, time.Now())
	// A machine often cannot reach its own public address, so neither case says that visitors cannot.
	if errors.Is(err, fetch.ErrRefused) {
		return certs.Status{State: certs.Proxy, Problem: fmt.Sprintf("The certificate at %s was not looked at: %v.", address, fetch.ErrRefused)}
	} else if err != nil {
		return certs.Status{State: certs.Proxy, Problem: fmt.Sprintf("This machine cannot connect to %s, to look at the certificate.", address)}
	}
	return status
}
