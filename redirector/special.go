package redirector

import (
	"context"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// serveSpecial answers for a link that has started and has an expiry, a password, a limit, rules, variants, an app or a preview.
func (r *Redirector) serveSpecial(v *visit) {
	l := v.entry.Special
	if l.PasswordHash != "" || (l.MaxClicks > 0 || l.OpenApp != link.OpenApp{}) && v.pressed() {
		// This comes first, since the first tap of a double tap may have used the link's last click.
		if form := formOf(v); form != "" {
			r.serveForm(v, form)
			return
		}
	}
	if v.ended() {
		r.serveExpired(v)
		return
	}
	if r.wantsCard(v) {
		r.serveCard(v)
		return
	}
	if r.sendToBrowser(v) {
		return
	}
	if l.PasswordHash != "" {
		if !v.request.IsPost() {
			r.holdBack(v, page.Locked)
			return
		}
		if !r.guard.unlock(v) {
			return
		}
	}
	if l.MaxClicks > 0 && !r.useClick(v) {
		return
	}
	r.send(v, l.Route(r.visitor(v)), v.status)
}

func (r *Redirector) serveExpired(v *visit) {
	fallback := v.entry.Special.ExpiredURL
	if fallback == "" {
		r.brands.show(v.request, v.entry.Workspace, page.Page{Kind: page.Gone})
		return
	}
	v.path = "" // The fallback is one page, with nothing below it.
	// This is always 302. After a 307, a browser would post a password that was typed too late to the fallback's site.
	r.send(v, link.Target{URL: fallback, Rule: link.FallbackRule}, fasthttp.StatusFound)
}

// holdBack shows a page in place of the destination. It asks the store first, so that nobody is invited to open a link
// whose last click has been used.
func (r *Redirector) holdBack(v *visit, kind page.Kind) {
	if r.usedUp(v) {
		r.serveExpired(v)
		return
	}
	r.brands.show(v.request, v.entry.Workspace, page.Page{Kind: kind, Referrer: v.event.Referrer})
}

// usedUp asks the store whether the link has a limit with no click left.
func (r *Redirector) usedUp(v *visit) bool {
	l := v.entry.Special
	if l.MaxClicks == 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), resolve.Patience)
	defer cancel()
	stored, err := r.links.Reread(ctx, l.Address())
	if err != nil || !stored.UsedUp() {
		return false
	}
	l.Exhausted.Store(true)
	return true
}

// visitor finds out no more than the link's rules and variants need.
func (r *Redirector) visitor(v *visit) link.Visitor {
	l, e := v.entry.Special, &v.event
	visitor := link.Visitor{Query: v.query, Time: v.request.Time()}
	if len(l.Variants) > 0 {
		visitor.Identity = e.IP.String() + " " + e.UserAgent
	}
	if len(l.Rules) > 0 {
		place, info := r.config.Place(e.IP), r.agents.Parse(e.UserAgent)
		visitor.Country, visitor.Region, visitor.Device, visitor.OS = place.Country, place.Region, info.Device, info.OS
		visitor.Language, visitor.App = firstLanguage(e.Language), inApp(info)
	}
	return visitor
}

// firstLanguage returns the first entry of an Accept-Language header, where browsers put the most wanted.
func firstLanguage(header string) string {
	first, _, _ := strings.Cut(header, ",")
	first, _, _ = strings.Cut(first, ";")
	return strings.TrimSpace(first)
}
