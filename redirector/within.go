package redirector

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// strayQuery is where a query starts that a mailer has joined to an address with & in place of ?.
var strayQuery = regexp.MustCompile(`&(?:amp;)?([\w.-]+=)`)

// findWithin looks for a link at the start of a raw path that is itself no link's slug. It moves a stray query into the
// request's own, and returns the path to forward. The entry is nil if there is no such link.
func (r *Redirector) findWithin(c *fasthttp.RequestCtx, domain int64, raw string) (entry *resolve.Entry, path string, err error) {
	raw = strings.TrimPrefix(raw, "/")
	if at := strayQuery.FindStringSubmatchIndex(raw); at != nil {
		query := strings.ReplaceAll(raw[at[2]:], "&amp;", "&") + "&" + string(c.URI().QueryString())
		c.URI().SetQueryString(strings.TrimSuffix(query, "&"))
		raw = raw[:at[0]]
		if entry, err = r.find(domain, raw); entry != nil || err != nil {
			return entry, "", err
		}
	}
	parts := strings.SplitN(raw, "/", link.MaxPathSlugParts+1)
	for n := len(parts) - 1; n > 0; n-- {
		path, safe := link.CleanPath(strings.Join(parts[n:], "/"))
		// A look-up forgives marks at a slug's end, and would take guide/.. for guide.
		if !safe || slices.ContainsFunc(parts[:n], func(part string) bool { return strings.Trim(decoded(part), ". ") == "" }) {
			continue
		}
		if entry, err = r.find(domain, strings.Join(parts[:n], "/")); err != nil || entry != nil && entry.ForwardPath {
			return entry, path, err
		}
	}
	return nil, "", nil
}

// find returns the link that a raw path stands for as a whole, or nil.
func (r *Redirector) find(domain int64, raw string) (*resolve.Entry, error) {
	address := link.Address{Domain: domain, Slug: decoded(raw)}
	if entry, cached := r.links.Cached(address); cached {
		return entry, nil
	}
	return r.links.Find(address)
}

// decoded removes a path's percent-encoding, unless that is broken.
func decoded(raw string) string {
	if text, err := url.PathUnescape(raw); err == nil {
		return text
	}
	return raw
}
