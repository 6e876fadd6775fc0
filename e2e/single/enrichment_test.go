package single

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
)

func TestClicksAreEnriched(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, harness.GeoIPFlags(t)...)
	// Each case sends its visits at once, and all then wait together.
	run := func(name string, test func(t *testing.T, l harness.Link, path string)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := p.Create(t, harness.Object{"url": "https://example.com/?utm_source=a&utm_campaign=spring", "reuse": false})
			test(t, l, "/"+l.Slug)
		})
	}

	run("one browser is one visitor", func(t *testing.T, l harness.Link, path string) {
		for range 3 {
			p.Visit(t, path)
		}
		p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 3, Visitors: 1})
		awaitClicksBy(t, p, l, "network", map[string]int64{"Local network": 3})
	})

	run("bots are redirected and counted with a reason", func(t *testing.T, l harness.Link, path string) {
		reply, err := p.Do(t.Context(), http.MethodHead, p.LinksURL+path, nil, "User-Agent", harness.Browser)
		harness.Must(t, err)
		reply.Expect(t, http.StatusFound)
		for _, agent := range []string{"WhatsApp/2.25.30 A", "Slackbot-LinkExpanding 1.0", "curl/8.14.1", ""} {
			p.Visit(t, path, "User-Agent", agent).Expect(t, http.StatusFound)
		}
		p.AwaitSummary(t, "link="+l.ID, harness.Summary{Bots: 5})
		awaitClicksBy(t, p, l, "bot_reason", map[string]int64{"head_request": 1, "link_preview": 2, "http_library": 1, "no_agent": 1})
	})

	run("addresses are placed however a proxy writes them", func(t *testing.T, l harness.Link, path string) {
		for _, address := range []string{harness.Tokyo, "[" + harness.Tokyo + "]:443", "::ffff:" + harness.London, harness.London + ":5000", harness.Linkoping} {
			p.Visit(t, path, "X-Forwarded-For", address)
		}
		awaitClicksBy(t, p, l, "city", map[string]int64{"JP/Tokyo/Tokyo": 2, "GB/England/London": 2, "SE/Östergötland/Linköping": 1})
		awaitClicksBy(t, p, l, "network", map[string]int64{"": 2, "Thames Fibre": 2, "Norr Bredband": 1})
		p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 5, Visitors: 3})
	})

	run("long and odd headers are counted", func(t *testing.T, l harness.Link, path string) {
		for _, headers := range [][]string{
			{"Referer", "https://example.org/" + strings.Repeat("r", 6000)}, {"Cookie", "a=" + strings.Repeat("c", 8192)},
			{"User-Agent", harness.Browser + strings.Repeat("é", 1500)}, {"User-Agent", harness.Browser + " " + strings.Repeat("é", 1500)},
			{"User-Agent", harness.Browser + "\xff\xfe", "Referer", "\x80\x81", "Accept-Language", "\xc3"},
		} {
			p.Visit(t, path+"?utm_term=%ff%00", headers...).Expect(t, http.StatusFound)
		}
		awaitClicksBy(t, p, l, "referrer", map[string]int64{"": 4, "example.org": 1})
		awaitClicksBy(t, p, l, "browser", map[string]int64{"Chrome": 5})
		awaitClicksBy(t, p, l, "utm_term", map[string]int64{"\ufffd\ufffd": 5})
	})

	run("the visit's campaign replaces the destination's", func(t *testing.T, l harness.Link, path string) {
		p.Visit(t, path)
		p.Visit(t, path+"?utm_source=b&hop_qr=1")
		awaitClicksBy(t, p, l, "utm_source", map[string]int64{"a": 1, "b": 1})
		awaitClicksBy(t, p, l, "utm_campaign", map[string]int64{"spring": 2})
		awaitClicksBy(t, p, l, "trigger", map[string]int64{"link": 1, "qr": 1})
	})

	run("browsers, apps and tablets have their own names", func(t *testing.T, l harness.Link, path string) {
		const android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
		const apple = "Mozilla/5.0 (%s; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 %s"
		for _, agent := range []string{
			harness.Browser + " Edg/141.0", harness.Browser + " OPR/122.0", android + "SamsungBrowser/28.0 Chrome/130.0 Mobile Safari/537.36",
			android + "Chrome/141.0 Safari/537.36", fmt.Sprintf(apple, "iPad", "Safari/604.1"),
			fmt.Sprintf(apple, "iPhone", "MicroMessenger/8.0.61"), fmt.Sprintf(apple, "iPhone", "Instagram 401.0"),
		} {
			p.Visit(t, path, "User-Agent", agent)
		}
		awaitClicksBy(t, p, l, "browser", map[string]int64{"Edge": 1, "Opera": 1, "Samsung Internet": 1, "Chrome": 1, "Safari": 3})
		awaitClicksBy(t, p, l, "app", map[string]int64{"": 5, "WeChat": 1, "Instagram": 1})
		awaitClicksBy(t, p, l, "device", map[string]int64{"desktop": 2, "mobile": 3, "tablet": 2})
	})
}

