package compat

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// yourlsVersion is the release whose answers these are.
	yourlsVersion = "1.10.0"
	// maxListed is how deep the stats action reaches into a list.
	maxListed = 10_000
	// noSimpleForm is the answer of statistics in the simple format.
	noSimpleForm = "Ask for statistics with format=json or format=xml."
)

func (h routes) yourls(c *gin.Context) {
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, maxBody)
	reply, err := h.yourlsAction(c)
	if err != nil {
		reply = yourlsRefusal(h.refuse(c, err), c.Request.FormValue("action"))
	}
	reply.write(c)
}

func (h routes) yourlsAction(c *gin.Context) (yourlsReply, error) {
	if err := parsePHPForm(c.Request); err != nil {
		return yourlsReply{}, err
	}
	form := c.Request.FormValue
	key := cmp.Or(form("signature"), bearer(c.Request))
	if key == "" {
		return yourlsReply{}, fault.New(fault.Unauthenticated, "unauthenticated", "Send an API key as signature. A username and password are not accepted.")
	}
	call, err := h.admit(c, key)
	if fault.KindOf(err) == fault.Unauthenticated && form("timestamp") != "" {
		err = fault.New(fault.Unauthenticated, "unauthenticated", "A time-limited signature cannot be checked, because API keys are stored as hashes. Send the key itself as signature, with no timestamp.")
	}
	if err != nil {
		return yourlsReply{}, err
	}
	switch form("action") {
	case "shorturl":
		return call.shortURL()
	case "expand", "url-stats":
		return call.describeLink()
	case "stats":
		return call.listLinks()
	case "db-stats":
		totals, err := call.yourlsTotals()
		return succeeded(noSimpleForm, pair{"db-stats", totals}), err
	case "version":
		return yourlsReply{http.StatusOK, yourlsVersion, object{{"version", yourlsVersion}}}, nil
	default:
		return yourlsReply{}, fault.BadField("action", `Unknown or missing "action" parameter`)
	}
}

func succeeded(simple string, fields ...pair) yourlsReply {
	return yourlsReply{http.StatusOK, simple, append(fields, pair{"message", "success"}, pair{"statusCode", "200"})}
}

func yourlsRefusal(p *rest.Problem, action string) yourlsReply {
	status := strconv.Itoa(p.Status)
	fields := object{{"message", p.Detail}, {"errorCode", status}}
	if action == "shorturl" && p.Status == http.StatusBadRequest {
		code := "error:nourl"
		switch {
		case p.Code == "own_link":
			code = "error:noloop"
		case p.Field == "slug":
			code = "error:keyword"
		}
		fields = append(fields, pair{"status", "fail"}, pair{"code", code}, pair{"statusCode", status})
	}
	if action == "url-stats" && p.Status == http.StatusNotFound {
		fields = append(fields, pair{"statusCode", status})
	}
	// The simple format stays empty, since a script takes whatever it gets for the URL that it asked for.
	return yourlsReply{p.Status, "", fields}
}

func (c *call) shortURL() (yourlsReply, error) {
	form := c.request.FormValue
	result, err := c.links.Create(c.ctx, c.actor, link.Request{Fields: link.Fields{
		URL: given(form("url")), Slug: given(form("keyword")), Title: given(form("title")),
	}})
	if err != nil {
		return yourlsReply{}, err
	}
	l := &result.Link
	short := c.directory.ShortURL(l.Address())
	details := object{{"keyword", l.Slug}, {"url", l.URL}, {"title", l.Title}, {"date", yourlsTime(l)}, {"ip", ""}}
	status, outcome := http.StatusOK, object{{"status", "success"}, {"code", ""}, {"message", l.URL + " added to database"}}
	if !result.Created {
		details = append(details, pair{"clicks", strconv.FormatInt(l.Clicks, 10)})
		status, outcome = http.StatusBadRequest, object{
			{"status", "fail"}, {"code", "error:url"}, {"message", l.URL + " already exists in database"}, {"errorCode", "400"},
		}
	}
	return yourlsReply{status, short, append(outcome,
		pair{"statusCode", strconv.Itoa(status)}, pair{"url", details}, pair{"title", l.Title}, pair{"shorturl", short})}, nil
}

func yourlsTime(l *link.Link) string { return l.CreatedAt.UTC().Format(time.DateTime) }

func (c *call) describeLink() (yourlsReply, error) {
	named := c.request.FormValue("shorturl")
	address, ours := c.directory.Locate(named)
	if !ours || address.Slug == "" {
		address = link.Address{Domain: link.DefaultDomain, Slug: named}
	}
	l, err := c.links.Find(c.ctx, c.actor, address)
	if err != nil {
		return yourlsReply{}, err
	}
	if c.request.FormValue("action") == "url-stats" {
		return succeeded(noSimpleForm, pair{"link", c.yourlsLink(&l)}), nil
	}
	return succeeded(l.URL, pair{"keyword", l.Slug}, pair{"shorturl", c.directory.ShortURL(address)}, pair{"longurl", l.URL}, pair{"title", l.Title}), nil
}

// yourlsLink has an empty ip, since the address of a link's maker is not kept.
func (c *call) yourlsLink(l *link.Link) object {
	return object{
		{"shorturl", c.directory.ShortURL(l.Address())}, {"url", l.URL}, {"title", l.Title}, {"timestamp", yourlsTime(l)}, {"ip", ""},
		{"clicks", strconv.FormatInt(l.Clicks, 10)},
	}
}

func (c *call) yourlsTotals() (object, error) {
	links, clicks, err := c.links.Totals(c.ctx, c.actor)
	return object{{"total_links", strconv.FormatInt(links, 10)}, {"total_clicks", strconv.FormatInt(clicks, 10)}}, err
}

func (c *call) listLinks() (yourlsReply, error) {
	// As in YOURLS, what is no number counts as 0, and a limit of 0 lists nothing.
	limit, _ := strconv.Atoi(c.request.FormValue("limit"))
	start, _ := strconv.Atoi(c.request.FormValue("start"))
	if start = max(start, 0); limit > maxListed-start {
		return yourlsReply{}, fault.BadField("limit", "start and limit together may be %d at most.", maxListed)
	}
	totals, err := c.yourlsTotals()
	if err != nil || limit <= 0 {
		return succeeded(noSimpleForm, pair{"stats", totals}), err
	}
	listing, random := link.Listing{Order: link.MostClicked, Limit: start + limit}, false
	switch c.request.FormValue("filter") {
	case "bottom":
		listing.Order = link.LeastClicked
	case "last":
		listing.Order = link.Newest
	case "rand", "random":
		listing.Order, listing.Limit, random = link.Newest, max(listing.Limit, 1000), true
	}
	links, _, err := c.links.List(c.ctx, c.actor, listing)
	if random {
		rand.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	}
	var listed object
	for i := start; i < min(len(links), start+limit); i++ {
		listed = append(listed, pair{fmt.Sprint("link_", len(listed)+1), c.yourlsLink(&links[i])})
	}
	fields := object{{"stats", totals}}
	if len(listed) > 0 {
		fields = append(fields, pair{"links", listed})
	}
	return succeeded(noSimpleForm, fields...), err
}
