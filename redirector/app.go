package redirector

import (
	"cmp"
	"html/template"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

// inApp names the in-app browser that an agent is, or returns "". A web view need not say whose it is.
func inApp(agent useragent.Info) string {
	if agent.App == "" && agent.Browser == "Android WebView" {
		return agent.Browser
	}
	return agent.App
}

// blocksApps reports whether the agent lets no page open another app.
func blocksApps(agent useragent.Info) bool { return agent.App == "WeChat" || agent.App == "WeCom" }

// appFor returns the app that the visitor's phone should try before the target, or nil.
func (r *Redirector) appFor(v *visit, target link.Target) (*link.AppTarget, useragent.Info) {
	l := v.entry.Special
	// A request that a 307 passes on, with its body, is a program's.
	navigates := v.request.IsGet() || v.status == fasthttp.StatusSeeOther
	if l.OpenApp == (link.OpenApp{}) || !navigates {
		return nil, useragent.Info{}
	}
	agent := r.agents.Parse(v.event.UserAgent)
	return l.AppFor(agent.OS, target), agent
}

// sendToBrowser tells a visitor in WeChat how to open the link in a browser, if it would open an app. That is no
// click, since the browser asks for the link again. Continuing inside WeChat is one.
func (r *Redirector) sendToBrowser(v *visit) bool {
	l := v.entry.Special
	if l.OpenApp == (link.OpenApp{}) || !v.request.IsGet() {
		return false
	}
	if app, agent := r.appFor(v, l.Route(r.visitor(v))); app == nil || !blocksApps(agent) {
		return false
	}
	kind := page.UseBrowser
	if l.PasswordHash != "" {
		kind = page.UseBrowserOrPassword
	}
	r.holdBack(v, kind)
	return true
}

// openApp answers a recorded visit that goes to an app, and reports false for any other. web is where the visitor
// would otherwise be sent. No answer leads back here, so whichever way the visitor takes is the same click.
func (r *Redirector) openApp(v *visit, target link.Target, web string) bool {
	app, agent := r.appFor(v, target)
	if app != nil {
		app.URL = v.locate(app.URL)
	}
	if v.opened {
		answerOpen(v, web, app)
		return true
	}
	if app == nil || blocksApps(agent) {
		return false
	}
	opener := app.URL
	if agent.OS == "Android" {
		opener = intent(app, cmp.Or(app.StoreURL, web))
		if inApp(agent) == "" {
			redirect(v.request, opener, v.status)
			return true
		}
	}
	links := []page.Link{button("app.open", opener)}
	if app.StoreURL != "" {
		links = append(links, button("app.store", app.StoreURL))
	}
	page.Page{Kind: page.OpenApp, Brand: r.brands.of(v.entry.Workspace), Links: append(links, button("app.web", web))}.WriteOpening(v.request, inApp(agent) == "")
	return true
}

func button(label, checkedURL string) page.Link {
	return page.Link{Label: label, URL: template.URL(checkedURL)} //nolint:gosec // The link service refuses the schemes that run code.
}

// intent returns the URL with which Android's browsers open an app, or else go to the fallback. The app's URL has no
// fragment, and what a visitor adds to it has no #, so nothing can pose as one of the options.
func intent(app *link.AppTarget, fallback string) string {
	scheme, rest, _ := strings.Cut(app.URL, "://")
	options := "scheme=" + strings.ToLower(scheme)
	if app.Package != "" {
		options += ";package=" + app.Package
	}
	return "intent://" + rest + "#Intent;" + options + ";S.browser_fallback_url=" + url.QueryEscape(fallback) + ";end"
}
