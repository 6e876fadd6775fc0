package link

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Replacement rewrites a part of destinations: a link's own, its fallbacks, and those of its rules, variants and apps.
type Replacement struct {
	// Host says that From and To are hosts. Otherwise they are the starts of URLs.
	Host     bool
	From, To string
}

// Rewrite is what a Replacement does to one link.
type Rewrite struct {
	// Link is as it was before.
	Link  Link
	Edits []Edit
	// Err says why the link cannot take the change. Only a preview has one.
	Err error
}

// PreviewReplace returns what Replace would do to each link that it touches, and changes nothing.
func (s *Service) PreviewReplace(ctx context.Context, actor account.Actor, ids []int64, r Replacement) ([]Rewrite, error) {
	if err := mayChangeMany(actor, ids); err != nil {
		return nil, err
	}
	rewrite, err := r.rewriter()
	if err != nil {
		return nil, err
	}
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return nil, err
	}
	links, err := s.store.LinksByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	var rewrites []Rewrite
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		l, ok := links[id]
		if !ok || !l.VisibleTo(actor) {
			return nil, fault.Missing("link")
		}
		done := l.rewrite(rewrite, policy)
		if l.Shelf() == Bin {
			done.Err = inBin(&l)
		}
		if len(done.Edits) > 0 || done.Err != nil {
			rewrites = append(rewrites, done)
		}
	}
	return rewrites, nil
}

// Replace rewrites the destinations of links, all or none, and returns what it did to those that changed.
func (s *Service) Replace(ctx context.Context, actor account.Actor, ids []int64, r Replacement) ([]Rewrite, error) {
	if err := mayChangeMany(actor, ids); err != nil {
		return nil, err
	}
	rewrite, err := r.rewriter()
	if err != nil {
		return nil, err
	}
	byID := map[int64]Rewrite{}
	links, err := s.edit(ctx, actor, ids, func(l *Link, p Policy) error {
		byID[l.ID] = l.rewrite(rewrite, p)
		return naming(l, byID[l.ID].Err)
	})
	var rewrites []Rewrite
	for _, l := range links {
		if len(byID[l.ID].Edits) > 0 {
			rewrites = append(rewrites, byID[l.ID])
		}
	}
	return rewrites, err
}

// rewrite changes the link's destinations. Each edit is of one URL.
func (l *Link) rewrite(rewrite func(string) string, p Policy) Rewrite {
	done := Rewrite{Link: *l}
	change := func(field, place string, url *string) {
		to := rewrite(*url)
		if to == *url {
			return
		}
		if checked, err := p.Destination(field, to); err == nil {
			to = checked
		} else if done.Err == nil {
			done.Err = err
		}
		if to != *url {
			done.Edits, *url = append(done.Edits, Edit{Field: field + place, From: *url, To: to}), to
		}
	}
	l.Rules, l.Variants = slices.Clone(l.Rules), slices.Clone(l.Variants)
	change("url", "", &l.URL)
	change("expired_url", "", &l.ExpiredURL)
	change("fallback_url", "", &l.FallbackURL)
	for i := range l.Rules {
		change("rules", fmt.Sprintf("[%d]", i), &l.Rules[i].URL)
	}
	for i := range l.Variants {
		change("variants", fmt.Sprintf("[%d]", i), &l.Variants[i].URL)
	}
	changeApp := func(system string, app *AppTarget) *AppTarget {
		if app == nil {
			return nil
		}
		changed := *app
		change("open_app", "."+system+".url", &changed.URL)
		change("open_app", "."+system+".store_url", &changed.StoreURL)
		if changed != *app && done.Err == nil {
			_, done.Err = p.cleanAppTarget(&changed, system == "android")
		}
		return &changed
	}
	l.OpenApp = OpenApp{IOS: changeApp("ios", l.OpenApp.IOS), Android: changeApp("android", l.OpenApp.Android)}
	return done
}

func (r Replacement) rewriter() (func(string) string, error) {
	if r.Host {
		return hostRewriter(r.From, r.To)
	}
	from, err := cleanPrefix("from", r.From)
	if err != nil {
		return nil, err
	}
	to, err := cleanPrefix("to", r.To)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(from, "/") && !strings.ContainsAny(to[strings.Index(to, "://")+3:], "/?#") {
		to += "/" // The rest of the path would otherwise become a part of the host.
	}
	return func(url string) string {
		rest, found := cutPrefix(url, from)
		// Where /blog becomes /blog/old, a second run must not make /blog/old/old of it.
		if _, already := cutPrefix(url, to); !found || (already && len(to) > len(from)) {
			return url
		}
		if _, _, path := splitURL(to); path == "" && rest != "" && !strings.ContainsAny(rest[:1], "/?#") {
			rest = "/" + rest
		}
		return to + rest
	}, nil
}

// cleanPrefix spells the start of a URL as a destination is stored.
func cleanPrefix(field, prefix string) (string, error) {
	if lower := strings.ToLower(strings.TrimSpace(prefix)); !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://") {
		return "", fault.BadField(field, "%.100q is not the start of a URL, such as https://example.com/blog/.", prefix)
	}
	return Policy{Directory: NewDirectory(Origin{}, nil)}.Destination(field, prefix)
}

// cutPrefix ignores the letter case of the scheme and the host, and never takes a host for the start of a longer one.
func cutPrefix(url, prefix string) (rest string, found bool) {
	scheme, authority, path := splitURL(url)
	wantScheme, wantAuthority, wantPath := splitURL(prefix)
	if !strings.EqualFold(scheme, wantScheme) || !strings.EqualFold(authority, wantAuthority) {
		return "", false
	}
	if wantPath == "/" && !strings.HasPrefix(path, "/") {
		return path, true
	}
	return strings.CutPrefix(path, wantPath)
}

// splitURL returns a URL's scheme, what stands between its slashes and its path, and the rest.
func splitURL(url string) (scheme, authority, path string) {
	scheme, rest, _ := strings.Cut(url, "://")
	end := authorityEnd(rest)
	return scheme, rest[:end], rest[end:]
}

// hostRewriter replaces exactly one host, and keeps the URL's scheme, port and all else.
func hostRewriter(typedFrom, typedTo string) (func(string) string, error) {
	from, err := cleanBareHost("from", typedFrom)
	if err != nil {
		return nil, err
	}
	to, err := cleanBareHost("to", typedTo)
	return func(url string) string {
		scheme, authority, path := splitURL(url)
		start := strings.LastIndex(authority, "@") + 1
		host, port, hasPort := strings.Cut(authority[start:], ":")
		web := strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")
		if known, err := CleanHost(host); err != nil || known != from || !web {
			return url
		}
		if hasPort {
			port = ":" + port
		}
		return scheme + "://" + authority[:start] + to + port + path
	}, err
}

// cleanBareHost refuses a scheme or a port, which CleanHost would drop without a word.
func cleanBareHost(field, typed string) (string, error) {
	host, err := CleanHost(typed)
	if err != nil || strings.ContainsAny(typed, ":/") {
		return "", fault.BadField(field, "%.100q is not a host such as shop.example.com. To change a scheme, a port or a path, replace a prefix.", typed)
	}
	return host, nil
}
