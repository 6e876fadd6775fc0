package single

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type importCounts struct{ Created, Unchanged, Failed int }

type importReport struct {
	importCounts
	Rows []struct {
		Line                      int
		Status, Code, Error, Note string
		ShortURL                  string `json:"short_url"`
	}
	Truncated bool `json:"rows_truncated"`
	Domains   []struct {
		Host  string
		Count int
	} `json:"unregistered_domains"`
	File struct{ Product string }
}

// imports sends a file to a route such as "links?dry_run=true", and checks the report's counts.
func imports(t *testing.T, c harness.Client, route, file string, want importCounts) importReport {
	t.Helper()
	report := harness.Decode[importReport](t, c.Call(t, http.MethodPost, "/imports/"+route, strings.NewReader(file)), http.StatusOK)
	if report.importCounts != want {
		t.Fatalf("%s gave %+v, want %+v: %+v", route, report.importCounts, want, report.Rows[:min(10, len(report.Rows))])
	}
	return report
}

func importedLinks(t *testing.T, c harness.Client) map[string]harness.Link {
	t.Helper()
	links := map[string]harness.Link{}
	for _, l := range harness.Get[harness.List[harness.Link]](t, c, "/links?limit=100").Items {
		links[l.Slug] = l
	}
	return links
}

func csvRows(t *testing.T, file []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\ufeff")))).ReadAll()
	harness.Must(t, err)
	return rows
}

func TestOtherShortenersExportsKeepSlugsTitlesTagsDatesAndTotals(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for _, c := range []struct {
		product, file string
		want          []string
	}{
		{"Shlink", "createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n" +
			`2016-08-21T20:34:16+02:00,DEFAULT,sh,https://s.test/go/sh,https://example.com/1,Menu,"food, drink|print",12`,
			[]string{"sh https://example.com/1 Menu [\"food, drink\" \"print\"] 2016-08-21T18:34 12"}},
		{"Dub", "Short link,Destination URL,Clicks,Created at,Link ID,Updated at,Tags,Archived\n" +
			`https://dub.test/%E6%98%A5,https://example.com/2,"1,204",2024-05-06T07:08:09.000Z,link_1,2025-01-01T00:00:00.000Z,"'@home, b",No`,
			[]string{"春 https://example.com/2  [\"@home\" \"b\"] 2024-05-06T07:08 1204"}},
		{"YOURLS", "keyword,url,title,timestamp,ip,clicks\n1,https://example.com/3?a=b+c,NULL,2019-02-03 04:05:06,192.0.2.1,7",
			[]string{"1 https://example.com/3?a=b+c  [] 2019-02-03T04:05 7"}},
		{"YOURLS", "source,target,hits\n/plug/,example.org/4,3", []string{"plug https://example.org/4  [] today 3"}},
		{"Bitly", "Link,Custom Link,Date created,Title,Destination URL,Engagements,Status\n" +
			"bit.ly/3xYz9,brand.test/sale,2020-10-26T17:20:40+0000,Sale,https://example.com/5,90,Active",
			[]string{"3xYz9 https://example.com/5 Sale [] 2020-10-26T17:20 90", "sale https://example.com/5 Sale [] 2020-10-26T17:20 0"}},
		{"Bitly", "Bitlink,Custom Bitlink,Long URL,Clicks,Status\nhttps://bit.ly/2old,,https://example.com/6,5,Active",
			[]string{"2old https://example.com/6  [] today 5"}},
		{"Rebrandly", "id,createdAt,shortUrl,domain,slashtag,destination\nf00d,2021-01-02T03:04:05.000Z,rb.test/re,rb.test,re,https://example.com/7",
			[]string{"re https://example.com/7  [] 2021-01-02T03:04 0"}},
		{"Short.io", "shortURL,originalURL,originalPath,title,clicks,createdAt\nhttps://io.test/Io,https://example.com/8,Io,Eight,8,2022-03-04T05:06:07.000Z",
			[]string{"Io https://example.com/8 Eight [] 2022-03-04T05:06 8"}},
		{"", "Alias;Link;Source;utm_source\nplain;https://example.com/9?v=1#top;paper;a b", []string{"plain https://example.com/9?v=1&utm_source=a+b#top  [] today 0"}},
	} {
		n := len(c.want)
		harness.Equal(t, "product", imports(t, p.Client, "links?dry_run=true", c.file, importCounts{Created: n}).File.Product, c.product)
		imports(t, p.Client, "links", c.file, importCounts{Created: n})
		imports(t, p.Client, "links", c.file, importCounts{Unchanged: n})
		links := importedLinks(t, p.Client)
		for _, want := range c.want {
			l := links[strings.Fields(want)[0]]
			created := l.CreatedAt.UTC().Format("2006-01-02T15:04")
			if l.CreatedAt.Year() > 2024 {
				created = "today"
			}
			harness.Equal(t, "link", fmt.Sprintf("%s %s %s %q %s %d", l.Slug, l.URL, l.Title, l.Tags, created, l.Clicks), want)
			leadsTo(t, p.Client, "/"+url.PathEscape(l.Slug), http.StatusFound, l.URL)
		}
	}
	harness.Equal(t, "dated clicks", harness.Get[harness.Summary](t, p.Client, "/stats/summary?from=2000-01-01").Clicks, 0)
}

