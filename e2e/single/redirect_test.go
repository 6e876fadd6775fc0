package single

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// awaitClicksBy waits until a link's clicks, people's and bots', are spread over a dimension as wanted.
func awaitClicksBy(t *testing.T, p *harness.Process, l harness.Link, dimension string, want map[string]int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "clicks by "+dimension, want, func() map[string]int64 {
		return p.ClicksBy(t, dimension, "traffic=all&link="+l.ID)
	})
}

func visitWith(t *testing.T, p *harness.Process, method, path string, headers ...string) harness.Reply {
	t.Helper()
	reply, err := p.Do(t.Context(), method, p.LinksURL+path, nil, append([]string{"User-Agent", harness.Browser}, headers...)...)
	harness.Must(t, err)
	return reply
}

// visitRaw sends bytes that Go's client would refuse to, and returns the status.
func visitRaw(t *testing.T, p *harness.Process, request string) int {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.LinksURL, "http://"))
	harness.Must(t, err)
	defer conn.Close()
	_, err = conn.Write([]byte(request))
	harness.Must(t, err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	harness.Must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestLocationKeepsEveryByteAndGainsTheVisitsQuery(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for _, destination := range []string{
		"https://example.com/q3%20plan.pdf?off=15%25", "https://example.com/c%2B%2B/a%2Fb?dial=%2B00&q=a+b", "https://example.com/doc?print&v=#part-2",
		"https://example.com/?f[size][]=s&f[size][]=m&t={slot}", "https://example.com/" + strings.Repeat("x", 8000),
	} {
		reply := p.Visit(t, "/"+p.Create(t, harness.Object{"url": destination}).Slug)
		harness.Equal(t, "answer", reply.Answer(), "302 "+destination)
		harness.Equal(t, "caching and cookies", reply.Header.Get("Cache-Control")+reply.Header.Get("Set-Cookie"), "no-store")
	}

	l := p.Create(t, harness.Object{"slug": "app", "url": "https://example.com/app?affiliate=7&utm_source=a#/home"})
	p.Answers(t, "/app?src=qr&affiliate=9", "302 https://example.com/app?affiliate=7&utm_source=a&src=qr#/home")
	p.Answers(t, "/app?utm_source=b&hop_qr=1", "302 https://example.com/app?affiliate=7&utm_source=b#/home")
	awaitClicksBy(t, p, l, "utm_source", map[string]int64{"a": 1, "b": 1})
	awaitClicksBy(t, p, l, "trigger", map[string]int64{"link": 1, "qr": 1})

	p.Create(t, harness.Object{"slug": "fixed", "url": "https://example.com/", "forward_query": false})
	p.Answers(t, "/fixed?x=1", "302 https://example.com/")
}

func TestAMistypedSlugFallsBackAndCountsOnce(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	menu := p.Create(t, harness.Object{"slug": "menu", "url": "https://example.com/menu", "forward_query": false})
	visits := []string{"/menu", "/menu/", "/menu.", "/menu)", "/Menu", "/menu?fbclid=Zz9", "/%6Denu"}
	for _, path := range visits {
		p.Answers(t, path, "302 https://example.com/menu")
	}
	p.AwaitSummary(t, "link="+menu.ID, harness.Summary{Clicks: int64(len(visits)), Visitors: 1})

	slugs := []string{"Kq7", "kQ7", "🍋", "🍇", "春节", "cafe", "café", "a+b", "docs/intro"}
	for i, slug := range slugs {
		p.Create(t, harness.Object{"slug": slug, "url": fmt.Sprint("https://example.com/", i)})
	}
	for i, slug := range slugs {
		p.Answers(t, (&url.URL{Path: "/" + slug}).EscapedPath(), fmt.Sprint("302 https://example.com/", i))
	}
	p.Answers(t, "/cafe%CC%81", "302 https://example.com/6")
	p.Answers(t, "/kq7", "404")

	// A deleted link keeps its slug, so its visitors are not handed to a look-alike.
	deleted := p.Create(t, harness.Object{"slug": "MENU", "url": "https://example.com/other"})
	p.Call(t, http.MethodDelete, "/links/"+deleted.ID, nil)
	p.Answers(t, "/MENU", "404")
	p.Answers(t, "/mEnU", "302 https://example.com/menu")
}

func TestEveryChangeReachesVisitorsWithinASecond(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	create := func(slug string) string {
		return "/links/" + p.Create(t, harness.Object{"slug": slug, "url": "https://example.com/old"}).ID
	}
	edited, moved, deleted, restored, reused := create("edited"), create("moved"), create("deleted"), create("restored"), create("reused")
	p.Call(t, http.MethodDelete, restored, nil)
	want := map[string]string{
		"/new": "302 https://example.com/old", "/edited": "302 https://example.com/new", "/Edited.": "302 https://example.com/new",
		"/moved": "404", "/arrived": "302 https://example.com/old", "/deleted": "404", "/restored": "302 https://example.com/old",
		"/reused": "302 https://example.com/new",
	}
	for path, after := range want {
		if before := p.Visit(t, path).Answer(); before == after {
			t.Fatalf("%s gives %s before any change", path, before)
		}
	}

	create("new")
	p.Call(t, http.MethodPatch, edited, harness.Object{"url": "https://example.com/new"})
	p.Call(t, http.MethodPatch, moved, harness.Object{"slug": "arrived"})
	p.Call(t, http.MethodDelete, deleted, nil)
	p.Call(t, http.MethodPost, restored+"/restore", nil)
	p.Call(t, http.MethodDelete, reused+"?purge=true", nil)
	p.Create(t, harness.Object{"slug": "reused", "url": "https://example.com/new"})
	time.Sleep(time.Second)
	for path, after := range want {
		p.Answers(t, path, after)
	}
}

func TestBotsAreRedirectedAndPrefetchesDeclined(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "news", "url": "https://example.com/"})
	for _, header := range [][]string{{"Sec-Purpose", "prefetch"}, {"sec-purpose", "prefetch;prerender"}, {"Purpose", "prefetch"}} {
		reply := p.Visit(t, "/news", header...)
		harness.Equal(t, "a prefetch", reply.Answer()+" "+reply.Header.Get("Cache-Control"), "503 no-store")
	}
	p.Answers(t, "/news", "302 https://example.com/")
	harness.Equal(t, "HEAD", visitWith(t, p, http.MethodHead, "/news").Answer(), "302 https://example.com/")
	harness.Equal(t, "POST", visitWith(t, p, http.MethodPost, "/news").Answer(), "405")
	for _, agent := range []string{"curl/8.5.0", "", "WhatsApp/2.23.20.0 A"} {
		p.Answers(t, "/news", "302 https://example.com/", "User-Agent", agent)
	}
	awaitClicksBy(t, p, l, "bot_reason", map[string]int64{"": 1, "head_request": 1, "http_library": 1, "no_agent": 1, "link_preview": 1})
}

