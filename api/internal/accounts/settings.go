package accounts

import (
	"context"
	"net/netip"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

// WorkspaceSettings is a workspace as its members see it.
type WorkspaceSettings struct {
	Workspace
	CurrencySettings
	ExcludedNetworks []string      `json:"excluded_networks" doc:"Clicks from these addresses and networks count as bots, with the reason own_traffic."`
	TrackConversions bool          `json:"track_conversions" doc:"The pass_click_id of a new link that gives none."`
	Language         string        `json:"language" enum:"en,zh" doc:"The language of the messages that the workspace is sent."`
	RequireTwoFactor bool          `json:"require_two_factor" doc:"Members are kept out until they have turned two-factor codes on."`
	Caller           CallerNetwork `json:"caller" doc:"Where this request came from."`
}

// CallerNetwork is what to exclude so that the caller's own clicks are left out.
type CallerNetwork struct {
	Network string `json:"network" doc:"An IPv4 address, or the /64 of an IPv6 address, whose end often changes. Empty if unknown."`
	Local   bool   `json:"local" doc:"It is a private or loopback address, and so may be a proxy's."`
}

// WorkspaceRequest changes the settings that it names.
type WorkspaceRequest struct {
	CurrencyRequest
	Name             *string                  `json:"name,omitempty" doc:"At most 100 characters."`
	ExcludedNetworks rest.Clearable[[]string] `json:"excluded_networks,omitzero" required:"false" doc:"Replaces the list. At most 100 addresses or networks such as 203.0.113.0/24, none wider than a /8. Clicks that are already stored stay as they are."`
	TrackConversions *bool                    `json:"track_conversions,omitempty" doc:"The pass_click_id of new links that give none. Existing links stay as they are."`
	Language         *string                  `json:"language,omitempty" enum:"en,zh" doc:"The language of the messages that the workspace is sent, such as those to a chat."`
	RequireTwoFactor *bool                    `json:"require_two_factor,omitempty" doc:"Keeps members out until they have turned two-factor codes on. Turn your own on first."`
}

func (h Routes) workspace(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[WorkspaceSettings], error) {
	w, err := h.Accounts.Workspace(ctx, caller.Actor)
	if err != nil {
		return nil, err
	}
	networks, err := h.Accounts.ExcludedNetworks(ctx, caller.Actor)
	shown := WorkspaceSettings{Workspace: showWorkspace(w), ExcludedNetworks: []string{}, TrackConversions: w.TrackConversions, RequireTwoFactor: w.RequireTwoFactor}
	shown.Language = w.Language
	for _, network := range networks {
		shown.ExcludedNetworks = append(shown.ExcludedNetworks, showNetwork(network))
	}
	if caller.IP.IsValid() {
		shown.Caller = CallerNetwork{Network: showNetwork(throttle.Network(caller.IP)), Local: caller.IP.IsPrivate() || caller.IP.IsLoopback()}
	}
	if err == nil {
		shown.CurrencySettings, err = h.currencySettings(ctx, caller.Actor)
	}
	return &rest.Reply[WorkspaceSettings]{Body: shown}, err
}

func (h Routes) changeWorkspace(ctx context.Context, caller rest.Caller, in *struct{ Body WorkspaceRequest }) (*rest.Reply[WorkspaceSettings], error) {
	change := account.WorkspaceChange{Name: in.Body.Name, ExcludedNetworks: in.Body.ExcludedNetworks.Value, TrackConversions: in.Body.TrackConversions}
	change.Language = in.Body.Language
	change.RequireTwoFactor = in.Body.RequireTwoFactor
	change.Currency = currency.Change{Currency: in.Body.Currency.Value, Rates: in.Body.Rates, Source: in.Body.RateSource}
	if err := h.Accounts.ChangeWorkspace(ctx, caller.Actor, change); err != nil {
		return nil, err
	}
	return h.workspace(ctx, caller, nil)
}

func showNetwork(network netip.Prefix) string {
	if network.IsSingleIP() {
		return network.Addr().String()
	}
	return network.String()
}