type geoIPState struct{ Cities, Networks bool }

func TestLookupsImproveWithNoRestartOnceAGoodFileIsInPlace(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "city.mmdb")
	p := harness.Serve(t, "--geoip", file)
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	good, err := geotest.Database("GeoLite2-City", harness.Cities...)
	harness.Must(t, err)
	for i, content := range [][]byte{good[:len(good)/2], good} {
		p.Visit(t, "/"+l.Slug, "X-Forwarded-For", harness.London)
		awaitClicksBy(t, p, l, "country", map[string]int64{"GB": int64(i + 1)})
		harness.Must(t, os.WriteFile(file, content, 0o600))
	}
	harness.Eventually(t, time.Minute, "data in use", geoIPState{Cities: true}, func() geoIPState { return harness.Get[geoIPState](t, p.Client, "/geoip") })
	p.Visit(t, "/"+l.Slug, "X-Forwarded-For", harness.London)
	awaitClicksBy(t, p, l, "city", map[string]int64{"": 2, "GB/England/London": 1})
	harness.Equal(t, "warnings", strings.Count(p.Output(), "cannot read a GeoIP file"), 1)
}

func TestGeoIPDataIsDownloadedOnlyWhenAskedAndKeptOnFailure(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	var broken atomic.Bool
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		content, _ := geotest.Database("DBIP-City-Lite", harness.Cities...)
		if strings.Contains(r.URL.Path, "asn") {
			content, _ = geotest.Database("DBIP-ASN-Lite (compat=GeoLite2-ASN)", harness.Networks...)
		}
		if broken.Load() {
			content = bytes.Repeat([]byte("?"), 100)
		}
		zipped := gzip.NewWriter(w)
		defer zipped.Close()
		_, _ = zipped.Write(content)
	}))
	defer mirror.Close()
	p := harness.Serve(t, "--geoip-mirror", mirror.URL)
	harness.Equal(t, "data at first", harness.Get[geoIPState](t, p.Client, "/geoip"), geoIPState{})
	harness.Equal(t, "requests before any was asked for", asked.Load(), 0)

	full := geoIPState{Cities: true, Networks: true}
	harness.Succeeds(t, "DB-IP", nil, "geoip", "update", "--data", p.Data, "--geoip-mirror", mirror.URL)
	harness.Eventually(t, time.Minute, "data in use", full, func() geoIPState { return harness.Get[geoIPState](t, p.Client, "/geoip") })
	harness.Must(t, os.RemoveAll(filepath.Join(p.Data, "geoip")))
	harness.Equal(t, "data after the route", harness.Decode[geoIPState](t, p.Call(t, http.MethodPost, "/admin/geoip/update", nil), http.StatusOK), full)

	broken.Store(true)
	harness.Fails(t, "stays as it was", nil, "geoip", "update", "--data", p.Data, "--geoip-mirror", mirror.URL)
	p.Call(t, http.MethodPost, "/admin/geoip/update", nil).Expect(t, http.StatusServiceUnavailable)
	harness.Equal(t, "data after a failure", harness.Get[geoIPState](t, p.Client, "/geoip"), full)
}
