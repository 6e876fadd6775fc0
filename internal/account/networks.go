package account

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// maxExcludedNetworks bounds the work for each click, which is compared with them all.
	maxExcludedNetworks = 100
	// widestNetwork keeps a slip such as 0.0.0.0/0 from turning every visitor into a bot.
	widestNetwork = 8
)

// ExcludedNetworks returns the networks whose clicks the actor's workspace counts as its own traffic.
func (s *Service) ExcludedNetworks(ctx context.Context, by Actor) ([]netip.Prefix, error) {
	if err := by.Require(Members); err != nil {
		return nil, err
	}
	networks, err := s.store.ExcludedNetworks(ctx, by.Workspace, by.Workspace)
	return networks[by.Workspace], err
}

// cleanNetworks reads addresses and networks, and leaves out repeats.
func cleanNetworks(texts []string) ([]netip.Prefix, error) {
	if len(texts) > maxExcludedNetworks {
		return nil, fault.BadField("excluded_networks", "At most %d addresses or networks can be excluded.", maxExcludedNetworks)
	}
	var networks []netip.Prefix
	for _, text := range texts {
		network, err := parseNetwork(strings.TrimSpace(text))
		switch {
		case err != nil:
			return nil, fault.BadField("excluded_networks", "%.60q is not an address or a network such as 203.0.113.0/24.", text)
		case network.Bits() < widestNetwork:
			return nil, fault.BadField("excluded_networks", "%s is too wide. The widest network that can be excluded is a /%d.", network, widestNetwork)
		case !slices.Contains(networks, network):
			networks = append(networks, network)
		}
	}
	return networks, nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	network, err := netip.ParsePrefix(text)
	// Clicks carry IPv4 addresses in their plain form, which a network written inside IPv6 would never match.
	if addr := network.Masked().Addr(); addr.Is4In6() {
		return addr.Unmap().Prefix(network.Bits() - 96)
	}
	return network.Masked(), err
}
