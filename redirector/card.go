package redirector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

var (
	// imageProxies count as previews in the statistics, but fetch what a link leads to and have no use for a card.
	imageProxies = []string{"googleimageproxy", "yahoomailproxy", "slack-imgproxy"}
	// smallCrawlers make previews too, but are counted among the other bots.
	smallCrawlers = []string{"viber", "vkshare", "synapse", "mattermost", "rocket.chat", "zulip", "misskey", "pleroma", "akkoma"}
)

// wantsCard reports whether the link has a preview and the visitor is a crawler that makes previews. An app's own
// browser is no bot, and so never gets a card.
func (r *Redirector) wantsCard(v *visit) bool {
	if v.entry.Special.Preview == (link.Card{}) || !v.request.IsGet() && !v.request.IsHead() {
		return false
	}
	agent := r.agents.Parse(v.event.UserAgent)
	if agent.Bot == "" {
		return false
	}
	lower := strings.ToLower(v.event.UserAgent)
	named := func(name string) bool { return strings.Contains(lower, name) }
	return agent.BotReason == useragent.ReasonPreview && !slices.ContainsFunc(imageProxies, named) || slices.ContainsFunc(smallCrawlers, named)
}

// serveCard records a crawler's visit, which its agent makes a bot's, and answers with the link's preview.
func (r *Redirector) serveCard(v *visit) {
	if r.usedUp(v) {
		r.serveExpired(v)
		return
	}
	l, e, domains := v.entry.Special, &v.event, r.links.Domains()
	origin := strings.TrimSuffix(domains.ShortURL(link.Address{Domain: e.Domain}), "/")
	card := page.Card{Description: l.Preview.Description, Image: l.Preview.Image, URL: origin + string(v.request.URI().PathOriginal())}
	if v.query != "" {
		// Some networks send their readers to this address, so it keeps the campaign's values.
		card.URL += "?" + v.query
	}
	if link.UploadedImage(card.Image) != "" {
		card.Image = origin + card.Image
	}
	if brand := r.brands.of(l.Workspace); brand != nil {
		card.Site = brand.Name
	}
	// X shows no card without a title.
	card.Title = cmp.Or(l.Preview.Title, card.Site, domains.Host(e.Domain))
	if l.Guarded() {
		r.config.Record(e)
	} else {
		card.Destination = r.record(v, l.Route(r.visitor(v)))
	}
	card.Write(v.request)
}
