package auditlog

import (
	"net/http"
	"slices"
	"strings"
)

// rule says how a route's changes are logged.
type rule struct {
	// thing starts the action, and verb ends it. Without a verb, it is created, updated or deleted.
	thing, verb string
	// shownBy is the GET route that shows the thing, alone or in a list. It is read before and after the change, and the
	// entry holds the difference. within names the field that has the list, if that is not items.
	shownBy, within string
	// only names a field whose change is the whole event. Nothing is logged if it stays as it was.
	only string
}

// things holds the paths whose POST, PUT, PATCH and DELETE are logged, with or without an id after them. A field that
// one of these routes gains is logged with no change here.
var things = map[string]rule{
	"/workspace":           {thing: "workspace"},
	"/members":             {thing: "member"},
	"/invitations":         {thing: "invitation"},
	"/keys":                {thing: "key"},
	"/domains":             {thing: "domain"},
	"/webhooks":            {thing: "webhook"},
	"/alerts":              {thing: "alerts"},
	"/integrations":        {thing: "integration"},
	"/folders":             {thing: "folder"},
	"/reports":             {thing: "report"},
	"/scheduled-reports":   {thing: "scheduled_report"},
	"/utm-templates":       {thing: "utm_template"},
	"/brand":               {thing: "brand"},
	"/qr-design":           {thing: "qr_design"},
	"/admin/users":         {thing: "user"},
	"/admin/retention":     {thing: "retention"},
	"/admin/blocked-hosts": {thing: "blocked_host"},
	"/admin/sign-in":       {thing: "sign_in_policy"},
	"/admin/mail-domains":  {thing: "mail_domain", shownBy: "/admin/sign-in", within: "mail_domains"},
}

// deeds holds the logged routes that do something else than create, update or delete.
var deeds = map[string]rule{
	"POST /domains/claim":               {thing: "domain", verb: "claimed"},
	"POST /webhooks/{id}/secret":        {thing: "webhook", verb: "secret_renewed", shownBy: "/webhooks"},
	"POST /admin/users/{id}/reset-link": {thing: "user", verb: "reset_link_made", shownBy: "/admin/users"},
	"POST /admin/geoip/update":          {thing: "geoip", verb: "updated"},
	"PUT /me/totp":                      {thing: "account", verb: "two_factor_on"},
	"DELETE /me/totp":                   {thing: "account", verb: "two_factor_off"},
	"POST /me/recovery-codes":           {thing: "account", verb: "recovery_codes_renewed"},
	"DELETE /me/identity":               {thing: "account", verb: "provider_disconnected", shownBy: "/me/security", only: "connected"},
	"DELETE /me/sessions/{id}":          {thing: "account", verb: "sign_in_ended"},
	"DELETE /me/sessions":               {thing: "account", verb: "other_sign_ins_ended"},
}

// recordedElsewhere holds the routes that call account.Service.Record themselves, since only they know who did what.
var recordedElsewhere = []string{
	"POST /setup", "POST /session", "POST /oidc/code", "PUT /password-reset", "PUT /me/password",
	"POST /invitation/sign-up", "POST /invitation/join", "DELETE /me/workspaces/{id}",
	"POST /workspaces", "DELETE /workspaces/{id}", "PATCH /admin/links/{id}", "DELETE /admin/users/{id}/totp",
}

// unlogged holds the changing routes that are left out on purpose. A path stands for every route at and below it.
var unlogged = []string{
	// A workspace's content, not its settings. Each link has a history of its own.
	"/links", "/tags", "/imports", "/conversions", "/customers", "/marks", "/notes", "/views", "/images", "/previews", "POST /domains/{id}/adopt",
	// These try or send something, and change no setting.
	"POST /domains/{id}/check", "POST /webhooks/{id}/test", "POST /webhooks/{id}/retry", "/webhooks/{id}/deliveries",
	"POST /admin/mail/test", "POST /scheduled-reports/{id}/send",
	// These are done by readers of a report, who have no account.
	"POST /report/unlock", "PUT /subscription",
	// These only begin something whose end is logged.
	"POST /oidc/start", "POST /password-reset", "POST /me/totp", "POST /me/identity",
	// These change nobody's rights.
	"PATCH /me", "DELETE /session", "PUT /alerts/mail",
}

// ruleOf returns the rule of a route, and whether it has one.
func ruleOf(route string) (rule, bool) {
	if r, found := deeds[route]; found {
		return r, true
	}
	method, path, _ := strings.Cut(route, " ")
	if parent, id, _ := strings.Cut(path, "/{"); !strings.Contains(id, "/") {
		if r, found := things[parent]; found {
			if r.shownBy == "" {
				r.shownBy = parent
			}
			r.verb = map[string]string{http.MethodPost: created, http.MethodPut: updated, http.MethodPatch: updated, http.MethodDelete: deleted}[method]
			return r, true
		}
	}
	return rule{}, false
}

// Declared reports whether a changing route, such as "PATCH /keys/{id}", is logged or is left out on purpose.
func Declared(route string) bool {
	_, logged := ruleOf(route)
	_, path, _ := strings.Cut(route, " ")
	return logged || slices.Contains(recordedElsewhere, route) || slices.ContainsFunc(unlogged, func(left string) bool {
		return left == route || strings.HasPrefix(path+"/", left+"/")
	})
}
