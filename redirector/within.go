package redirector

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/redirector/internal/resolve"
)

// misjoinedQuery is where a query starts that a mailer has joined to an address with & in place of ?.
var misjoinedQuery = regexp.MustCompile(`&(?:amp;)?([\w.-]+=)`)

// search is the look-ups of one visit, on one domain. Once the store has failed it, only cached links are found, so
// that they go on answering and the visitor waits for the store once.
type search struct {
	links  *resolve.Resolver
	domain int64
	// err is the store's failure. With it, finding no link does not mean that there is none.
	err error
}

// whole returns the link that a decoded path stands for as a whole, or nil.
func (s *search) whole(slug string) *resolve.Entry {
	address := link.Address{Domain: s.domain, Slug: slug}
	entry, cached := s.links.Cached(address)
	if !cached && s.err == nil {
		entry, s.err = s.links.Find(address)
	}
	return entry
}

// within looks for a link at the start of a raw path that is itself no link's slug. It moves a misjoined query into the
// request's own, and returns the path to forward. The entry is nil if there is no such link.
func (s *search) within(c *fasthttp.RequestCtx, raw string) (entry *resolve.Entry, path string) {
	raw = strings.TrimPrefix(raw, "/")
	if at := misjoinedQuery.FindStringSubmatchIndex(raw); at != nil {
		query := strings.ReplaceAll(raw[at[2]:], "&amp;", "&") + "&" + string(c.URI().QueryString())
		c.URI().SetQueryString(strings.TrimSuffix(query, "&"))
		raw = raw[:at[0]]
		c.URI().SetPath("/" + raw) // A card names the request's address, which would otherwise have the query twice.
		if entry = s.whole(decoded(raw)); entry != nil {
			return entry, ""
		}
	}
	parts := strings.SplitN(raw, "/", link.MaxPathSlugParts+1)
	start := func(n int) *resolve.Entry { return s.whole(decoded(strings.Join(parts[:n], "/"))) }
	for n := len(parts) - 1; n > 0; n-- {
		path, safe := link.CleanPath(strings.Join(parts[n:], "/"))
		if !safe {
			continue
		}
		if entry = start(n); entry == nil || !entry.ForwardPath {
			continue
		}
		// A look-up forgives marks at a slug's end, so it takes repo/- for repo. Such a part belongs to the path.
		if resolve.OnlyMarks(decoded(parts[n-1])) {
			if shorter := start(n - 1); shorter != nil && shorter.ID == entry.ID {
				continue
			}
		}
		return entry, path
	}
	return nil, ""
}

// decoded removes a path's percent-encoding, unless that is broken.
func decoded(raw string) string {
	if text, err := url.PathUnescape(raw); err == nil {
		return text
	}
	return raw
}
