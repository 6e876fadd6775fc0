package enrich

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// NetworkStore knows which networks workspaces exclude as their own.
type NetworkStore interface {
	// ExcludedNetworks returns the networks of the workspaces with ids in a range, by workspace.
	ExcludedNetworks(ctx context.Context, least, greatest int64) (map[int64][]netip.Prefix, error)
}

// Excluding returns an enricher that also tells each workspace's own traffic.
func (e *Enricher) Excluding(networks NetworkStore) *Enricher {
	excluding := *e
	excluding.networks = networks
	return &excluding
}

// ownNetworks asks anew for each batch, so that a change holds in every collector from its next batch on.
func (e *Enricher) ownNetworks(ctx context.Context, events []click.Event) (networks map[int64][]netip.Prefix, err error) {
	if e.networks == nil || len(events) == 0 {
		return networks, nil
	}
	least, greatest := events[0].Workspace, events[0].Workspace
	for i := range events {
		least, greatest = min(least, events[i].Workspace), max(greatest, events[i].Workspace)
	}
	if networks, err = e.networks.ExcludedNetworks(ctx, least, greatest); err != nil {
		return nil, fmt.Errorf("read the excluded networks: %w", err)
	}
	return networks, nil
}

func (w *work) ownTraffic() {
	addr := w.event.IP.Unmap()
	if slices.ContainsFunc(w.own[w.event.Workspace], func(network netip.Prefix) bool { return network.Contains(addr) }) {
		w.click.Signs |= sign.OwnNetwork
	}
}
