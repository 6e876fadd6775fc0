package enrich

import (
	"net/netip"
	"testing"

	"github.com/hoptrail/hoptrail/pkg/click"
)

func TestAnExcludedNetworkHoldsOnlyInItsOwnWorkspace(t *testing.T) {
	store := openStore(t)
	if err := store.ExcludeNetworks(t.Context(), 2, []netip.Prefix{netip.MustParsePrefix("81.2.69.0/24")}); err != nil {
		t.Fatal(err)
	}
	var events []click.Event
	for workspace := range int64(3) {
		events = append(events, click.Event{Time: noon, Workspace: 3 - workspace, IP: netip.MustParseAddr("81.2.69.142"), UserAgent: iPhone})
	}
	clicks, err := enricherAt(t, noon, store).Excluding(store).Append(t.Context(), nil, events)
	if err != nil || clicks[0].BotReason != "" || clicks[1].BotReason != "own_traffic" || clicks[2].BotReason != "" {
		t.Fatalf("got %+v, %v", clicks, err)
	}
}
