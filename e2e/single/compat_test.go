package single

import (
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func answers(t *testing.T, r harness.Reply, status int, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(r.Expect(t, status).Body), part) {
			t.Fatalf("the answer lacks %s: %s", part, r.Body)
		}
	}
}

func TestTheYOURLSAPIAnswersInEveryFormatUnderOurRules(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	ask := func(key, form string) harness.Reply {
		reply, err := p.Do(t.Context(), http.MethodPost, p.AdminURL+"/yourls-api.php?signature="+key, strings.NewReader(form), "Content-Type", "application/x-www-form-urlencoded")
		harness.Must(t, err)
		return reply
	}
	const create = "action=shorturl&url=https://example.com/a&keyword=menu&title=%3Cb%3E"
	short := p.LinksURL + "/menu"
	answers(t, ask(p.Key, create), 200, "<root><status>success</status>", "<title>&lt;b&gt;</title>", "<shorturl>"+short+"</shorturl>")
	answers(t, ask(p.Key, create+"&format=json"), 400, `"status":"fail","code":"error:url"`, `"statusCode":"400"`, `"clicks":"0"`, `"shorturl":"`+short)
	for form, code := range map[string]string{"url=example.org/b&keyword=menu": "error:keyword", "url=" + short: "error:noloop", "url=javascript:1": "error:nourl", "": "error:nourl"} {
		answers(t, ask(p.Key, "action=shorturl&format=json&"+form), 400, `"code":"`+code)
	}
	harness.Equal(t, "simple", string(ask(p.Key, "action=expand&format=simple&shorturl="+short).Body), "https://example.com/a")
	answers(t, ask(p.Key, "action=version&format=jsonp&callback=show"), 200, `show({"version":"1.`)
	answers(t, ask(p.Key, "action=version&format=jsonp&callback=alert(1)"), 400, "callback must")
	answers(t, ask(p.Key, "action=dance"), 400, "<errorCode>400")
	answers(t, ask("wrong", "action=version"), 403, "<errorCode>403")
	answers(t, ask("0123abcd", "action=version&timestamp=1700000000"), 403, "time-limited signature")
	answers(t, ask(p.NewKey(t, true).Key, "action=shorturl&url=example.org/c"), 403, "read-only")
	stranger := p.NewWorkspace(t, "Agency").NewKey(t, false).Key
	answers(t, ask(stranger, "action=url-stats&shorturl=menu"), 404, "<errorCode>404")
	answers(t, ask(stranger, "action=db-stats"), 200, "<total_links>0<")
}

func TestTheYOURLSAPIKeepsUnescapedSemicolonsAndPercentSigns(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	const fields = "action=shorturl&format=json&title=a;b+100%+%41%4&url=https://example.com/a;v="
	for _, c := range []struct{ query, body, want string }{{query: fields + "1", want: "a;v=1"}, {body: fields + "2", want: "a;v=2"}} {
		reply, err := p.Do(t.Context(), http.MethodPost, p.AdminURL+"/yourls-api.php?signature="+p.Key+"&"+c.query, strings.NewReader(c.body),
			"Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
		harness.Must(t, err)
		answers(t, reply, 200, `"title":"a;b 100% A%4"`, `"url":"https://example.com/`+c.want+`"`)
	}
}

func TestTheYOURLSAPITakesTheMultipartFormThatPHPSends(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	post := func(contentType, body string) harness.Reply {
		reply, err := p.Do(t.Context(), http.MethodPost, p.AdminURL+"/yourls-api.php", strings.NewReader(body), "Content-Type", contentType)
		harness.Must(t, err)
		return reply
	}
	shorten := func(title string) harness.Reply {
		var body strings.Builder
		form := multipart.NewWriter(&body)
		for name, value := range map[string]string{
			"signature": p.Key, "action": "shorturl", "format": "json", "url": "https://example.com/a", "keyword": "menu", "title": title,
		} {
			harness.Must(t, form.WriteField(name, value))
		}
		harness.Must(t, form.Close())
		return post(form.FormDataContentType(), body.String())
	}
	answers(t, shorten("Menu"), 200, `"title":"Menu"`, `"shorturl":"`+p.LinksURL+`/menu"`)
	long := strings.Repeat("x", 1<<20)
	answers(t, shorten(long), 413, "limit of 1 MiB")
	answers(t, post("application/x-www-form-urlencoded", "title="+long), 413, "limit of 1 MiB")
}

func TestBitlysRoutesAnswerUnderOurRules(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	ask := func(key, method, path, body string) harness.Reply {
		reply, err := p.Do(t.Context(), method, p.AdminURL+"/v4/"+path, strings.NewReader(body), "Authorization", "Bearer "+key)
		harness.Must(t, err)
		return reply
	}
	id := strings.TrimPrefix(p.LinksURL, "http://") + "/a/menu"
	const create = `{"long_url":"https://example.com/a","domain":"bit.ly","keyword":"a/menu","tags":["x"]}`
	answers(t, ask(p.Key, "POST", "bitlinks", create), 201, `"id":"`+id+`"`, `"tags":["x"]`, `+0000"`)
	answers(t, ask(p.Key, "POST", "bitlinks", create), 200, `"id":"`+id+`"`)
	answers(t, ask(p.Key, "POST", "expand", `{"bitlink_id":"`+id+`"}`), 200, `"long_url":"https://example.com/a"`)
	for body, code := range map[string]string{
		`{"long_url":"no url"}`: "INVALID_ARG_LONG_URL", `{"long_url":"http://` + id + `"}`: "ALREADY_A_BITLY_LINK",
		`{"long_url":"example.org","domain":"other.test"}`: "INVALID_ARG_DOMAIN", `{`: "BAD_REQUEST",
	} {
		answers(t, ask(p.Key, "POST", "shorten", body), 400, `"message":"`+code)
	}
	imports(t, p.Client, "clicks", "slug,time\na/menu,2024-03-09T10:00:00Z\na/menu,2024-03-10T23:00:00Z\na/menu,2024-03-11T00:00:00Z", importCounts{Created: 3})
	answers(t, ask(p.Key, "GET", "bitlinks/"+id+"/clicks?units=3&unit_reference=2024-03-10T12:00:00+0000", ""), 200,
		`[{"clicks":1,"date":"2024-03-10T00:00:00+0000"},{"clicks":1,"date":"2024-03-09T00:00:00+0000"},{"clicks":0,"date":"2024-03-08T00:00:00+0000"}]`)
	answers(t, ask(p.Key, "GET", "bitlinks/"+id+"/clicks?unit=month", ""), 200, `{"clicks":3,"date":"2024-03-01T00:00:00+0000"}]`, time.Now().UTC().Format("2006-"))
	answers(t, ask(p.Key, "GET", "bitlinks/"+id+"/clicks/summary", ""), 200, `"total_clicks":3`)
	answers(t, ask("wrong", "GET", "bitlinks/"+id, ""), 403, "FORBIDDEN")
	answers(t, ask(p.NewKey(t, true).Key, "POST", "shorten", `{"long_url":"example.org"}`), 403, "FORBIDDEN")
	answers(t, ask(p.NewWorkspace(t, "Agency").NewKey(t, false).Key, "GET", "bitlinks/"+id+"/clicks", ""), 404, "NOT_FOUND")
}
