package links

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/link"
)

func (h Routes) mountModeration(r *rest.Router) {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: "/admin" + path, OperationID: id, Summary: summary, Tags: []string{"Admin"}}
	}
	rest.Handle(r, rest.Admin, op(http.MethodGet, "/links", "inspect-link", "Find any workspace's link by its short URL"), h.inspect)
	rest.Handle(r, rest.Admin, op(http.MethodPatch, "/links/{id}", "take-down-link", "Take any link down, or reinstate it"),
		func(ctx context.Context, c rest.Caller, in *takeDownInput) (*rest.Reply[InspectedLink], error) {
			return h.takeDown(ctx, r.Accounts, c, in)
		})
	rest.Handle(r, rest.Admin, op(http.MethodGet, "/blocked-hosts", "list-blocked-hosts", "List the hosts that no link may lead to"), h.blockedHosts)
	rest.Handle(r, rest.Admin, op(http.MethodPost, "/blocked-hosts", "block-host", "Block a host, and take down the links to it"), h.block)
	rest.Handle(r, rest.Admin, op(http.MethodDelete, "/blocked-hosts/{host}", "unblock-host", "Allow new links to a host again"), h.unblock)
}

func (h Routes) inspect(ctx context.Context, c rest.Caller, in *struct {
	ShortURL string `query:"short_url" required:"true" maxLength:"3000" doc:"A short URL, or a slug of the default domain."`
}) (*rest.Reply[InspectedLink], error) {
	l, err := h.Links.Inspect(ctx, c.Actor, in.ShortURL)
	if err != nil {
		return nil, err
	}
	return h.inspected(ctx, c, l)
}

// InspectedLink is a link as the admin sees it.
type InspectedLink struct {
	Link
	Workspace *LinkWorkspace `json:"workspace,omitempty" doc:"Missing if the workspace has been deleted."`
	Creator   *LinkCreator   `json:"creator,omitempty" doc:"Missing if unknown."`
	Takedown  *TakedownNote  `json:"takedown,omitempty" doc:"Missing unless the link is down."`
}

// LinkWorkspace is the workspace that a link is in.
type LinkWorkspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// LinkCreator is who made a link.
type LinkCreator struct {
	Name  string `json:"name"`
	Email string `json:"email" doc:"Empty for a key, a command, and someone who has left the workspace."`
}

// TakedownNote says who took a link down, and why.
type TakedownNote struct {
	At     time.Time `json:"at"`
	By     string    `json:"by"`
	Reason string    `json:"reason"`
}

func (h Routes) inspected(ctx context.Context, c rest.Caller, l link.Link) (*rest.Reply[InspectedLink], error) {
	d, err := h.Links.Dossier(ctx, c.Actor, l)
	plain, err := h.reply(ctx, c, l, err)
	if err != nil {
		return nil, err
	}
	shown := InspectedLink{Link: plain.Body}
	if d.Workspace.ID != 0 {
		shown.Workspace = &LinkWorkspace{ID: rest.ID(d.Workspace.ID), Name: d.Workspace.Name}
	}
	if d.Creator.Name != "" {
		shown.Creator = &LinkCreator{Name: d.Creator.Name, Email: d.Creator.Email}
	}
	if !d.TakenDownAt.IsZero() {
		shown.Takedown = &TakedownNote{At: d.TakenDownAt, By: d.TakenDownBy, Reason: d.Reason}
	}
	return &rest.Reply[InspectedLink]{Body: shown}, nil
}

// TakeDown stops or reinstates a link.
type TakeDown struct {
	TakenDown bool   `json:"taken_down"`
	Reason    string `json:"reason,omitempty" doc:"At most 500 characters. The link's workspace reads it, and visitors do not."`
}

type takeDownInput struct {
	ByID
	Body TakeDown
}

func (h Routes) takeDown(ctx context.Context, accounts *account.Service, c rest.Caller, in *takeDownInput) (*rest.Reply[InspectedLink], error) {
	directory, err := h.Links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	l, entry, err := h.Links.TakeDown(ctx, c.Actor, in.id(), in.Body.TakenDown, in.Body.Reason)
	if err != nil {
		return nil, err
	}
	if entry.Action != "" {
		event := audit.Event{Action: "link." + string(entry.Action), Target: show(directory, l).ShortURL, TargetID: rest.ID(l.ID)}
		for _, edit := range entry.Edits {
			event.Changes = append(event.Changes, audit.Change{Field: edit.Field, To: edit.To})
		}
		accounts.Record(ctx, c.Actor, event, audit.Instance, l.Workspace)
	}
	return h.inspected(ctx, c, l)
}

// BlockedHost is a host that no link may lead to. Its subdomains are blocked with it.
type BlockedHost struct {
	Host string `json:"host" maxLength:"300"`
}

func (h Routes) blockedHosts(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[BlockedHost]], error) {
	hosts, err := h.Links.BlockedHosts(ctx, c.Actor)
	return rest.ListOf(hosts, "", func(host string) BlockedHost { return BlockedHost{Host: host} }), err
}

// Blocking is the outcome of blocking a host.
type Blocking struct {
	BlockedHost
	TakenDown int `json:"taken_down" doc:"How many links led there. They stay down when the host is unblocked."`
}

func (h Routes) block(ctx context.Context, c rest.Caller, in *struct{ Body BlockedHost }) (*rest.Reply[Blocking], error) {
	host, links, err := h.Links.Block(ctx, c.Actor, in.Body.Host)
	return &rest.Reply[Blocking]{Body: Blocking{BlockedHost: BlockedHost{Host: host}, TakenDown: links}}, err
}

func (h Routes) unblock(ctx context.Context, c rest.Caller, in *struct {
	Host string `path:"host" maxLength:"300"`
}) (*struct{}, error) {
	return &struct{}{}, h.Links.Unblock(ctx, c.Actor, in.Host)
}
