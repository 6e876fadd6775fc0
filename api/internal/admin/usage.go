package admin

import (
	"context"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

// Usage is how much the instance holds.
type Usage struct {
	Links           int64            `json:"links" doc:"Active and archived links."`
	Clicks          int64            `json:"clicks" doc:"Stored clicks, of people and bots."`
	LinkStoreBytes  int64            `json:"link_store_bytes"`
	ClickStoreBytes int64            `json:"click_store_bytes"`
	Workspaces      []WorkspaceUsage `json:"workspaces"`
}

// WorkspaceUsage is how much one workspace holds.
type WorkspaceUsage struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Members int64  `json:"members"`
	Links   int64  `json:"links"`
	Clicks  int64  `json:"clicks"`
}

func (h Routes) usage(ctx context.Context, caller rest.Caller, _ *struct{}) (*rest.Reply[Usage], error) {
	held, err := h.Instance.Usage(ctx, caller.Actor)
	clicks := held.ClickStore
	usage := Usage{LinkStoreBytes: held.LinkStoreBytes, ClickStoreBytes: clicks.Bytes}
	for _, w := range held.Workspaces {
		usage.Links += w.Links
		usage.Clicks += clicks.Clicks[w.ID]
		usage.Workspaces = append(usage.Workspaces, WorkspaceUsage{
			ID: rest.ID(w.ID), Name: w.Name, Members: w.Members, Links: w.Links, Clicks: clicks.Clicks[w.ID],
		})
	}
	return &rest.Reply[Usage]{Body: usage}, err
}
