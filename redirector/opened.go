package redirector

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// phones holds, by the os that an app reports, its name in the statistics and an agent to record in place of one that
// hides the phone. An app's HTTP library, such as okhttp, would otherwise make every open a bot's.
var phones = map[string]struct{ system, agent string }{
	"ios":     {"iOS", "App (iPhone)"},
	"android": {"Android", "App (Android)"},
}

// openRefusals turn the status of a visitor's page into the answer for an app.
var openRefusals = map[int]openRefusal{
	fasthttp.StatusForbidden:          {"wrong_password", "The password is not right."},
	fasthttp.StatusGone:               {"expired", "The link has expired or is used up."},
	fasthttp.StatusTooManyRequests:    {"too_many_guesses", "There were too many wrong passwords. Try again later."},
	fasthttp.StatusServiceUnavailable: {"unavailable", "The link cannot be looked up right now."},
}

type openRefusal struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

type openAnswer struct {
	URL     string `json:"url"`
	AppURL  string `json:"app_url,omitempty"`
	ClickID string `json:"click_id,omitempty"`
}

// serveOpen answers an app that the phone opened with a short link, and so without a request to us. The open takes the
// same steps as a visit, which keeps every guard of the link in force.
func (r *Redirector) serveOpen(c *fasthttp.RequestCtx) {
	r.open(c)
	if string(c.Response.Header.ContentType()) == jsonType {
		return
	}
	status := c.Response.StatusCode()
	refusal, known := openRefusals[status]
	if !known {
		status, refusal = fasthttp.StatusForbidden, openRefusal{"people_only", "The link does not open for a program."}
	}
	writeJSON(c, status, refusal)
}

func (r *Redirector) open(c *fasthttp.RequestCtx) {
	if !c.IsPost() {
		c.Response.Header.Set(fasthttp.HeaderAllow, "POST")
		writeJSON(c, fasthttp.StatusMethodNotAllowed, openRefusal{"method_not_allowed", "Post a form with url and os."})
		return
	}
	form := c.PostArgs()
	short, err := url.Parse(string(form.Peek("url")))
	phone, known := phones[strings.ToLower(string(form.Peek("os")))]
	if err != nil || short.Host == "" || !known {
		writeJSON(c, fasthttp.StatusUnprocessableEntity, openRefusal{"invalid_request", "Post a form with url, the whole short link, and os, which is ios or android."})
		return
	}
	domain, _ := r.links.Domains().Lookup(short.Host)
	c.URI().SetQueryString(short.RawQuery)
	raw, path := strings.TrimPrefix(short.EscapedPath(), "/"), ""
	s := search{links: r.links, domain: domain.ID}
	entry := s.whole(decoded(raw))
	if entry == nil {
		entry, path = s.within(c, raw)
	}
	switch {
	case entry == nil && s.err != nil:
		r.unavailable(c, s.err)
		return
	case entry == nil || entry.Special != nil && entry.Special.State(c.Time()) == link.Missing:
		r.slowFlood()
		writeJSON(c, fasthttp.StatusNotFound, openRefusal{"not_found", "There is no such link."})
		return
	}

	v := newVisit(c, asSpecial(entry), domain.ID, &r.config)
	v.confirm()
	v.path, v.opened = path, true
	if r.agents.Parse(v.event.UserAgent).OS != phone.system {
		v.event.UserAgent = phone.agent
	}
	// An open that is sent again under its id is the same click, as a form that is sent twice is.
	form.Set(page.FormField, string(form.Peek("open_id")))
	v.lockedOut = v.entry.Special.PasswordHash != "" && len(form.Peek("password")) == 0
	switch id := formOf(v); {
	case v.lockedOut && !v.ended():
		writeJSON(c, fasthttp.StatusUnauthorized, openRefusal{"password_required", "Ask for the link's password, and send it as password."})
	case id != "":
		r.serveForm(v, id)
	default:
		r.serveSpecial(v)
	}
}

// asSpecial lets a plain link take the steps of any other.
func asSpecial(entry *resolve.Entry) *resolve.Entry {
	if entry.Special != nil {
		return entry
	}
	whole := *entry
	whole.Special = &resolve.Special{Link: link.Link{ID: entry.ID, Workspace: entry.Workspace, Settings: link.Settings{URL: entry.URL}}}
	return &whole
}

func answerOpen(v *visit, web string, app *link.AppTarget) {
	answer := openAnswer{URL: web, ClickID: v.clickID}
	if app != nil {
		answer.AppURL = app.URL
	}
	writeJSON(v.request, fasthttp.StatusOK, answer)
}

const jsonType = "application/json"

func writeJSON(c *fasthttp.RequestCtx, status int, value any) {
	body, _ := json.Marshal(value) // The answers hold only text.
	plainText(c, status, string(body))
	c.SetContentType(jsonType)
}
