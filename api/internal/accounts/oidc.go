package accounts

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// CallbackPath is where the provider sends people back to.
const CallbackPath = rest.Prefix + "/oidc/callback"

// NextRequest names where a trip to the provider ends.
type NextRequest struct {
	Next string `json:"next,omitempty" doc:"A path on the dashboard, of at most 4,000 bytes. Anything else is taken as /."`
}

// OIDCRequest starts a single sign-on.
type OIDCRequest struct {
	NextRequest
	Invitation string `json:"invitation,omitempty" doc:"The token of an invitation to accept."`
	Reset      string `json:"reset,omitempty" doc:"The token of a reset link. The identity is connected to its account."`
}

// ConnectRequest starts connecting an identity to the signed-in user.
type ConnectRequest struct {
	ProofRequest
	NextRequest
}

// Departure is the provider's sign-in page.
type Departure struct {
	URL string `json:"url" doc:"Send the browser there, with the cookie of this reply."`
}

type departure struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   Departure
}

type callback struct {
	Secret  string `cookie:"hoptrail_oidc"`
	Session string `cookie:"hoptrail_session"`
	State   string `query:"state"`
	Code    string `query:"code"`
	Issuer  string `query:"iss"`
	Error   string `query:"error"`
}

type arrival struct {
	Cookies  []http.Cookie `header:"Set-Cookie"`
	Location string        `header:"Location"`
}

type codeStep struct {
	Ticket string `cookie:"hoptrail_oidc"`
	Body   CodeRequest
}

func (h Routes) mountOIDC(r *rest.Router) {
	const tag = "Account"
	rest.Handle(r, rest.Public, rest.Route(tag, "POST /oidc/start", http.StatusOK, "beginOIDC", "Start a single sign-on"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body OIDCRequest }) (*departure, error) {
			errand := account.Errand{Next: in.Body.Next, Invitation: in.Body.Invitation, Reset: in.Body.Reset}
			return h.depart(h.Accounts.BeginProviderSignIn(ctx, errand, caller.IP))
		})
	rest.Handle(r, rest.Public, rest.Route(tag, "GET /oidc/callback", http.StatusSeeOther, "finishOIDC", "Return from the provider"),
		func(ctx context.Context, _ rest.Caller, in *callback) (*arrival, error) {
			end, err := h.Accounts.FinishProviderSignIn(ctx, account.Return(*in))
			if err != nil {
				// A person is reading, so the dashboard puts the problem into words.
				return &arrival{Location: stopOver("problem", r.Problem(ctx, "finishOIDC", err).Code, end.Next)}, nil
			}
			return h.arrive(end), nil
		})
	rest.Handle(r, rest.Public, rest.Route(tag, "POST /oidc/code", http.StatusOK, "finishOIDCWithCode", "Finish a single sign-on with a two-factor code"),
		func(ctx context.Context, _ rest.Caller, in *codeStep) (*signedIn, error) {
			session, err := h.Accounts.FinishWithCode(ctx, in.Ticket, in.Body.Code)
			if err != nil {
				return nil, err
			}
			return h.welcome(ctx, session)
		})
	rest.Handle(r, rest.User, rest.Route(tag, "POST /me/identity", http.StatusOK, "connectIdentity", "Start connecting your account to single sign-on"),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body ConnectRequest }) (*departure, error) {
			return h.depart(h.Accounts.BeginConnect(ctx, caller.Actor, in.Body.proof(caller), in.Body.Next))
		})
	rest.Handle(r, rest.User, rest.Route(tag, "DELETE /me/identity", http.StatusNoContent, "disconnectIdentity", "Disconnect your account from single sign-on"),
		func(ctx context.Context, caller rest.Caller, _ *nothing) (*nothing, error) {
			return nil, h.Accounts.Disconnect(ctx, caller.Actor)
		})
}

func (h Routes) depart(d account.Departure, err error) (*departure, error) {
	return &departure{Cookie: h.tripCookie(d.Secret), Body: Departure{URL: d.URL}}, err
}

func (h Routes) arrive(end account.Arrival) *arrival {
	switch {
	case end.CodeTicket != "":
		return &arrival{Cookies: []http.Cookie{h.tripCookie(end.CodeTicket)}, Location: stopOver("step", "code", end.Next)}
	case end.Session.Token != "":
		return &arrival{Cookies: []http.Cookie{h.cookie(end.Session.Token)}, Location: end.Next}
	}
	return &arrival{Location: end.Next}
}

// stopOver is the dashboard's page for a single sign-on that is not finished.
func stopOver(key, value, next string) string {
	return "/single-sign-on?" + url.Values{key: {value}, "next": {next}}.Encode()
}

func (h Routes) tripCookie(secret string) http.Cookie {
	cookie := h.cookie(secret)
	cookie.Name, cookie.Path, cookie.MaxAge = "hoptrail_oidc", rest.Prefix+"/oidc", int(account.TripLifetime/time.Second)
	return cookie
}
