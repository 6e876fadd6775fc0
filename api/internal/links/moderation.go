package links

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
)

func (h Routes) mountModeration(r *rest.Router) {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: "/admin" + path, OperationID: id, Summary: summary, Tags: []string{"Admin"}}
	}
	rest.Handle(r, rest.Admin, op(http.MethodGet, "/links", "inspect-link", "Find any workspace's link by its short URL"), h.inspect)
	rest.Handle(r, rest.Admin, op(http.MethodPatch, "/links/{id}", "take-down-link", "Take any link down, or reinstate it"), h.takeDown)
	rest.Handle(r, rest.Admin, op(http.MethodGet, "/blocked-hosts", "list-blocked-hosts", "List the hosts that no link may lead to"), h.blockedHosts)
	rest.Handle(r, rest.Admin, op(http.MethodPost, "/blocked-hosts", "block-host", "Block a host, and take down the links to it"), h.block)
	rest.Handle(r, rest.Admin, op(http.MethodDelete, "/blocked-hosts/{host}", "unblock-host", "Allow new links to a host again"), h.unblock)
}

func (h Routes) inspect(ctx context.Context, c rest.Caller, in *struct {
	ShortURL string `query:"short_url" required:"true" maxLength:"3000" doc:"A short URL, or a slug of the default domain."`
}) (*rest.Reply[Link], error) {
	l, err := h.Links.Inspect(ctx, c.Actor, in.ShortURL)
	return h.reply(ctx, c, l, err)
}

// TakeDown stops or reinstates a link.
type TakeDown struct {
	TakenDown bool `json:"taken_down"`
}

func (h Routes) takeDown(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body TakeDown
}) (*rest.Reply[Link], error) {
	l, err := h.Links.TakeDown(ctx, c.Actor, in.id(), in.Body.TakenDown)
	return h.reply(ctx, c, l, err)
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
