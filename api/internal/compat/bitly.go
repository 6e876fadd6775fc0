package compat

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

const (
	// bitlyHost is what clients send when they mean no domain in particular.
	bitlyHost = "bit.ly"
	bitlyTime = "2006-01-02T15:04:05-0700"
)

// bitlyFields are Bitly's names for ours.
var bitlyFields = map[string]string{"url": "long_url", "slug": "keyword"}

var bitlyCodes = map[int]string{
	http.StatusBadRequest:            "BAD_REQUEST",
	http.StatusForbidden:             "FORBIDDEN",
	http.StatusNotFound:              "NOT_FOUND",
	http.StatusRequestTimeout:        "BAD_REQUEST",
	http.StatusRequestEntityTooLarge: "BAD_REQUEST",
	http.StatusTooManyRequests:       "RATE_LIMIT_EXCEEDED",
	http.StatusInternalServerError:   "INTERNAL_ERROR",
	http.StatusServiceUnavailable:    "TEMPORARILY_UNAVAILABLE",
}

func (h routes) bitly(answer func(*call) (int, gin.H, error)) gin.HandlerFunc {
	return func(c *gin.Context) {
		c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, maxBody)
		var status int
		var body gin.H
		call, err := h.admit(c, bearer(c.Request))
		if err == nil {
			status, body, err = answer(call)
		}
		if err != nil {
			problem := h.refuse(c, err)
			status, body = problem.Status, bitlyRefusal(problem)
		}
		c.JSON(status, body)
	}
}

func bitlyRefusal(p *rest.Problem) gin.H {
	body := gin.H{"message": bitlyCodes[p.Status], "description": p.Detail, "resource": "bitlinks"}
	if field := p.Field; field != "" {
		if theirs, ok := bitlyFields[field]; ok {
			field = theirs
		}
		body["message"], body["errors"] = "INVALID_ARG_"+strings.ToUpper(field), []gin.H{{"field": field, "error_code": "invalid"}}
	}
	if p.Code == "own_link" {
		body["message"] = "ALREADY_A_BITLY_LINK"
	}
	return body
}

func (c *call) decode(body any) error {
	err := json.NewDecoder(c.request.Body).Decode(body)
	if err := checkBody(err); err != nil {
		return err
	}
	if err != nil {
		return fault.New(fault.Invalid, "invalid_request", "The body is not the JSON that this route takes: %v.", err)
	}
	return nil
}

func (c *call) createBitlink() (int, gin.H, error) {
	var in struct {
		LongURL string `json:"long_url"`
		Domain  string
		Title   string
		Keyword string
		Tags    []string
	}
	if err := c.decode(&in); err != nil {
		return 0, nil, err
	}
	fields := link.Fields{URL: given(in.LongURL), Title: given(in.Title), Slug: given(in.Keyword)}
	if !strings.EqualFold(in.Domain, bitlyHost) {
		fields.Domain = given(in.Domain)
	}
	if len(in.Tags) > 0 {
		fields.Tags = &in.Tags
	}
	result, err := c.links.Create(c.ctx, c.actor, link.Request{Fields: fields})
	if err != nil {
		return 0, nil, err
	}
	if result.Created {
		return http.StatusCreated, c.bitlink(&result.Link), nil
	}
	return http.StatusOK, c.bitlink(&result.Link), nil
}

func (c *call) bitlink(l *link.Link) gin.H {
	short := c.directory.ShortURL(l.Address())
	_, id, _ := strings.Cut(short, "://")
	return gin.H{
		"id": id, "link": short, "long_url": l.URL, "title": l.Title, "created_at": l.CreatedAt.UTC().Format(bitlyTime), "archived": l.Archived,
		"tags": append([]string{}, l.Tags...), "custom_bitlinks": []string{}, "deeplinks": []string{}, "references": gin.H{},
	}
}

// findBitlink takes a domain and a slug, with or without a scheme.
func (c *call) findBitlink(id string) (link.Link, error) {
	if _, rest, ok := strings.Cut(id, "://"); ok {
		id = rest
	}
	address, ours := c.directory.Locate(id)
	if host, _, _ := strings.Cut(id, "/"); !strings.EqualFold(host, bitlyHost) {
		if !ours {
			return link.Link{}, fault.Missing("link")
		}
		return c.links.Find(c.ctx, c.actor, address)
	}
	// Some clients put bit.ly in place of any domain, so the workspace's others are tried after the default one.
	for _, domain := range c.directory.Domains(c.actor.Workspace) {
		if l, err := c.links.Find(c.ctx, c.actor, link.Address{Domain: domain.ID, Slug: address.Slug}); fault.KindOf(err) != fault.NotFound {
			return l, err
		}
	}
	return link.Link{}, fault.Missing("link")
}

func (c *call) expandBitlink() (int, gin.H, error) {
	var in struct {
		ID string `json:"bitlink_id"`
	}
	if err := c.decode(&in); err != nil {
		return 0, nil, err
	}
	if in.ID == "" {
		return 0, nil, fault.BadField("bitlink_id", "bitlink_id is missing.")
	}
	l, err := c.findBitlink(in.ID)
	if err != nil {
		return 0, nil, err
	}
	return http.StatusOK, c.bitlink(&l), nil
}

// readBitlink routes by hand, because a slug may have slashes in it.
func (c *call) readBitlink() (int, gin.H, error) {
	id := strings.TrimPrefix(c.request.URL.Path, "/v4/bitlinks/")
	for suffix, metric := range map[string]func(*link.Link, window) (gin.H, error){
		"/clicks": c.clicks, "/clicks/summary": c.clickSummary, "/countries": c.countries, "/referrers": c.referrers,
	} {
		if named, ok := strings.CutSuffix(id, suffix); ok && strings.Contains(named, "/") {
			body, err := c.measure(named, metric)
			return http.StatusOK, body, err
		}
	}
	l, err := c.findBitlink(id)
	if err != nil {
		return 0, nil, err
	}
	return http.StatusOK, c.bitlink(&l), nil
}
