package single

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const allTime = "from=2000-01-01"

func TestARawClickFileIsEnrichedAndCountedOnce(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, harness.GeoIPFlags(t)...)
	p.Create(t, harness.Object{"url": "https://example.com/?utm_campaign=spring", "slug": "menu"})
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "other"})
	p.NewWorkspace(t, "Agency").Create(t, harness.Object{"url": "https://example.com/", "slug": "theirs"})
	row := func(slug, time, ip string) string {
		return fmt.Sprintf("%s,%s,%s,%q,https://www.linkedin.com/feed\n", slug, time, ip, harness.Browser)
	}
	const header, noon = "slug,time,ip,user_agent,referrer\n", "2024-05-06T12:00:00Z"
	same := row("menu", noon, harness.London)
	file := header + same + row("other", noon, harness.London) + row("menu", "2024-05-06 14:00:00+02:00", harness.London) + row("menu", noon, "") +
		"menu," + noon + ",,curl/8,\n" + row("theirs", noon, "") + row("menu", "yesterday", "") + row("menu", "2999-01-01", "")
	imports(t, p.Client, "clicks?dry_run=true", file, importCounts{Created: 5, Failed: 3})
	report := imports(t, p.Client, "clicks", file, importCounts{Created: 5, Failed: 3})
	harness.Equal(t, "another workspace's link", report.Rows[5].Code, "no_link")
	imports(t, p.Client, "clicks", file, importCounts{Unchanged: 5, Failed: 3})
	p.AwaitSummary(t, allTime, harness.Summary{Clicks: 4, Visitors: 1, Bots: 1})
	harness.Equal(t, "cities", p.ClicksBy(t, "city", allTime), map[string]int64{"GB/England/London": 3, "": 1})
	harness.Equal(t, "referrers", p.ClicksBy(t, "referrer", allTime+"&utm_campaign=spring"), map[string]int64{"linkedin.com": 3})

	// A longer log of the same visits adds only what is new, even where the repeats are in different batches.
	longer := header + same + strings.Repeat(row("other", "2024-05-07", ""), 10_000) + same + same
	imports(t, p.Client, "clicks", longer, importCounts{Created: 10_001, Unchanged: 2})
}

func TestYOURLSAndShlinkLogsAreNotCountedOnTopOfTheOpeningBalance(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	imports(t, p.Client, "links", "keyword,url,title,timestamp,ip,clicks\nyo,https://example.com/y,,2019-01-01 00:00:00,,5", importCounts{Created: 1})
	imports(t, p.Client, "links", "shortCode,shortUrl,longUrl,visits\nsh,https://s.test/sh,https://example.com/s,1", importCounts{Created: 1})
	agent := `"` + harness.Browser + `"`
	imports(t, p.Client, "clicks", "click_id,click_time,shorturl,referrer,user_agent,ip_address,country_code\n"+
		"1,2020-02-03 04:05:06,yo,direct,"+agent+",10.0.0.1,NZ\n2,2020-02-03 04:05:06,yo,direct,"+agent+",10.0.x.x,\n", importCounts{Created: 2})
	imports(t, p.Client, "clicks", "date,potentialBot,userAgent,browser,os,referer,country,region,city,latitude,longitude,visitedUrl,type\n"+
		"2021-03-04T05:06:07+01:00,false,"+agent+",Chrome,Windows,,Germany,Bavaria,Munich,48,11,https://s.test/sh?utm_source=mail,valid_short_url\n"+
		"2021-03-04T05:06:08+01:00,true,"+agent+",Chrome,Windows,,Unknown,Unknown,Unknown,,,https://s.test/sh,valid_short_url\n"+
		"2021-03-04T05:06:09+01:00,false,"+agent+",Chrome,Windows,,Unknown,,,,,https://s.test/sh,invalid_short_url\n", importCounts{Created: 2, Failed: 1})
	imports(t, p.Client, "clicks?slug=sh", "Date,Potential bot,User agent,Referer,Country,Region,City,Visited URL,Redirect URL,Type\n"+
		"2021-03-05T00:00:00+00:00,,"+agent+",,Hong Kong,,,,https://example.com/earlier,valid_short_url\n", importCounts{Created: 1})

	p.AwaitSummary(t, allTime, harness.Summary{Clicks: 4, Visitors: 1, Bots: 1})
	harness.Equal(t, "countries", p.ClicksBy(t, "country", allTime), map[string]int64{"NZ": 1, "DE": 1, "HK": 1, "": 1})
	harness.Equal(t, "cities", p.ClicksBy(t, "city", allTime+"&utm_source=mail"), map[string]int64{"DE/Bavaria/Munich": 1})
	harness.Equal(t, "destinations", p.ClicksBy(t, "destination", allTime+"&country=HK"), map[string]int64{"https://example.com/earlier": 1})
	p.Visit(t, "/yo").Expect(t, http.StatusFound)
	harness.Eventually(t, time.Minute, "totals", []int64{5 + 1, 2}, func() []int64 {
		links := importedLinks(t, p.Client)
		return []int64{links["yo"].Clicks, links["sh"].Clicks}
	})

	p.Call(t, http.MethodPut, "/admin/retention", harness.Object{"days": 30}).Expect(t, http.StatusOK)
	old := imports(t, p.Client, "clicks", "slug,time\nyo,2022-01-01\nyo,"+time.Now().Format(time.RFC3339), importCounts{Created: 1, Failed: 1})
	harness.Equal(t, "cause", old.Rows[0].Code, "before_retention")
}

