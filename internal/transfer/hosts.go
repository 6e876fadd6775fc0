package transfer

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// maxHosts is how many short domains one file may name. More means that the wrong column is read as the domain.
const maxHosts = 1000

// shortLink is a short link as a file names it.
type shortLink struct{ host, slug, query string }

// parseShortLink reads a short URL, with or without its scheme, or a bare slug.
func parseShortLink(text string) shortLink {
	var s shortLink
	text, _, _ = strings.Cut(text, "#")
	text, s.query, _ = strings.Cut(text, "?")
	_, rest, hasScheme := strings.Cut(text, "://")
	if hasScheme {
		text = rest
	}
	if first, path, hasPath := strings.Cut(text, "/"); hasScheme || hasPath && strings.ContainsAny(first, ".:") {
		s.host, text = first, path
	}
	s.slug = plainSlug(text)
	return s
}

func plainSlug(path string) string {
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	return strings.Trim(path, "/")
}

// shortLink combines a row's columns. One of its own wins over the same part of the short URL.
func (r record) shortLink() shortLink {
	s := parseShortLink(r.known("short_url"))
	if slug := r.text("slug"); strings.Contains(slug, "://") {
		s = parseShortLink(slug)
	} else if slug != "" {
		s.slug = plainSlug(slug)
	}
	// Shlink has this word for its default domain.
	if domain := r.value("domain"); domain != "" && domain != "DEFAULT" {
		s.host = domain
	}
	return s
}

// host is a domain that a file names, and where its links are here.
type host struct {
	// name is empty for rows that name no domain.
	name       string
	registered bool
	domain     link.Domain
	// strays is true if earlier imports put links of this host on another domain.
	strays bool
	count  int
}

// hosts finds the domains of one import.
type hosts struct {
	store     Store
	workspace int64
	directory *link.Directory
	fallback  link.Domain
	byText    map[string]*host
	byName    map[string]*host
}

func (s *Service) newHosts(ctx context.Context, workspace int64, fallback string) (*hosts, error) {
	directory, err := s.links.Directory(ctx)
	if err != nil {
		return nil, err
	}
	domain, err := directory.Usable(workspace, fallback)
	return &hosts{
		store: s.store, workspace: workspace, directory: directory, fallback: domain,
		byText: map[string]*host{"": {domain: domain, registered: true}}, byName: map[string]*host{},
	}, err
}

func (h *hosts) find(ctx context.Context, text string) (*host, error) {
	if found, ok := h.byText[text]; ok {
		return found, nil
	}
	name, err := link.CleanHost(text)
	if err != nil {
		return nil, fault.BadField("domain", "%.100q is not a domain such as go.example.com.", text)
	}
	if len(h.byText) > maxHosts {
		return nil, fault.BadField("domain", "The file names more than the limit of %d short domains. Check which column is read as the domain.", maxHosts)
	}
	if h.byName[name] == nil {
		found := &host{name: name, domain: h.fallback}
		if domain, err := h.directory.Usable(h.workspace, name); err == nil {
			found.domain, found.registered = domain, true
		}
		strays, err := h.store.LinksFormerlyOn(ctx, h.workspace, name)
		if err != nil {
			return nil, err
		}
		found.strays, h.byName[name] = len(strays) > 0, found
	}
	h.byText[text] = h.byName[name]
	return h.byText[text], nil
}

// place is a slug on a host of the file.
type place struct {
	host *host
	slug string
}

// strays returns the links that earlier imports put on another domain than their own, wherever they are now.
func (h *hosts) strays(ctx context.Context, places []place) (map[place]link.Link, error) {
	domains := h.directory.Domains(h.workspace)
	var addresses []link.Address
	for _, p := range places {
		for _, domain := range domains {
			if p.host.strays && p.slug != "" {
				addresses = append(addresses, link.Address{Domain: domain.ID, Slug: p.slug})
			}
		}
	}
	links, err := h.store.LinksAt(ctx, addresses)
	found := map[place]link.Link{}
	for _, l := range links {
		if from := h.byName[l.FormerDomain]; from != nil && l.Workspace == h.workspace {
			found[place{from, l.Slug}] = l
		}
	}
	return found, err
}

func (h *hosts) unregistered() []Unregistered {
	list := []Unregistered{}
	for _, found := range h.byName {
		if !found.registered && found.count > 0 {
			list = append(list, Unregistered{Host: found.name, Count: found.count, Used: h.directory.Host(found.domain.ID)})
		}
	}
	slices.SortFunc(list, func(a, b Unregistered) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Host, b.Host)) })
	return list
}
