package enrich

import (
	"net/url"
	"strings"

	"github.com/hoptrail/hoptrail/internal/enrich/source"
)

// maxOrigin fits a scheme, the longest host name and a port.
const maxOrigin = 300

// referrer is the site that a visitor came from. Its path and query may identify a person, and are never kept.
type referrer struct{ host, channel string }

// androidApps are the sites of the apps that send android-app://<package> as their referrer.
var androidApps = map[string]string{
	"com.google.android.gm":                   "mail.google.com",
	"com.google.android.googlequicksearchbox": "google.com",
	"com.google.android.youtube":              "youtube.com",
	"com.linkedin.android":                    "linkedin.com",
	"com.twitter.android":                     "x.com",
	"com.reddit.frontpage":                    "reddit.com",
	"com.pinterest":                           "pinterest.com",
	"com.slack":                               "slack.com",
	"org.telegram.messenger":                  "telegram.org",
}

func (w *work) referrer() {
	var r referrer
	if header := w.event.Referrer; header != "" {
		r = w.referrers.Get(originOf(header[:min(len(header), maxOrigin)]))
	}
	w.click.Referrer, w.referrerChannel = r.host, r.channel
}

// originOf cuts an address before its path, so that all pages of a site share one entry in the cache.
func originOf(address string) string {
	for i := 0; i < len(address); i++ {
		switch address[i] {
		case ':':
			if strings.HasPrefix(address[i:], "://") {
				i += 2
			}
		case '/', '?', '#':
			return address[:i]
		}
	}
	return address
}

func referrerOf(origin string) referrer {
	origin = strings.TrimSpace(origin)
	// Other shorteners' logs hold bare hosts, beside words such as "direct".
	if !strings.Contains(origin, "://") && strings.Contains(origin, ".") {
		origin = "//" + origin
	}
	u, err := url.Parse(origin)
	if err != nil || u.Hostname() == "" {
		return referrer{}
	}
	host := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(Text(u.Hostname(), MaxText)), "www."), ".")
	if site, ok := androidApps[host]; ok && u.Scheme == "android-app" {
		host = site
	}
	if host == "" {
		return referrer{}
	}
	return referrer{Text(host, MaxText), source.Channel(host)}
}
