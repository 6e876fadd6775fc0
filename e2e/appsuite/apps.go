package appsuite

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const (
	iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
	android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
	weChat  = iPhone + " MicroMessenger/8.0.50"

	appleFile   = ".well-known/apple-app-site-association"
	androidFile = ".well-known/assetlinks.json"
)

var shop = object{
	"ios":     object{"url": "shop://item/42", "store_url": "https://store.example/shop"},
	"android": object{"url": "shop://item/42", "package": "com.example.shop"},
}

var hrefs = regexp.MustCompile(`<a href="([^"]*)"`)

// linksOf returns where a page's links lead.
func linksOf(t *testing.T, page harness.Reply) []string {
	t.Helper()
	var urls []string
	for _, match := range hrefs.FindAllStringSubmatch(string(page.Expect(t, http.StatusOK).Body), -1) {
		urls = append(urls, html.UnescapeString(match[1]))
	}
	return urls
}

func post(t *testing.T, c harness.Client, path, form, agent string) harness.Reply {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodPost, c.LinksURL+path, strings.NewReader(form), "Content-Type", "application/x-www-form-urlencoded", "User-Agent", agent)
	harness.Must(t, err)
	return reply
}

func (s site) files(t *testing.T) {
	const host = "files.example"
	register := func(c harness.Client) string {
		return "/domains/" + harness.Decode[struct{ ID string }](t, c.Call(t, http.MethodPost, "/domains", object{"host": host}), http.StatusCreated).ID
	}
	await := func(host, path, want string) {
		t.Helper()
		for _, c := range []harness.Client{s.Client, s.other} {
			harness.Eventually(t, time.Minute, path, want, func() string {
				if reply := c.Visit(t, "/"+path, "Host", host); reply.Status == http.StatusOK {
					return reply.Header.Get("Content-Type") + " " + string(reply.Body)
				}
				return ""
			})
		}
	}
	domain := register(s.Client)
	await(host, appleFile, "")
	s.Call(t, http.MethodPatch, domain, object{"files": object{appleFile: "\ufeff{\"applinks\": {}}\n", "/" + androidFile: "[]", "MP_verify_a1B2.txt": "a1B2"}}).Expect(t, http.StatusOK)
	s.Call(t, http.MethodPatch, domain, object{"root_url": docs}).Expect(t, http.StatusOK)
	for path, content := range map[string]string{
		"index.html": "<p>", "MP_verify_../a.txt": "a", ".well-known/acme-challenge/a": "a", androidFile: "{}", "/" + androidFile: "[",
		appleFile: `{"a":"` + strings.Repeat("a", 128<<10) + `"}`, "MP_verify_a.txt": strings.Repeat("a", 1025),
	} {
		s.refused(t, http.MethodPatch, domain, object{"files": object{path: content}}, http.StatusUnprocessableEntity, "files")
	}
	await(host, appleFile, "application/json {\"applinks\": {}}\n")
	await(host, androidFile, "application/json []")
	await(host, "MP_verify_a1B2.txt", "text/plain; charset=utf-8 a1B2")
	await("", appleFile, "")

	own := object{"files": object{androidFile: "[{}]"}}
	s.Invite(t, "editor").Call(t, http.MethodPatch, domain, own).Expect(t, http.StatusForbidden)
	s.Call(t, http.MethodPatch, "/domains/1", own).Expect(t, http.StatusForbidden)
	s.admin.Call(t, http.MethodPatch, "/domains/1", own).Expect(t, http.StatusOK)
	await("", androidFile, "application/json [{}]")

	s.Call(t, http.MethodDelete, domain, nil).Expect(t, http.StatusNoContent)
	register(s.admin.NewWorkspace(t, "Next owner"))
	await(host, androidFile, "")
}

