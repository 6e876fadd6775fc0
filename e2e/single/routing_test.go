package single

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheFirstRuleThatAVisitorMeetsDecides(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, harness.GeoIPFlags(t)...)
	const iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	const tablet = "Mozilla/5.0 (Linux; Android 14; SM-X710) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 Safari/537.36"
	rule := func(name, condition string, value any) harness.Object {
		return harness.Object{"name": name, "url": "https://example.com/" + name, condition: value}
	}
	l := p.Create(t, harness.Object{"slug": "ruled", "url": "https://example.com/rest", "forward_query": false, "rules": []harness.Object{
		rule("past", "until", time.Now().Add(-time.Hour)),
		rule("bavaria", "regions", []string{"DE/Bavaria"}),
		rule("germany", "countries", []string{"DE"}),
		rule("ios", "os", []string{"iOS"}),
		rule("tablet", "devices", []string{"tablet"}),
		rule("french", "languages", []string{"fr"}),
		rule("poster", "query", []harness.Object{{"key": "src", "value": "poster"}}),
	}})
	p.Answers(t, "/ruled", "302 https://example.com/bavaria", "X-Forwarded-For", harness.Munich)
	p.Answers(t, "/ruled", "302 https://example.com/germany", "X-Forwarded-For", harness.Berlin, "User-Agent", iPhone)
	p.Answers(t, "/ruled", "302 https://example.com/ios", "User-Agent", iPhone)
	p.Answers(t, "/ruled", "302 https://example.com/tablet", "User-Agent", tablet)
	p.Answers(t, "/ruled", "302 https://example.com/french", "Accept-Language", "fr-CA;q=1, en;q=0.8")
	p.Answers(t, "/ruled?src=poster", "302 https://example.com/poster")
	p.Answers(t, "/ruled?src=mail", "302 https://example.com/rest", "Accept-Language", "en, fr;q=0.5")
	awaitClicksBy(t, p, l, "rule", map[string]int64{"bavaria": 1, "germany": 1, "ios": 1, "tablet": 1, "french": 1, "poster": 1, "": 1})
}

func TestVariantsFollowTheirWeightsAndKeepTheirVisitors(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "split", "url": "https://example.com/", "variants": []harness.Object{
		{"url": "https://example.com/A", "weight": 3}, {"url": "https://example.com/B", "weight": 1},
	}})
	seen := map[string]int64{}
	for i := range 200 {
		from := fmt.Sprint("198.51.100.", i)
		first := p.Visit(t, "/split", "X-Forwarded-For", from).Answer()
		p.Answers(t, "/split", first, "X-Forwarded-For", from)
		seen[first[len(first)-1:]] += 2
	}
	if seen["B"] < 60 || seen["B"] > 140 {
		t.Errorf("the visits went %v, want about 300 to 100", seen)
	}
	awaitClicksBy(t, p, l, "variant", seen)
}

func TestEachVisitPassesAClickIDOfItsOwn(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "shop", "url": "https://example.com/?a=1#top", "pass_click_id": true})
	ids := map[string]bool{}
	for range 2 {
		location, err := url.Parse(p.Visit(t, "/shop?hop_id=mine&b=2").Header.Get("Location"))
		harness.Must(t, err)
		id := location.Query().Get("hop_id")
		harness.Equal(t, "location", location.String(), "https://example.com/?a=1&hop_id="+id+"&b=2#top")
		p.Call(t, http.MethodPost, "/conversions", harness.Object{"click_id": id, "name": "purchase"}).Expect(t, http.StatusCreated)
		ids[id] = true
	}
	harness.Equal(t, "different ids", len(ids), 2)
	awaitClicksBy(t, p, l, "destination", map[string]int64{l.URL: 2})
}

func TestALinkAnswersWithItsOwnStatus(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for status, caching := range map[int]string{301: "private, max-age=86400", 307: "no-store", 308: "private, max-age=86400"} {
		l := p.Create(t, harness.Object{"url": "https://example.com/", "redirect_status": status})
		harness.Equal(t, "caching", p.Visit(t, "/"+l.Slug).Expect(t, status).Header.Get("Cache-Control"), caching)
		if status != 301 {
			visitWith(t, p, http.MethodPost, "/"+l.Slug).Expect(t, status)
		}
	}
}

func TestEachDomainHasItsOwnSlugsFallbacksAndCertificate(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--base-url", "https://hop.example")
	p.Answers(t, "/.tls?domain=go.brand.example", "404")
	p.Call(t, http.MethodPost, "/domains", harness.Object{
		"host": "go.brand.example", "root_url": "https://brand.example/", "not_found_url": "https://brand.example/lost",
	}).Expect(t, http.StatusCreated)
	home := p.Create(t, harness.Object{"slug": "sale", "url": "https://example.com/home"})
	brand := p.Create(t, harness.Object{"slug": "sale", "url": "https://example.com/brand", "domain": "go.brand.example"})
	p.Create(t, harness.Object{"slug": "only-home", "url": "https://example.com/home"})
	time.Sleep(time.Second)

	p.Answers(t, "/sale", "302 https://example.com/home", "Host", "hop.example")
	p.Answers(t, "/sale", "302 https://example.com/home", "Host", "unknown.example")
	p.Answers(t, "/sale", "302 https://example.com/brand", "Host", "GO.Brand.example.:8443")
	p.Answers(t, "/", "302 https://brand.example/", "Host", "go.brand.example")
	p.Answers(t, "/only-home", "302 https://brand.example/lost", "Host", "go.brand.example")
	p.Answers(t, "/nothing", "404", "Host", "hop.example")
	awaitClicksBy(t, p, home, "domain", map[string]int64{"hop.example": 2})
	awaitClicksBy(t, p, brand, "domain", map[string]int64{"go.brand.example": 1})

	for domain, want := range map[string]string{
		"hop.example": "200", "go.brand.example": "200", "GO.brand.example": "200", "brand.example": "404", "x.go.brand.example": "404", "": "404",
	} {
		p.Answers(t, "/.tls?domain="+domain, want)
	}
}
