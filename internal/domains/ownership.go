package domains

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"regexp"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/dnscheck"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Ownership says whether a domain is its workspace's alone.
type Ownership string

// The states of ownership.
const (
	// Unneeded is for a host that no other workspace could claim.
	Unneeded Ownership = "unneeded"
	// Unproven works, and goes to any other workspace that proves it.
	Unproven Ownership = "unproven"
	Proven   Ownership = "proven"
	// Lost is what is left of a domain that another workspace has proven. It keeps its links and their clicks, under a
	// name that leads nowhere.
	Lost Ownership = "lost"
)

var lostName = regexp.MustCompile(`\.lost-\d+\.invalid$`)

func ownership(d link.Domain, check Check, severalWorkspaces bool) Ownership {
	_, notAddress := netip.ParseAddr(d.Host)
	switch {
	case lostName.MatchString(d.Host):
		return Lost
	case d.Workspace == 0 || !severalWorkspaces || notAddress == nil:
		return Unneeded
	case check.ProvenFor == d.Workspace:
		return Proven
	}
	return Unproven
}

// Proof returns the record by which the actor's workspace proves that a host is its own. The host need not be registered.
func (s *Service) Proof(ctx context.Context, actor account.Actor, typed string) (dnscheck.Record, error) {
	if err := actor.Require(account.Owners); err != nil {
		return dnscheck.Record{}, err
	}
	host, err := link.CleanHost(typed)
	if err != nil {
		return dnscheck.Record{}, err
	}
	return s.proof(ctx, actor.Workspace, host)
}

// proof needs no storing, since it follows from the install's secret. Pointing a host here proves nothing, because
// all workspaces are here.
func (s *Service) proof(ctx context.Context, workspace int64, host string) (dnscheck.Record, error) {
	secret, err := s.Store.Secret(ctx, "domain_proof")
	sum := hmac.New(sha256.New, []byte(secret))
	fmt.Fprint(sum, workspace, " ", host)
	return dnscheck.Record{Type: "TXT", Name: "_hoptrail." + host, Value: fmt.Sprintf("hoptrail-%x", sum.Sum(nil)[:16])}, err
}

// Claim takes a registered host for the actor's workspace, if DNS holds that workspace's proof and not the present
// holder's. So whoever controls a domain's DNS decides whose it is, also after it is sold.
func (s *Service) Claim(ctx context.Context, actor account.Actor, typed string) (Status, error) {
	ours, err := s.Proof(ctx, actor, typed)
	if err != nil {
		return Status{}, err
	}
	directory, err := s.directory(ctx)
	if err != nil {
		return Status{}, err
	}
	host := strings.TrimPrefix(ours.Name, "_hoptrail.")
	held, known := directory.Lookup(host)
	switch {
	case !known:
		return Status{}, fault.New(fault.NotFound, "not_found", "No workspace has registered %s, so it can simply be added.", host)
	case held.ID == link.DefaultDomain:
		return Status{}, fault.New(fault.Conflict, "default_domain", "All workspaces share the default domain, so none can claim it.")
	}
	if err := s.ask(actor); err != nil {
		return Status{}, err
	}
	if held.Workspace == actor.Workspace {
		return s.checkNow(ctx, held)
	}
	theirs, err := s.proof(ctx, held.Workspace, host)
	if err != nil {
		return Status{}, err
	}
	proven, ourErr := s.Resolver.Holds(ctx, ours)
	defended, theirErr := s.Resolver.Holds(ctx, theirs)
	switch err := cmp.Or(ourErr, theirErr); {
	case err != nil:
		return Status{}, fault.New(fault.Conflict, "dns_failed", "DNS gave no answer for %s: %v. Try again in a moment.", ours.Name, err)
	case defended:
		return Status{}, fault.New(fault.Conflict, "domain_proven", "Another workspace has proven %s. It stays theirs while their TXT record is at %s.", host, ours.Name)
	case !proven:
		return Status{}, fault.New(fault.Conflict, "domain_unproven", "DNS has no TXT record %s with the value %s. A new record can take some minutes to appear.", ours.Name, ours.Value)
	}
	// The links of the former holder must neither answer on the host nor take up its slugs, so the host gets a new domain.
	taken := link.Domain{Workspace: actor.Workspace, Host: host, CreatedAt: time.Now()}
	// The number is random, or the holder could register the name beforehand and so make the claim fail.
	lost := fmt.Sprintf("%s.lost-%d.invalid", strings.TrimRight(host[:min(len(host), 200)], ".-"), rand.Uint32())
	if err := s.Store.PassDomain(ctx, held, lost, &taken); err != nil {
		return Status{}, err
	}
	return s.checkNow(ctx, taken)
}
