package source

import (
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var (
	// mailLabel is what firms, schools and providers call their web mail.
	mailLabel = regexp.MustCompile(`(^|[.-])(e?mail|web-?mail(er)?|mailbox|owa|outlook|roundcube|zimbra|sogo|correo|courriel|messagerie|poczta|posta)[0-9]*($|[.-])`)
	// searchLabel is what a portal calls its pages of search results.
	searchLabel = regexp.MustCompile(`(^|\.)(search|suche|recherche)($|\.)`)
	// portalSearch is the rest of a portal's searches: a country's, a phone's, or one for a kind of result.
	portalSearch = regexp.MustCompile(`^([a-z]{0,2}|www[0-9]*|wap|encrypted|ipv6|images?|video|scholar|lens|cse|maps|clck)$`)
)

// Channel returns the channel that a referring host suggests. It is "referral" if nothing more is known.
func Channel(host string) string {
	s, subdomain, known := find(host)
	if known && s.kind != portal {
		return s.kind
	}
	if !known {
		// Only subdomains tell what a site is for: dailymail.co.uk is no mailbox, and neither is mail.github.io.
		if own, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
			subdomain = strings.TrimSuffix(strings.TrimSuffix(host, own), ".")
		}
	}
	switch {
	// The mail services of United Internet send their readers through hosts such as deref-1und1.de.
	case mailLabel.MatchString(subdomain), strings.HasPrefix(host, "deref-"), host == "mail.ru":
		return email
	case known && (portalSearch.MatchString(subdomain) || searchLabel.MatchString(subdomain)):
		return search
	default:
		return referral
	}
}
