// Package accounts holds the routes of sign-in, workspaces, members, API keys and shared reports.
package accounts

import (
	"net/http"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/instance"
	"github.com/hoptrail/hoptrail/internal/link"
)

// Routes is what the routes work with.
type Routes struct {
	Accounts *account.Service
	Instance *instance.Service
	Base     link.Origin
	AdminURL string
}

// Mount adds the routes.
func (h Routes) Mount(r *rest.Router) {
	h.mountInstance(r)
	h.mountSessions(r)
	h.mountOIDC(r)
	h.mountResets(r)
	h.mountMe(r)
	h.mountSignIns(r)
	h.mountTwoFactor(r)
	h.mountPolicy(r)
	h.mountWorkspaces(r)
	h.mountInvitations(r)
	h.mountKeys(r)
	h.mountReports(r)
}

type byID struct {
	ID string `path:"id"`
}

type nothing = struct{}

// cookie carries a session, or ends one given no token.
func (h Routes) cookie(token string) http.Cookie {
	cookie := http.Cookie{
		Name: rest.SessionCookie, Value: token, Path: rest.Prefix, MaxAge: int(account.SessionLifetime / time.Second),
		HttpOnly: true, Secure: strings.HasPrefix(h.AdminURL, "https:"), SameSite: http.SameSiteLaxMode,
	}
	if token == "" {
		cookie.MaxAge = -1
	}
	return cookie
}