func TestBadRowsStopNoOthersAndTheResultSheetGoesRoundAgain(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Create(t, harness.Object{"url": "https://example.com/mine", "slug": "menu"})
	const file = "Spring campaign\r\n\r\nOwner;URL;Slug;Clicks\r\nAna;https://example.com/a;;\r\n;;;\r\nBo;javascript:alert(1);;\r\n" +
		"Cy;https://example.com/c;menu;\r\nDi;https://example.com/d;;many\r\n=Ed;https://example.com/e;;2\r\n"
	report := imports(t, p.Client, "links?dry_run=true", file, importCounts{Created: 2, Failed: 3})
	var got []string
	for _, row := range report.Rows {
		got = append(got, fmt.Sprint(row.Line, " ", row.Code))
	}
	harness.Equal(t, "rows", got, []string{"4 ", "6 invalid_url", "7 slug_taken", "8 invalid_clicks", "9 "})
	harness.Equal(t, "links after a dry run", len(importedLinks(t, p.Client)), 1)

	reply := p.Call(t, http.MethodPost, "/imports/links?result=csv", strings.NewReader(file)).Expect(t, http.StatusOK)
	rows := csvRows(t, reply.Body)
	harness.Equal(t, "failures", reply.Header.Get("X-Import-Failed"), "3")
	harness.Equal(t, "header", rows[0], []string{"Owner", "URL", "Slug", "Clicks", "result_status", "result_short_url", "result_message", "result_line"})
	harness.Equal(t, "conflict", rows[3], []string{"Cy", "https://example.com/c", "menu", "", "failed", "", `The slug "menu" is taken.`, "7"})
	harness.Equal(t, "formula", rows[5][0], "'=Ed")
	leadsTo(t, p.Client, strings.TrimPrefix(rows[1][5], p.LinksURL), http.StatusFound, "https://example.com/a")
	leadsTo(t, p.Client, "/menu", http.StatusFound, "https://example.com/mine")

	// A link that was edited since is still the row's link.
	first := importedLinks(t, p.Client)[strings.TrimPrefix(rows[1][5], p.LinksURL+"/")]
	p.Call(t, http.MethodPatch, "/links/"+first.ID, harness.Object{"title": "Edited"}).Expect(t, http.StatusOK)
	corrected := strings.NewReplacer("javascript:alert(1)", "example.com/b", ",menu,", ",menu2,").Replace(string(reply.Body))
	again := csvRows(t, p.Call(t, http.MethodPost, "/imports/links?result=csv&fix=5:4:12", strings.NewReader(corrected)).Expect(t, http.StatusOK).Body)
	got = nil
	for _, row := range again {
		got = append(got, row[len(row)-4])
	}
	harness.Equal(t, "second round", got, []string{"result_status", "unchanged", "created", "created", "created", "unchanged"})
	harness.Equal(t, "short URL", again[1][5], rows[1][5])
	harness.Equal(t, "links", len(importedLinks(t, p.Client)), 6)
}

