package alert

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/deadlink"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const (
	// An expiry is near from expiryNear before it. Its alert takes along the links that expire up to expiryAlong later,
	// so that links which end one after another make a message a day.
	expiryNear  = 3 * 24 * time.Hour
	expiryAlong = 24 * time.Hour
	// A limit is near once usedPercent of it is used. A smaller one than leastLimit is there to be used up.
	usedPercent = 90
	leastLimit  = 10
	// gatherLooks is how many looks an alert may wait for more links, and how many pass between two alerts of a kind.
	gatherLooks = 30
	// An alert covers up to linksCovered links. It lists linksListed for programs, and names linksNamed for people.
	linksCovered = 20_000
	linksListed  = 100
	linksNamed   = 5
)

// LinkQuery names the live links of a workspace that are broken, expire by a time, or are near a limit.
type LinkQuery struct {
	Workspace               int64
	Kind                    Kind
	Now, ExpiresBy          time.Time
	LeastLimit, UsedPercent int
	Limit                   int
}

// DueQuery names the links that call for an alert of a kind.
func DueQuery(workspace int64, kind Kind, now time.Time) LinkQuery {
	return LinkQuery{Workspace: workspace, Kind: kind, Now: now, ExpiresBy: now.Add(expiryNear), LeastLimit: leastLimit, UsedPercent: usedPercent, Limit: 1}
}

// Covered names the links that the alert then covers.
func (q LinkQuery) Covered() LinkQuery {
	q.ExpiresBy, q.Limit = q.ExpiresBy.Add(expiryAlong), linksCovered
	return q
}

// LinkKinds returns the kinds of alerts about links that are turned on.
func (a Settings) LinkKinds() (kinds []Kind) {
	for kind, on := range map[Kind]bool{Limit: a.Limits, Expiry: a.Expiry, Broken: a.CheckDestinations} {
		if on {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// gathering is an alert that waits while more links keep coming, as during an import.
type gathering struct{ links, looks int }

type topic struct {
	workspace int64
	kind      Kind
}

// LinksJob returns the work of telling of links.
func (s *Service) LinksJob() jobs.Job {
	waiting := map[topic]gathering{}
	return jobs.Job{Name: "link_alerts", Every: s.Every, Rest: 20, Run: func(ctx context.Context, now time.Time) error {
		wanted := func(a Settings) bool { return len(a.LinkKinds()) > 0 }
		return s.eachAudience(ctx, wanted, func(settings Settings, a audience) (err error) {
			for _, kind := range settings.LinkKinds() {
				err = errors.Join(err, s.tellLinks(ctx, a, kind, waiting, now))
			}
			return err
		})
	}}
}

func (s *Service) tellLinks(ctx context.Context, a audience, kind Kind, waiting map[topic]gathering, now time.Time) error {
	about := topic{a.workspace.ID, kind}
	last, err := s.Store.LastLinkAlert(ctx, about.workspace, kind)
	if err != nil || now.Sub(last) < gatherLooks*s.Every {
		return err
	}
	q := DueQuery(about.workspace, kind, now)
	links, err := s.Store.UntoldLinks(ctx, q)
	if err != nil || len(links) == 0 {
		delete(waiting, about)
		return err
	}
	if links, err = s.Store.UntoldLinks(ctx, q.Covered()); err != nil {
		return err
	}
	if g := waiting[about]; len(links) > g.links && g.looks < gatherLooks {
		waiting[about] = gathering{links: len(links), looks: g.looks + 1}
		return nil
	}
	delete(waiting, about)
	directory, err := s.Directory(ctx)
	if err != nil {
		return err
	}
	slices.SortStableFunc(links, func(a, b link.Link) int { return cmp.Compare(b.Clicks, a.Clicks) })
	var events []outbox.Event
	for _, to := range a.receivers {
		var seen []*link.Link
		for i := range links {
			if to.wants(&links[i]) {
				seen = append(seen, &links[i])
			}
		}
		if len(seen) > 0 {
			events = append(events, a.event(to, a.linksNotice(kind, seen, directory), now))
		}
	}
	return s.Store.TellLinks(ctx, kind, links, now, events)
}

type listedLink struct {
	ID         string    `json:"id"`
	ShortURL   string    `json:"short_url"`
	Title      string    `json:"title"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	MaxClicks  int64     `json:"max_clicks,omitzero"`
	UsedClicks int64     `json:"used_clicks,omitzero"`
	Cause      string    `json:"cause,omitzero"`
}

func (a audience) linksNotice(kind Kind, links []*link.Link, directory *link.Directory) notice {
	var listed []listedLink
	for _, l := range links[:min(len(links), linksListed)] {
		listed = append(listed, listedLink{
			ID: strconv.FormatInt(l.ID, 10), ShortURL: directory.ShortURL(l.Address()), Title: l.Title,
			ExpiresAt: l.ExpiresAt, MaxClicks: l.MaxClicks, UsedClicks: l.UsedClicks, Cause: l.Breakage.Cause,
		})
	}
	n := notice{kind: kind, data: map[string]any{"count": len(links), "links": listed}, page: "/links"}
	if kind == Broken {
		n.page += "?broken=true"
	}
	n.words = func(language string) (w wording) {
		say, headline := mail.Words(language), linkHeadlines[kind]
		if len(links) == 1 {
			headline.many = headline.one
		}
		w.headline = say(headline.many, headline.chinese, humanize.Comma(int64(len(links))))
		for _, l := range listed[:min(len(listed), linksNamed)] {
			w.rows = append(w.rows, mail.Row{Label: l.ShortURL, Value: map[Kind]string{
				Expiry: a.clock(l.ExpiresAt),
				Limit:  say("%s of %s clicks", "%s / %s 次点击", humanize.Comma(l.UsedClicks), humanize.Comma(l.MaxClicks)),
				Broken: deadlink.Describe(l.Cause).In(language),
			}[kind]})
		}
		if more := len(links) - linksNamed; more > 0 {
			w.detail = say("And %s more.", "另有 %s 条。", humanize.Comma(int64(more)))
		}
		return w
	}
	return n
}

var linkHeadlines = map[Kind]struct{ one, many, chinese string }{
	Expiry: {"%s link expires soon", "%s links expire soon", "%s 条链接即将过期"},
	Limit:  {"%s link is near or at its click limit", "%s links are near or at their click limits", "%s 条链接接近或已达点击上限"},
	Broken: {"%s link has a broken destination", "%s links have broken destinations", "%s 条链接的目标网址已失效"},
}
