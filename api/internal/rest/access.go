package rest

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// SessionCookie holds a signed-in user's session.
const SessionCookie = "hoptrail_session"

// Access is who may call a route.
type Access string

// The levels of access. A handler still keeps to the caller's workspace, and on a Report route to the caller's scope.
const (
	// Public needs no credentials.
	Public Access = "public"
	// User is any signed-in user, in a workspace or not.
	User Access = "user"
	// Report is Viewer, and the readers of shared reports too.
	Report Access = "report"
	Viewer Access = "viewer"
	Editor Access = "editor"
	Owner  Access = "owner"
	Admin  Access = "admin"
)

// Check returns a Forbidden fault unless the actor has this access.
func (a Access) Check(actor account.Actor) error {
	var allowed bool
	var needs string
	switch a {
	case Public:
		allowed = true
	case User:
		allowed, needs = actor.User != 0, "a signed-in user"
	case Report:
		allowed, needs = actor.Report != nil || actor.Role >= account.Viewer, "a member of the workspace"
	case Viewer:
		allowed, needs = actor.Role >= account.Viewer, "a member of the workspace"
	case Editor:
		allowed, needs = actor.Role >= account.Editor, "an editor, or a key that is not read-only"
	case Owner:
		allowed, needs = actor.Role >= account.Owner, "an owner of the workspace"
	case Admin:
		allowed, needs = actor.Admin, "the instance's admin"
	}
	if !allowed {
		return fault.New(fault.Forbidden, "forbidden", "This needs %s.", needs)
	}
	return nil
}

func (r *Router) admit(req *http.Request, access Access) (account.Actor, error) {
	credentials := credentialsOf(req)
	// A browser adds the cookie by itself, but never a key.
	if credentials.Key == "" && r.crossSite.Check(req) != nil {
		return account.Actor{}, fault.New(fault.Forbidden, "cross_site", "This request came from another site.")
	}
	if access == Public {
		return account.Actor{}, nil
	}
	actor, err := r.Accounts.Authenticate(req.Context(), credentials)
	if err != nil {
		return account.Actor{}, err
	}
	return actor, access.Check(actor)
}

// credentialsOf also reads the query, since an image or a download link can set no header.
func credentialsOf(req *http.Request) account.Credentials {
	query := req.URL.Query()
	credentials := account.Credentials{Report: cmp.Or(req.Header.Get("X-Report-Token"), query.Get("report_token"))}
	if scheme, key, _ := strings.Cut(req.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		credentials.Key = strings.TrimSpace(key)
	}
	if cookie, err := req.Cookie(SessionCookie); err == nil {
		credentials.Session = cookie.Value
	}
	if workspace := cmp.Or(req.Header.Get("X-Workspace"), query.Get("workspace")); workspace != "" {
		credentials.Workspace = ParseID(workspace)
	}
	return credentials
}

func securitySchemes() map[string]*huma.SecurityScheme {
	return map[string]*huma.SecurityScheme{
		"key": {Type: "http", Scheme: "bearer", Description: "An API key, which belongs to one workspace."},
		"session": {
			Type: "apiKey", In: "cookie", Name: SessionCookie,
			Description: "A signed-in user. The X-Workspace header, or the workspace parameter, picks the workspace.",
		},
		"report": {
			Type: "apiKey", In: "header", Name: "X-Report-Token",
			Description: "The token of a shared report. The report_token parameter does the same.",
		},
	}
}

func (a Access) document(op *huma.Operation) {
	op.Extensions = map[string]any{"x-access": string(a)}
	if a == Public {
		return
	}
	op.Security = []map[string][]string{{"session": {}}}
	if a != User {
		op.Security = append(op.Security, map[string][]string{"key": {}})
	}
	if a == Report {
		op.Security = append(op.Security, map[string][]string{"report": {}})
	}
}