func TestAFileThatNeedsAnOptionNamesIt(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for _, c := range []struct{ file, code, cause, options, slug, want string }{
		{"url,slug,created\nexample.com/a,date,03/04/2024 09:00", "invalid_date_order", "date_order", "date_order=dmy&tz=Asia/Tokyo", "date", " 2024-04-03 00"},
		{"url,slug,title,created\nexample.com/b,gbk,\xb4\xba\xbd\xda,2024-01-01", "invalid_encoding", "encoding option", "encoding=gbk", "gbk", "春节 2024-01-01 00"},
		{"Kürzel,Ziel,Wann\nziel,example.com/c,2024-02-02", "unmapped_column", `"Ziel"`, "map=url:ziel&map=slug:1&map=created_at:Wann", "ziel", " 2024-02-02 00"},
	} {
		refusal(t, p.Call(t, http.MethodPost, "/imports/links", strings.NewReader(c.file)), http.StatusUnprocessableEntity, c.code, c.cause)
		imports(t, p.Client, "links?"+c.options, c.file, importCounts{Created: 1})
		l := importedLinks(t, p.Client)[c.slug]
		harness.Equal(t, c.slug, l.Title+l.CreatedAt.UTC().Format(" 2006-01-02 15"), c.want)
	}
	for _, route := range []string{"links?dry_run=true", "links"} {
		list := imports(t, p.Client, route, "https://example.com/x,y\nexample.org/z\nexample.org/z2\x00\nexample.org/z\n", importCounts{Created: 3, Unchanged: 1})
		harness.Equal(t, "the repeated row's note", list.Rows[3].Code, "shared_link")
	}
	p.NewKey(t, true).Call(t, http.MethodPost, "/imports/links", strings.NewReader("example.com/no")).Expect(t, http.StatusForbidden)
	harness.Equal(t, "links", len(importedLinks(t, p.Client)), 6)
}

func TestLinksOfAnUnregisteredDomainMoveToItLater(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "picked.test"}).Expect(t, http.StatusCreated)
	const file = "short url,url\nhttps://old.test/a,https://example.com/a\n"
	report := imports(t, p.Client, "links?domain=picked.test", file, importCounts{Created: 1})
	harness.Equal(t, "report", fmt.Sprint(report.Domains, report.Rows[0].Note), "[{old.test 1}]old.test is not registered, so the link is on picked.test.")
	imports(t, p.Client, "links", file, importCounts{Unchanged: 1})
	imports(t, p.Client, "clicks", "domain,slug,time\nold.test,a,2024-01-01\n", importCounts{Created: 1})

	old := harness.Decode[harness.Object](t, p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "old.test"}), http.StatusCreated)
	imports(t, p.Client, "links", file, importCounts{Unchanged: 1})
	p.Call(t, http.MethodPost, fmt.Sprint("/domains/", old["id"], "/adopt"), nil).Expect(t, http.StatusOK)
	leadsTo(t, p.Client, "/a", http.StatusFound, "https://example.com/a", "Host", "old.test")
	imports(t, p.Client, "links", file, importCounts{Unchanged: 1})
	imports(t, p.Client, "clicks", "domain,slug,time\nold.test,a,2024-01-01\n", importCounts{Unchanged: 1})
}

func TestADryRunForetellsALongImportAndAKilledOneCarriesOn(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	const rows = 10_500
	var file strings.Builder
	file.WriteString("url,slug\n")
	for i := range rows {
		fmt.Fprintf(&file, "example.com/%d,%s\n", i, []string{"", fmt.Sprint("s", i)}[i%2])
	}
	file.WriteString("example.com/0,\nexample.com/1,s1\nexample.com/other,s1\n")
	report := imports(t, p.Client, "links?dry_run=true", file.String(), importCounts{Created: rows, Unchanged: 2, Failed: 1})
	harness.Equal(t, "listed rows", fmt.Sprint(len(report.Rows), report.Truncated, report.Rows[10_000].Line), fmt.Sprint(10_001, true, rows+4))

	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, p.AdminURL+"/api/v1/imports/links?progress=true", strings.NewReader(file.String()))
	harness.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+p.Key)
	resp, err := http.DefaultClient.Do(req)
	harness.Must(t, err)
	defer resp.Body.Close()
	for seen := []byte{}; !bytes.Contains(seen, []byte(`{"done":1000}`)); {
		part := make([]byte, 4096)
		n, err := resp.Body.Read(part)
		harness.Must(t, err)
		seen = slices.Concat(seen, part[:n])
	}
	p.Kill()
	harness.Must(t, p.Start())
	kept := len(csvRows(t, p.Call(t, http.MethodGet, "/exports/links", nil).Body)) - 1
	imports(t, p.Client, "links", file.String(), importCounts{Created: rows - kept, Unchanged: kept + 2, Failed: 1})
	harness.Equal(t, "links", len(csvRows(t, p.Call(t, http.MethodGet, "/exports/links", nil).Body))-1, rows)
}
