package rest

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/pace"
)

// SessionCookie holds a signed-in user's session.
const SessionCookie = "hoptrail_session"

// Access is who may call a route. The service checks again: the route's check refuses a caller before their body is
// read, and goes into the OpenAPI document.
type Access = account.Access

// The levels of access, which package account defines.
const (
	Public = account.Anyone
	User   = account.SignedIn
	Report = account.Readers
	Viewer = account.Members
	Editor = account.Editors
	Owner  = account.Owners
	Admin  = account.Admins

	ConversionSender = account.ConversionSenders
)

func (r *Router) admit(req *http.Request, access Access) (account.Actor, error) {
	credentials := credentialsOf(req)
	// A browser adds the cookie by itself, but never a key.
	if credentials.Key == "" && r.crossSite.Check(req) != nil {
		return account.Actor{}, fault.New(fault.Forbidden, "cross_site", "This request came from another site.")
	}
	if access == Public {
		return account.Actor{}, nil
	}
	actor, err := r.Authenticate(req.Context(), credentials)
	if err != nil {
		return account.Actor{}, err
	}
	return actor, actor.Require(access)
}

// Authenticate returns who holds the credentials. Their request then no longer counts among those of strangers.
func (r *Router) Authenticate(ctx context.Context, c account.Credentials) (account.Actor, error) {
	actor, err := r.Accounts.Authenticate(ctx, c)
	if err == nil {
		pace.Trust(ctx)
	}
	return actor, err
}

// credentialsOf also reads the query, since an image or a download link can set no header.
func credentialsOf(req *http.Request) account.Credentials {
	query := req.URL.Query()
	credentials := account.Credentials{Report: cmp.Or(req.Header.Get("X-Report-Token"), query.Get("report_token"))}
	credentials.Key = KeyOf(req)
	if cookie, err := req.Cookie(SessionCookie); err == nil {
		credentials.Session = cookie.Value
	}
	if workspace := cmp.Or(req.Header.Get("X-Workspace"), query.Get("workspace")); workspace != "" {
		credentials.Workspace = ParseID(workspace)
	}
	return credentials
}

// KeyOf returns a request's API key, or "".
func KeyOf(req *http.Request) string {
	if scheme, key, _ := strings.Cut(req.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	return ""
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

func documentAccess(op *huma.Operation, a Access) {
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
