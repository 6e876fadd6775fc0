package links

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

func (h Routes) mountDomains(r *rest.Router) {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary, Tags: []string{"Domains"}}
	}
	add := op(http.MethodPost, "/domains", "add-domain", "Register a domain")
	add.DefaultStatus = http.StatusCreated
	rest.Handle(r, rest.Viewer, op(http.MethodGet, "/domains", "list-domains", "List the workspace's domains"), h.domains)
	rest.Handle(r, rest.Owner, add, h.addDomain)
	rest.Handle(r, rest.Owner, op(http.MethodPatch, "/domains/{id}", "update-domain", "Set a domain's root and not-found destinations, and its verification files"), h.updateDomain)
	rest.Handle(r, rest.Owner, op(http.MethodDelete, "/domains/{id}", "remove-domain", "Remove a domain that has no links"), h.removeDomain)
	rest.Handle(r, rest.Owner, op(http.MethodPost, "/domains/{id}/adopt", "adopt-links", "Move imported links back to their domain"), h.adopt)
}

// Domain is a host with slugs of its own.
type Domain struct {
	ID           string  `json:"id"`
	Host         string  `json:"host"`
	Default      bool    `json:"default" doc:"The default domain follows --base-url. All workspaces share it, and only the admin can change it."`
	RootURL      *string `json:"root_url"`
	NotFoundURL  *string `json:"not_found_url"`
	WaitingLinks int     `json:"waiting_links" doc:"Imported links that were on this host before, and can be moved to it."`

	Files link.Files `json:"files" doc:"Verification files, by path."`
}

// DomainEdit changes the fields that it sends.
type DomainEdit struct {
	RootURL     rest.Clearable[string] `json:"root_url,omitempty" doc:"Where visitors of the bare domain go."`
	NotFoundURL rest.Clearable[string] `json:"not_found_url,omitempty" doc:"Where visitors of an unknown slug go."`

	Files rest.Clearable[link.Files] `json:"files,omitempty" doc:"The texts of .well-known/apple-app-site-association, .well-known/assetlinks.json and WeChat's MP_verify_*.txt, by path. They replace the domain's as a whole."`
}

func (e DomainEdit) fields() link.DomainFields {
	return link.DomainFields{RootURL: e.RootURL.Value, NotFoundURL: e.NotFoundURL.Value, Files: e.Files.Value}
}

// NewDomain registers a host.
type NewDomain struct {
	Host string `json:"host" maxLength:"300" example:"go.example.com"`
	DomainEdit
}

// showDomain shows the domain that a call to the service returned.
func (h Routes) showDomain(ctx context.Context, c rest.Caller, d link.Domain, err error) (*rest.Reply[Domain], error) {
	if err != nil {
		return nil, err
	}
	files, err := h.Links.DomainFiles(ctx, c.Actor, d)
	if err != nil {
		return nil, err
	}
	waiting, err := h.Links.WaitingLinks(ctx, c.Actor, d)
	return &rest.Reply[Domain]{Body: Domain{
		ID: rest.ID(d.ID), Host: h.Base.HostOf(d), Default: d.ID == link.DefaultDomain,
		RootURL: rest.OrNull(d.RootURL), NotFoundURL: rest.OrNull(d.NotFoundURL), WaitingLinks: waiting, Files: files,
	}}, err
}

func (h Routes) domains(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[Domain]], error) {
	domains, err := h.Links.Domains(ctx, c.Actor)
	if err != nil {
		return nil, err
	}
	var list rest.List[Domain]
	for _, d := range domains {
		shown, err := h.showDomain(ctx, c, d, nil)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, shown.Body)
	}
	return &rest.Reply[rest.List[Domain]]{Body: list}, nil
}

func (h Routes) addDomain(ctx context.Context, c rest.Caller, in *struct{ Body NewDomain }) (*rest.Reply[Domain], error) {
	d, err := h.Links.AddDomain(ctx, c.Actor, in.Body.Host, in.Body.fields())
	return h.showDomain(ctx, c, d, err)
}

func (h Routes) updateDomain(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body DomainEdit
}) (*rest.Reply[Domain], error) {
	d, err := h.Links.UpdateDomain(ctx, c.Actor, in.id(), in.Body.fields())
	return h.showDomain(ctx, c, d, err)
}

func (h Routes) removeDomain(ctx context.Context, c rest.Caller, in *ByID) (*struct{}, error) {
	return &struct{}{}, h.Links.RemoveDomain(ctx, c.Actor, in.id())
}

// Adoption is the outcome of moving imported links to their domain.
type Adoption struct {
	Moved int `json:"moved" doc:"These links no longer answer at the address that the import gave them."`
	Stuck int `json:"stuck" doc:"These stayed where they were, because their slug is taken on the domain."`
}

func (h Routes) adopt(ctx context.Context, c rest.Caller, in *ByID) (*rest.Reply[Adoption], error) {
	moved, stuck, err := h.Links.Adopt(ctx, c.Actor, in.id())
	return &rest.Reply[Adoption]{Body: Adoption{Moved: moved, Stuck: stuck}}, err
}