func exported(t *testing.T, c harness.Client, route string) string {
	t.Helper()
	return string(c.Call(t, http.MethodGet, "/exports/"+route, nil).Expect(t, http.StatusOK).Body)
}

// portable is an export without the install's own port, and in an order that does not depend on its ids.
func portable(t *testing.T, p *harness.Process, kind string) []string {
	t.Helper()
	text := strings.ReplaceAll(exported(t, p.Client, kind+"?format=ndjson"), p.LinksURL[strings.LastIndex(p.LinksURL, ":"):], "")
	return slices.Sorted(strings.Lines(text))
}

func TestExportsImportAgainUnchangedHereAndInAnEmptyInstall(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, harness.GeoIPFlags(t)...)
	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "brand.test"}).Expect(t, http.StatusCreated)
	menu := p.Create(t, harness.Object{"url": "https://example.com/?f[]=a%2Fb", "slug": "menu", "title": "=2*21", "tags": []string{"a, b", "春节"}})
	p.Create(t, harness.Object{"url": "https://example.com/b", "slug": "menu", "domain": "brand.test", "title": "Two\nlines", "tags": []string{"-x", "y"}})
	p.Create(t, harness.Object{"url": "https://example.com/secret", "slug": "locked", "password": "open sesame"})
	p.Create(t, harness.Object{
		"url": "https://example.com/c", "archived": true, "forward_query": false, "redirect_status": 307, "pass_click_id": true, "max_clicks": 9,
		"starts_at": "2020-01-01T00:00:00.123Z", "expires_at": "2021-01-01T00:00:00Z", "expired_url": "https://example.com/over",
		"rules":    []harness.Object{{"url": "https://example.com/de", "countries": []string{"DE"}}},
		"variants": []harness.Object{{"url": "https://example.com/a", "weight": 1}, {"url": "https://example.com/b", "weight": 3}},
	})
	p.Visit(t, "/menu?utm_campaign=@home&hop_qr=1", "X-Forwarded-For", harness.Linkoping, "Accept-Language", "sv").Expect(t, http.StatusFound)
	p.Visit(t, "/menu", "Host", "brand.test", "User-Agent", "curl/8").Expect(t, http.StatusFound)
	imports(t, p.Client, "clicks", "slug,time\nmenu,2020-01-01", importCounts{Created: 1})
	want := harness.Summary{Clicks: 2, Visitors: 1, Bots: 1}
	p.AwaitSummary(t, allTime, want)
	harness.Eventually(t, time.Minute, "the link's total", 2, func() int64 { return harness.Get[harness.Link](t, p.Client, "/links/"+menu.ID).Clicks })

	links, clicks := exported(t, p.Client, "links"), exported(t, p.Client, "clicks")
	if !strings.Contains(links, ",'=2*21,") || !strings.Contains(clicks, ",'@home,") || strings.Contains(links, "argon") || strings.Contains(clicks, harness.Linkoping) {
		t.Fatalf("the exports have a formula or a secret:\n%s%s", links, clicks)
	}
	harness.Equal(t, "filtered", len(csvRows(t, []byte(exported(t, p.Client, "clicks?country=SE")))), 2)
	harness.Equal(t, "tagged", len(csvRows(t, []byte(exported(t, p.Client, "links?tag=y")))), 2)
	stranger := p.NewWorkspace(t, "Agency")
	stranger.Call(t, http.MethodGet, "/exports/clicks?link="+menu.ID, nil).Expect(t, http.StatusNotFound)
	harness.Equal(t, "another workspace's rows", exported(t, stranger, "links?format=ndjson")+exported(t, stranger, "clicks?format=ndjson"), "")

	for _, format := range []string{"csv", "xlsx", "ndjson"} {
		links, clicks := exported(t, p.Client, "links?format="+format), exported(t, p.Client, "clicks?format="+format)
		imports(t, p.Client, "links", links, importCounts{Unchanged: 4})
		imports(t, p.Client, "clicks", clicks, importCounts{Unchanged: 3})

		empty := harness.Serve(t)
		empty.Call(t, http.MethodPost, "/domains", harness.Object{"host": "brand.test"}).Expect(t, http.StatusCreated)
		harness.Equal(t, "note", imports(t, empty.Client, "links", links, importCounts{Created: 4}).Rows[2].Code, "needs_password")
		imports(t, empty.Client, "links", links, importCounts{Unchanged: 4})
		imports(t, empty.Client, "clicks", clicks, importCounts{Created: 3})
		imports(t, empty.Client, "clicks", clicks, importCounts{Unchanged: 3})
		harness.Equal(t, format+" links", portable(t, empty, "links"), portable(t, p, "links"))
		harness.Equal(t, format+" clicks", portable(t, empty, "clicks"), portable(t, p, "clicks"))
		empty.AwaitSummary(t, allTime, want)
		harness.Equal(t, "the protected link's Location", empty.Visit(t, "/locked").Header.Get("Location"), "")
	}
}
