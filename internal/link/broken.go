package link

import (
	"slices"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// BrokenRule is the rule reported with a click that went to a link's FallbackURL.
const BrokenRule = "destination broken"

// CheckerAgent is the User-Agent of the checks of destinations. A redirector refuses it, so a check makes no click
// even if it arrives under a host name that is not known to be ours.
const CheckerAgent = "Mozilla/5.0 (compatible; Hoptrail link checker bot)"

// Breakage says since when and why a link's URL has been failing its checks. It is zero while the URL is not known to fail.
type Breakage struct {
	Since time.Time `json:"since"`
	Cause string    `json:"cause" doc:"An HTTP status such as 404, or timeout, dns, connection, tls or redirects."`
}

// Broken reports whether the link's URL has failed several checks in a row.
func (l *Link) Broken() bool { return !l.Breakage.Since.IsZero() }

// Diverted reports whether the visitors of the link's URL go to its FallbackURL for now.
func (l *Link) Diverted() bool { return l.FallbackURL != "" && l.Broken() }

// Checkable reports whether the link's URL may be checked. Fetching a destination that works only a few times could
// use it up, and the visitors of an A/B test or of forwarded paths go to other pages than the link's own URL.
func (l *Link) Checkable(now time.Time) bool {
	return l.State(now) == Live && l.MaxClicks == 0 && !l.Sample && len(l.Variants) == 0 && !l.ForwardPath
}

// forgetBreakage drops the state after an edit which means that the failing URL is checked no more.
func (l *Link) forgetBreakage(urlBefore string, now time.Time) {
	if l.URL != urlBefore || !l.Checkable(now) {
		l.Breakage = Breakage{}
	}
}

// LimitedURLs returns the destinations that the link's click limit guards.
func (l *Link) LimitedURLs() []string {
	if l.MaxClicks == 0 {
		return nil
	}
	s := l.Settings
	s.ExpiredURL, s.FallbackURL = "", ""
	return slices.DeleteFunc(s.destinations(), func(url string) bool { return url == "" })
}

// Serves reports whether a web address would reach the redirector.
func (d *Directory) Serves(address string) bool {
	parsed, err := whatwg.Parse(address)
	return err == nil && d.serves(parsed)
}

func cleanFallback(p Policy, url string) (string, error) {
	return p.optionalDestination("fallback_url")(url)
}