func (s site) appLinks(t *testing.T) {
	l := s.Create(t, object{"slug": "item", "url": docs + "?utm_source=bio", "inherit_utm": true, "open_app": shop,
		"rules": []object{{"url": docs + "/tiktok", "apps": []string{"tiktok"}}}})
	const web, app = docs + "?utm_source=bio&a=1", "shop://item/42?utm_source=bio&a=1"
	intent := "intent://item/42?utm_source=bio&a=1#Intent;scheme=shop;package=com.example.shop;S.browser_fallback_url=" + url.QueryEscape(web) + ";end"
	s.Answers(t, "/item?a=1", "302 "+web)
	s.other.Answers(t, "/item?a=1", "302 "+intent, "User-Agent", android)
	harness.Equal(t, "on an iPhone", linksOf(t, s.Visit(t, "/item?a=1", "User-Agent", iPhone)), []string{app, "https://store.example/shop", web})
	harness.Equal(t, "in Instagram", linksOf(t, s.Visit(t, "/item?a=1", "User-Agent", android+" Instagram 300.0")), []string{intent, web})
	s.Answers(t, "/item", "302 "+docs+"/tiktok?utm_source=bio", "User-Agent", iPhone+" musical_ly_40.0")

	advice := s.Visit(t, "/item?a=1", "User-Agent", weChat, "Accept-Language", "zh-CN").Expect(t, http.StatusOK)
	harness.Equal(t, "advice in WeChat", strings.Contains(string(advice.Body), "在浏览器打开"), true)
	for range 2 {
		harness.Equal(t, "a tap on Continue", post(t, s.Client, "/item?a=1", "hoptrail_confirm=1&form=one", weChat).Answer(), "303 "+web)
	}
	s.awaitClicks(t, "app", l.ID, map[string]int64{"": 3, "Instagram": 1, "TikTok": 1, "WeChat": 1})

	s.Create(t, object{"slug": "locked-item", "url": docs, "open_app": shop, "password": "sesame"})
	for _, agent := range []string{iPhone, android, weChat} {
		body := string(s.Visit(t, "/locked-item", "User-Agent", agent).Expect(t, http.StatusOK).Body)
		harness.Equal(t, "a locked page names a destination", strings.Contains(body, "item/42") || strings.Contains(body, docs), false)
	}
	harness.Equal(t, "after the password", linksOf(t, post(t, s.Client, "/locked-item", "password=sesame", iPhone))[0], "shop://item/42")

	for _, target := range []object{
		{"url": "javascript://%0aalert(1)"}, {"url": "intent://a"}, {"url": "shop"}, {"url": "shop://a#Intent;component=b"},
		{"url": "shop://a", "package": "a.b;c=d"}, {"url": "shop://a", "store_url": "javascript:alert(1)"},
	} {
		s.refused(t, http.MethodPatch, "/links/"+l.ID, object{"open_app": object{"android": target}}, http.StatusUnprocessableEntity, "open_app")
	}
	s.edit(t, l, object{"open_app": object{}, "rules": []object{{"url": docs + "/in-app", "apps": []string{"any"}}}, "url": docs})
	s.await(t, "/item", "302 "+docs)
	s.Answers(t, "/item", "302 "+docs, "User-Agent", iPhone)
	s.Answers(t, "/item", "302 "+docs+"/in-app", "User-Agent", weChat)
}

type opened struct {
	URL, Code string
	AppURL    string `json:"app_url"`
	ClickID   string `json:"click_id"`
}

func open(t *testing.T, c harness.Client, shortURL, more string, status int) opened {
	t.Helper()
	return harness.Decode[opened](t, post(t, c, "/.open", "os=android&url="+url.QueryEscape(shortURL)+more, "okhttp/4.12.0"), status)
}