func TestLargeOrOddHeadersAreRedirectedAndCounted(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "odd", "url": "https://example.com/"})
	p.Answers(t, "/odd", "302 https://example.com/", "Referer", "https://news.example/"+strings.Repeat("r", 6000),
		"Cookie", "a="+strings.Repeat("c", 8192), "User-Agent", harness.Browser+strings.Repeat("é", 1500))
	p.Answers(t, "/odd", "302 https://example.com/", "Referer", "https://news.example/", "User-Agent", harness.Browser+" "+strings.Repeat("é", 1500))
	const odd = "\x00\x01\x1b\x7f\x80\xc1\xff"
	harness.Equal(t, "odd bytes", visitRaw(t, p, "GET /odd?q=\xff%zz HTTP/1.1\r\nHost: x\r\nUser-Agent: "+harness.Browser+odd+
		"\r\nReferer: https://news.example/"+odd+"\r\nAccept-Language: "+odd+"\r\nX-Forwarded-For: "+odd+"\r\nX-Other: "+odd+"\r\n\r\n"), http.StatusFound)
	harness.Equal(t, "HTTP/1.0", visitRaw(t, p, "GET /odd HTTP/1.0\r\n\r\n"), http.StatusFound)
	awaitClicksBy(t, p, l, "referrer", map[string]int64{"news.example": 3, "": 1})

	harness.Equal(t, "a broken escape", visitRaw(t, p, "GET /%zz HTTP/1.1\r\nHost: x\r\n\r\n"), http.StatusNotFound)
	harness.Equal(t, "not HTTP", visitRaw(t, p, "hello\r\n\r\n"), http.StatusBadRequest)
	if body := p.Visit(t, "/odd", "Cookie", strings.Repeat("c", 33_000)).Expect(t, 431).Body; !strings.Contains(string(body), "32 KB") {
		t.Errorf("the refusal names no limit: %s", body)
	}
}

func TestOnlyATrustedProxyNamesTheVisitor(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string]map[string]int64{"127.0.0.1,10.0.0.0/8": {"SE": 2, "JP": 1, "GB": 1}, "10.0.0.0/8": {"": 4}} {
		p := harness.Serve(t, append(harness.GeoIPFlags(t), "--trusted-proxies", proxies)...)
		l := p.Create(t, harness.Object{"slug": "geo", "url": "https://example.com/"})
		for _, chain := range []string{"198.51.100.9, 89.160.20.115, 10.0.0.7", "[2001:218::5]:443", "::ffff:81.2.69.142"} {
			p.Answers(t, "/geo", "302 https://example.com/", "X-Forwarded-For", chain)
		}
		visitRaw(t, p, "GET /geo HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 81.2.69.142\r\nx-forwarded-for: 89.160.20.115\r\nX-Forwarded-For: 10.0.0.7\r\n\r\n")
		awaitClicksBy(t, p, l, "country", want)
	}
}

func TestErrorsAreSmallPagesInTheVisitorsLanguage(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for accepted, want := range map[string]string{
		"": "Link not found", "de-DE,de;q=0.9": "Link nicht gefunden", "en-US,zh;q=0.5": "Link not found", ";;;": "Link not found",
		"zh-CN,zh;q=0.9,en;q=0.8": "找不到此链接", "zh-TW": "找不到此連結",
	} {
		reply := p.Visit(t, "/%3Cscript%3E", "Accept-Language", accepted).Expect(t, http.StatusNotFound)
		if page := string(reply.Body); !strings.Contains(page, want) || strings.Contains(page, "<script") || len(page) > 2048 {
			t.Errorf("%q got %s", accepted, page)
		}
		harness.Equal(t, "caching", reply.Header.Get("Cache-Control"), "no-store")
	}
	for path, want := range map[string]string{"/": "404", "/.health": "200", "/robots.txt": "200", "/metrics": "404", "/api/v1/links": "404"} {
		p.Answers(t, path, want)
	}
	missing, err := p.ReadMetric(t.Context(), `hoptrail_redirector_responses_total{status="404"}`)
	harness.Must(t, err)
	harness.Equal(t, "404s in the metrics", missing, 9)
}
