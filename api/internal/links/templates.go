package links

import (
	"context"
	"net/http"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/link"
)

// UTMTemplateContent is a name and up to five UTM values, of up to 200 characters each.
type UTMTemplateContent struct {
	Name string `json:"name" doc:"Up to 100 characters, and unique in the workspace whatever its letter case."`
	link.UTM
}

// UTMTemplate is a saved set of UTM values.
type UTMTemplate struct {
	ID string `json:"id"`
	UTMTemplateContent
}

func (h Routes) mountTemplates(r *rest.Router) {
	const tag = "UTM templates"
	rest.Handle(r, rest.Viewer, rest.Route(tag, "GET /utm-templates", http.StatusOK, "list-utm-templates", "List the UTM templates"), h.templates)
	rest.Handle(r, rest.Editor, rest.Route(tag, "POST /utm-templates", http.StatusCreated, "create-utm-template", "Save a UTM template"), h.addTemplate)
	rest.Handle(r, rest.Editor, rest.Route(tag, "PUT /utm-templates/{id}", http.StatusOK, "replace-utm-template", "Replace a UTM template"), h.replaceTemplate)
	rest.Handle(r, rest.Editor, rest.Route(tag, "DELETE /utm-templates/{id}", http.StatusNoContent, "delete-utm-template", "Delete a UTM template"), h.deleteTemplate)
}

func showTemplate(t link.Template) UTMTemplate {
	return UTMTemplate{ID: rest.ID(t.ID), UTMTemplateContent: UTMTemplateContent{Name: t.Name, UTM: t.UTM}}
}

func (h Routes) templates(ctx context.Context, c rest.Caller, _ *struct{}) (*rest.Reply[rest.List[UTMTemplate]], error) {
	templates, err := h.Links.Templates(ctx, c.Actor)
	return rest.ListOf(templates, "", showTemplate), err
}

func (h Routes) addTemplate(ctx context.Context, c rest.Caller, in *struct{ Body UTMTemplateContent }) (*rest.Reply[UTMTemplate], error) {
	t, err := h.Links.SaveTemplate(ctx, c.Actor, link.Template{Name: in.Body.Name, UTM: in.Body.UTM})
	return &rest.Reply[UTMTemplate]{Body: showTemplate(t)}, err
}

func (h Routes) replaceTemplate(ctx context.Context, c rest.Caller, in *struct {
	ByID
	Body UTMTemplateContent
}) (*rest.Reply[UTMTemplate], error) {
	t, err := h.Links.SaveTemplate(ctx, c.Actor, link.Template{ID: in.id(), Name: in.Body.Name, UTM: in.Body.UTM})
	return &rest.Reply[UTMTemplate]{Body: showTemplate(t)}, err
}

func (h Routes) deleteTemplate(ctx context.Context, c rest.Caller, in *ByID) (*struct{}, error) {
	return &struct{}{}, h.Links.DeleteTemplate(ctx, c.Actor, in.id())
}
