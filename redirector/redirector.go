// Package redirector is the public listener. For each visit it resolves the link, decides where the visitor goes,
// records the click and only then answers.
package redirector

import (
	"context"
	"log/slog"
	"net/netip"
	"runtime/debug"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/valyala/fasthttp"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/hoptrail/hoptrail/internal/beacon"
	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/enrich/inspect"
	"github.com/hoptrail/hoptrail/internal/enrich/useragent"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/click"
	"github.com/hoptrail/hoptrail/redirector/internal/page"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// An unknown slug costs some twenty times what a cached link does. Past this rate each is answered late, which slows the
// client that floods and no visitor of a real link.
const (
	unknownPerSecond = 100
	unknownBurst     = 1000
	floodDelay       = 200 * time.Millisecond
)

// Store is the link store.
type Store interface {
	resolve.Store
	BrandStore
	UseClick(ctx context.Context, id int64) (bool, error)
	Admit(ctx context.Context, u link.Unlock) (link.Admission, error)
	KeepClickID(ctx context.Context, u link.Unlock, clickID string) error
}

// Config is what a Redirector needs.
type Config struct {
	Store Store
	// Shared is a cache between redirectors, or nil.
	Shared resolve.Shared
	// Record sets a click's time and makes the click outlive the process. It keeps no reference to the event's text.
	Record func(*click.Event)
	// Place is asked only for links with rules or a click limit.
	Place      func(netip.Addr) geo.Place
	Signer     conversion.Signer
	Events     *beacon.Events
	Base       link.Origin
	Proxies    clientip.Proxies
	ProxyWatch *clientip.Watch
	CacheBytes uint64
	Log        *slog.Logger
	Metrics    prometheus.Registerer
}

// Redirector answers the visitors of short links.
type Redirector struct {
	config    Config
	links     *resolve.Resolver
	agents    *useragent.Parser
	inspector *inspect.Inspector
	guard     *guard
	brands    *brands
	unknown   *rate.Limiter
	metrics   *metrics
	script    string
	// counts holds the waits for links whose earlier clicks are being counted.
	counts singleflight.Group
}

// New returns a redirector once the link store answers.
func New(ctx context.Context, config Config) (*Redirector, error) {
	links, err := resolve.New(ctx, resolve.Config{
		Store: config.Store, Shared: config.Shared, Base: config.Base, CacheBytes: config.CacheBytes, Log: config.Log,
	})
	if err != nil {
		return nil, err
	}
	brands := newBrands(config.Store)
	return &Redirector{
		config: config, links: links, agents: useragent.NewParser(), inspector: inspect.New(), guard: newGuard(brands), brands: brands,
		unknown: rate.NewLimiter(unknownPerSecond, unknownBurst), metrics: newMetrics(config.Metrics), script: beacon.Script(),
	}, nil
}

func (r *Redirector) handle(c *fasthttp.RequestCtx) {
	defer func() {
		if cause := recover(); cause != nil {
			r.config.Log.Error("a visit caused a panic", "cause", cause, "stack", string(debug.Stack()))
			c.Response.Reset()
			page.Write(c, page.Broken, "")
		}
		r.metrics.answered(c.Response.StatusCode())
	}()

	switch slug := slugOf(c); {
	case link.IsFilePath(slug) && r.serveFile(c, slug):
	case strings.HasPrefix(slug, "."):
		r.serveOwn(c, slug)
	case slug == "robots.txt":
		// Chat programs obey it, and would show no preview of a link that they may not follow.
		plainText(c, fasthttp.StatusOK, "User-agent: *\nAllow: /\n")
	case slug == "favicon.ico":
		plainText(c, fasthttp.StatusNotFound, "")
	case borrow(c.UserAgent()) == link.CheckerAgent:
		plainText(c, fasthttp.StatusForbidden, "Short links are not checked.\n")
	case prefetch(&c.Request.Header):
		// A browser shows a prefetched page without asking again, so the visit could be neither counted nor left out.
		plainText(c, fasthttp.StatusServiceUnavailable, "Short links are not prefetched.\n")
	default:
		r.serveLink(c, slug)
	}
}

// serveOwn answers the paths that start with a dot, as no slug does.
func (r *Redirector) serveOwn(c *fasthttp.RequestCtx, path string) {
	switch path {
	case ".health":
		plainText(c, fasthttp.StatusOK, "ok\n")
	case ".hop.js":
		r.serveScript(c)
	case ".open":
		r.serveOpen(c)
	case ".event":
		r.serveEvent(c)
	case ".seen":
		r.serveSeen(c)
	case ".tls":
		host, err := link.CleanHost(string(c.QueryArgs().Peek("domain")))
		if _, known := r.links.Domains().Lookup(host); known && err == nil {
			plainText(c, fasthttp.StatusOK, "registered\n")
		} else {
			plainText(c, fasthttp.StatusNotFound, "not registered\n")
		}
	default:
		if !r.serveImage(c, path) {
			page.Write(c, page.NotFound, "")
		}
	}
}

func (r *Redirector) serveLink(c *fasthttp.RequestCtx, slug string) {
	domain, _ := r.links.Domains().Lookup(borrow(c.Host()))
	if slug == "" {
		r.elsewhere(c, domain, domain.RootURL)
		return
	}
	address := link.Address{Domain: domain.ID, Slug: slug}
	entry, cached := r.links.Cached(address)
	var path string
	if cached {
		r.metrics.hits.Inc()
	} else {
		r.metrics.misses.Inc()
		s := search{links: r.links, domain: domain.ID}
		if entry = s.whole(slug); entry == nil {
			// This comes first, or a link that forwards paths would take the + of a link below it for a visit.
			if r.servePeek(c, &s, slug) {
				return
			}
			entry, path = s.within(c, string(c.URI().PathOriginal()))
		}
		if entry == nil && s.err != nil {
			r.unavailable(c, s.err)
			return
		}
	}
	if entry == nil {
		r.slowFlood()
		r.elsewhere(c, domain, domain.NotFoundURL)
		return
	}

	v := newVisit(c, entry, domain.ID, &r.config)
	v.path = path
	switch {
	case entry.Special != nil && entry.Special.TakenDown && domain.NotFoundURL == "":
		page.Write(c, page.TakenDown, "")
	case entry.Special != nil && entry.Special.State(c.Time()) == link.Missing:
		r.elsewhere(c, domain, domain.NotFoundURL)
	case !v.methodAllowed():
		c.Response.Header.Set(fasthttp.HeaderAllow, "GET, HEAD")
		r.brands.show(c, entry.Workspace, page.Page{Kind: page.WrongMethod})
	case entry.Special == nil:
		r.send(v, link.Target{URL: entry.URL}, v.status)
	default:
		r.serveSpecial(v)
	}
}

// slowFlood delays the answer to an unknown slug while there are too many.
func (r *Redirector) slowFlood() {
	if !r.unknown.Allow() {
		time.Sleep(floodDelay)
	}
}

// send records the click, and then sends the visitor on.
func (r *Redirector) send(v *visit, target link.Target, status int) {
	if target.Rule == link.BrokenRule && (status == fasthttp.StatusMovedPermanently || status == fasthttp.StatusPermanentRedirect) {
		// A browser would remember the fallback for good.
		status = fasthttp.StatusFound
	}
	location := r.record(v, target)
	if v.entry.Special == nil || !r.openApp(v, target, location) {
		redirect(v.request, location, status)
	}
}

// record counts the visit unless it is a repeat, and returns the target's URL with all that the link passes on.
func (r *Redirector) record(v *visit, target link.Target) string {
	e := &v.event
	e.Destination, e.Rule, e.Variant = target.URL, target.Rule, target.Variant
	if !v.repeat {
		r.config.Record(e)
		if v.wantsClickID() {
			v.clickID = r.config.Signer.Sign(e)
		}
	}
	return v.locate(target.URL)
}

func (r *Redirector) unavailable(c *fasthttp.RequestCtx, cause error) {
	r.metrics.complaints.Do(func() {
		r.config.Log.Warn("a visitor got 503 because the link store failed or could not decide", "error", cause)
	})
	c.Response.Header.Set(fasthttp.HeaderRetryAfter, "5")
	page.Write(c, page.Unavailable, "")
}

// elsewhere answers a visit that belongs to no link, and so is no click.
func (r *Redirector) elsewhere(c *fasthttp.RequestCtx, domain link.Domain, location string) {
	if location == "" {
		r.brands.show(c, domain.Workspace, page.Page{Kind: page.NotFound})
		return
	}
	redirect(c, location, fasthttp.StatusFound)
}

// redirect sets Location itself, since fasthttp's Redirect rewrites the URL.
func redirect(c *fasthttp.RequestCtx, location string, status int) {
	caching := "no-store"
	if status == fasthttp.StatusMovedPermanently || status == fasthttp.StatusPermanentRedirect {
		// Without a lifetime, a browser would never learn of an edit.
		caching = "private, max-age=86400"
	}
	c.SetStatusCode(status)
	c.Response.Header.SetCanonical([]byte(fasthttp.HeaderLocation), []byte(location))
	c.Response.Header.SetCanonical([]byte(fasthttp.HeaderCacheControl), []byte(caching))
}

func plainText(c *fasthttp.RequestCtx, status int, body string) {
	c.SetStatusCode(status)
	c.SetContentType("text/plain; charset=utf-8")
	c.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store")
	c.SetBodyString(body)
}