func (s site) opens(t *testing.T) {
	l := s.Create(t, object{"slug": "direct", "url": docs, "forward_path": true})
	first := open(t, s.Client, l.ShortURL+"/intro?utm_source=sms", "&open_id=1", http.StatusOK)
	harness.Equal(t, "the destination", first.URL, docs+"/intro?utm_source=sms")
	harness.Equal(t, "a retry", open(t, s.other, l.ShortURL+"/intro?utm_source=sms", "&open_id=1", http.StatusOK), first)
	withApp := s.Create(t, object{"url": docs, "open_app": shop})
	harness.Equal(t, "the app's URL", open(t, s.Client, withApp.ShortURL, "", http.StatusOK).AppURL, "shop://item/42")
	s.awaitClicks(t, "os", l.ID, map[string]int64{"Android": 1})
	s.awaitClicks(t, "utm_source", l.ID, map[string]int64{"sms": 1})
	harness.Equal(t, "a conversion is taken", s.Call(t, http.MethodPost, "/conversions", object{"click_id": first.ClickID, "name": "signup"}).Status/100, 2)

	harness.Equal(t, "an unknown link", open(t, s.Client, l.ShortURL+"-not", "", http.StatusNotFound).Code, "not_found")
	harness.Equal(t, "no link", open(t, s.Client, "", "", http.StatusUnprocessableEntity).Code, "invalid_request")
}

func (s site) guardedOpens(t *testing.T) {
	locked := s.Create(t, object{"url": docs, "open_app": shop, "password": "sesame", "max_clicks": 1}).ShortURL
	harness.Equal(t, "no password", open(t, s.Client, locked, "", http.StatusUnauthorized), opened{Code: "password_required"})
	harness.Equal(t, "a wrong one", open(t, s.Client, locked, "&password=a&open_id=1", http.StatusForbidden), opened{Code: "wrong_password"})
	harness.Equal(t, "the right one", open(t, s.Client, locked, "&password=sesame&open_id=1", http.StatusOK).URL, docs)
	harness.Equal(t, "its id alone", open(t, s.Client, locked, "&open_id=1", http.StatusUnauthorized), opened{Code: "password_required"})
	harness.Equal(t, "past the limit", open(t, s.other, locked, "&password=sesame&open_id=2", http.StatusGone), opened{Code: "expired"})

	once := s.Create(t, object{"url": docs, "max_clicks": 1, "expired_url": docs + "/late"}).ShortURL
	harness.Equal(t, "two opens", []string{open(t, s.Client, once, "", http.StatusOK).URL, open(t, s.other, once, "", http.StatusOK).URL}, []string{docs, docs + "/late"})
	open(t, s.Client, s.Create(t, object{"url": docs, "starts_at": "2999-01-01T00:00:00Z"}).ShortURL, "", http.StatusNotFound)
	open(t, s.Client, s.Create(t, object{"url": docs, "expires_at": "2020-01-01T00:00:00Z"}).ShortURL, "", http.StatusGone)
}

func (s site) lateOpens(t *testing.T) {
	l := s.Create(t, object{"url": docs, "password": "sesame", "expires_at": "2020-01-01T00:00:00Z", "expired_url": docs + "/late"})
	first := open(t, s.Client, l.ShortURL, "&open_id=1", http.StatusOK)
	harness.Equal(t, "the destination", first.URL, docs+"/late")
	harness.Equal(t, "a retry", open(t, s.other, l.ShortURL, "&open_id=1", http.StatusOK), first)
	harness.Equal(t, "a retry with the password", open(t, s.other, l.ShortURL, "&open_id=1&password=sesame", http.StatusOK), first)
	harness.Equal(t, "an open with no id", open(t, s.Client, l.ShortURL, "", http.StatusOK).URL, docs+"/late")
	s.awaitClicks(t, "os", l.ID, map[string]int64{"Android": 2})

	once := s.Create(t, object{"slug": "once-locked", "url": docs, "password": "sesame", "max_clicks": 1, "expired_url": docs + "/late"})
	harness.Equal(t, "the last click", open(t, s.Client, once.ShortURL, "&open_id=1&password=sesame", http.StatusOK).URL, docs)
	s.await(t, "/once-locked", "302 "+docs+"/late")
	harness.Equal(t, "its id alone", open(t, s.Client, once.ShortURL, "&open_id=1", http.StatusOK).URL, docs+"/late")
}
