package redirector

import (
	"html/template"
	"net/url"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

// servePeek shows where the link before a final + leads, and reports whether there is one. It records no click. It is
// asked only about a slug that no link has, so one that itself ends in + keeps working.
func (r *Redirector) servePeek(c *fasthttp.RequestCtx, s *search, slug string) bool {
	slug, asked := strings.CutSuffix(slug, "+")
	if !asked || !c.IsGet() && !c.IsHead() {
		return false
	}
	entry := s.whole(slug)
	if entry == nil || entry.Special != nil && entry.Special.State(c.Time()) == link.Missing {
		return false
	}
	v, l := newVisit(c, entry, s.domain, &r.config), entry.Special
	// The button leads to the short link, so that the visit is counted.
	onward := url.URL{Path: "/" + slug, RawQuery: v.query}
	p := page.Page{Kind: page.Peek, Links: []page.Link{{Label: "continue", URL: template.URL(onward.String())}}}
	switch {
	case l == nil:
		p.Address = addressOf(entry.URL)
	case v.ended() || r.usedUp(v):
		if p.Address = addressOf(l.ExpiredURL); l.ExpiredURL == "" {
			p = page.Page{Kind: page.Gone}
		}
	case l.Guarded():
		p.Kind = page.Private
	default:
		p.Address = addressOf(l.Route(r.visitor(v)).URL)
		if len(l.Rules)+len(l.Variants) > 0 || l.OpenApp != (link.OpenApp{}) {
			p.Note = "peek.varies"
		}
	}
	r.brands.show(c, entry.Workspace, p)
	return true
}

// addressOf finds the host of a destination. In https://bank.example@other.example that is the part after the @.
func addressOf(destination string) *page.Address {
	scheme, rest, ok := strings.Cut(destination, "://")
	if !ok {
		return &page.Address{Before: destination}
	}
	end := strings.IndexAny(rest+"/", `/\?#`)
	start := strings.LastIndex(rest[:end], "@") + 1
	return &page.Address{Before: scheme + "://" + rest[:start], Host: rest[start:end], After: rest[end:]}
}
