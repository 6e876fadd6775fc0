// Package dnscheck asks DNS where a domain leads, and says which records would bring it here. It connects to nothing
// but the resolver.
package dnscheck

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const (
	lookUpTime = 4 * time.Second
	// maxAddresses bounds what is kept of one answer.
	maxAddresses = 32
)

// State is where a host's DNS stands.
type State string

// The states. A host that is its own target is OK once it has an address, since a server cannot know its public one.
const (
	Unchecked State = "unchecked"
	OK        State = "ok"
	Missing   State = "missing"
	Elsewhere State = "elsewhere"
	Failed    State = "failed"
)

// Result is the outcome of one check.
type Result struct {
	State State
	// Addresses are the host's, and Expected those of its target.
	Addresses, Expected []netip.Addr
	// Problem says in a sentence what is wrong, unless the state is OK.
	Problem string
}

// Resolver asks one DNS server, or the system's.
type Resolver struct{ resolver *net.Resolver }

// New returns a resolver that asks a server, given as an IP address with or without a port. "" means the system's.
func New(server string) (*Resolver, error) {
	if server == "" {
		return &Resolver{net.DefaultResolver}, nil
	}
	address, err := netip.ParseAddrPort(server)
	if bare, bareErr := netip.ParseAddr(server); bareErr == nil {
		address, err = netip.AddrPortFrom(bare, 53), nil
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not an IP address with an optional port, such as 192.0.2.53:53", server)
	}
	return &Resolver{&net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address.String())
	}}}, nil
}

// Check reports whether a host leads to the same server as target, which may be the host itself or an IP address.
func (r *Resolver) Check(ctx context.Context, host, target string) Result {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	found, err := r.addresses(ctx, host)
	result := Result{State: OK, Addresses: found, Expected: found}
	var targetErr error
	if host != target {
		result.Expected, targetErr = r.addresses(ctx, target)
	}
	switch {
	case err != nil:
		result.State, result.Problem = Failed, fmt.Sprintf("DNS gave no answer for %s: %v.", host, err)
	case len(found) == 0:
		result.State, result.Problem = Missing, fmt.Sprintf("DNS has no address for %s.", host)
	case targetErr != nil || len(result.Expected) == 0:
		result.State, result.Problem = Failed, fmt.Sprintf("DNS gave no address for %s, to compare %s with.", target, host)
	case !within(found, result.Expected) && !r.sameName(ctx, host, target):
		// One wrong address is enough to lose some of the visitors.
		result.State, result.Problem = Elsewhere, fmt.Sprintf("%s leads to %s, and this install is at %s.", host, List(found), List(result.Expected))
	}
	return result
}

// Holds reports whether DNS has a TXT record.
func (r *Resolver) Holds(ctx context.Context, record Record) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	values, err := r.resolver.LookupTXT(ctx, record.Name+".")
	// Some DNS panels keep the quotes and spaces that were pasted with a value.
	return slices.ContainsFunc(values, func(value string) bool { return strings.Trim(value, `" `) == record.Value }), failure(err)
}

// addresses returns none, and no error, for a name that DNS does not know.
func (r *Resolver) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	if host == "localhost" {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	// The final dot keeps the machine's search domains from being tried.
	found, err := r.resolver.LookupNetIP(ctx, "ip", host+".")
	for i := range found {
		found[i] = found[i].Unmap()
	}
	slices.SortFunc(found, netip.Addr.Compare)
	return slices.Compact(found[:min(len(found), maxAddresses)]), failure(err)
}

// sameName reports whether both hosts are aliases of one name. A load balancer's name may give other addresses each time.
func (r *Resolver) sameName(ctx context.Context, host, target string) bool {
	if isAddress(host) || isAddress(target) {
		return false
	}
	ours, err := r.resolver.LookupCNAME(ctx, host+".")
	if err != nil || strings.EqualFold(ours, target+".") {
		return err == nil
	}
	theirs, err := r.resolver.LookupCNAME(ctx, target+".")
	return err == nil && strings.EqualFold(ours, theirs)
}

// failure is nil for a name that does not exist. It leaves out the resolver's address, which is no member's business.
func failure(err error) error {
	cause, isDNS := errors.AsType[*net.DNSError](err)
	switch {
	case err == nil || isDNS && cause.IsNotFound:
		return nil
	case isDNS && cause.IsTimeout:
		return errors.New("the resolver did not answer in time")
	}
	return errors.New("the resolver failed or cannot be reached")
}

func within(some, all []netip.Addr) bool {
	return !slices.ContainsFunc(some, func(address netip.Addr) bool { return !slices.Contains(all, address) })
}

func isAddress(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil
}

// List writes addresses as a sentence has them.
func List(addresses []netip.Addr) string {
	names := make([]string, len(addresses))
	for i, address := range addresses {
		names[i] = address.String()
	}
	return strings.Join(names, ", ")
}
