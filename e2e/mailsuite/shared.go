package mailsuite

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// SharedReports tests the reports of a view and of a workspace, and their passwords and ends. It needs no mail server.
func SharedReports(t *testing.T, admin harness.Client) {
	c := admin.NewWorkspace(t, "Agency")
	folder := c.NewFolder(t, object{"name": "Board"})
	sale := c.Create(t, object{"url": "https://example.com/a", "slug": "s-sale", "tags": []string{"spring"}})
	other := c.Create(t, object{"url": "https://example.com/b", "slug": "s-other"})
	secret := c.Create(t, object{"url": "https://example.com/c", "slug": "s-secret", "tags": []string{"spring"}, "folder_id": folder})
	at := time.Now().AddDate(0, 0, -2)
	c.AddPastClicks(t, slices.Concat(
		clicks("s-sale", at, 3, "https://news.example/"), clicks("s-sale", at.Add(time.Hour), 2, ""),
		clicks("s-other", at, 7, "https://news.example/"), clicks("s-secret", at, 11, "https://news.example/"),
	))
	view := made(t, c, "/views", object{"name": "News", "range": "7d", "filters": object{"tag": []string{"spring"}, "referrer": []string{"news.example"}}})
	secretView := made(t, c, "/views", object{"name": "Secret", "filters": object{"folder": []string{folder}}})
	whole, ofView, ofSecret := c.Share(t, object{"whole_workspace": true}), c.Share(t, object{"view_id": view}), c.Share(t, object{"view_id": secretView})
	harness.Equal(t, "the folder's view", ofSecret.ClicksBy(t, "link", ""), map[string]int64{secret.ID: 11})
	c.Call(t, "PATCH", "/folders/"+folder, object{"limited": true}).Expect(t, 200)
	ofSecret.Call(t, "GET", "/report", nil).Expect(t, 401)
	refused(t, c.Call(t, "POST", "/reports", object{"view_id": secretView}), 422, "invalid_view_id")
	refused(t, c.Call(t, "POST", "/reports", object{}), 422, "invalid_link_id")
	refused(t, c.Call(t, "POST", "/reports", object{"tag": "spring", "whole_workspace": true}), 422, "invalid_link_id")

	harness.Equal(t, "the workspace", whole.ClicksBy(t, "link", ""), map[string]int64{sale.ID: 5, other.ID: 7})
	harness.Equal(t, "the view", ofView.ClicksBy(t, "link", "link="+sale.ID), map[string]int64{sale.ID: 3})
	harness.Equal(t, "beyond the view", ofView.ClicksBy(t, "link", "referrer.not=news.example"), map[string]int64{})
	harness.Equal(t, "a segment beyond the view", harness.Get[struct{ Compared harness.Summary }](t, ofView, "/stats/summary?versus=referrer%3D").Compared.Clicks, 0)
	ofView.Call(t, "GET", "/stats/summary?link="+other.ID, nil).Expect(t, 404)
	whole.Call(t, "GET", "/stats/summary?link=s-secret", nil).Expect(t, 404)
	for _, closed := range []string{"/stats/breakdown?by=tag", "/stats/breakdown?by=destination", "/stats/clicks", "/links", "/views"} {
		whole.Call(t, "GET", closed, nil).Expect(t, 403)
	}
	described := string(ofView.Call(t, "GET", "/report", nil).Body)
	has(t, described, `"name":"News","range":"7d"`)
	harness.Equal(t, "the filters are shown", strings.Contains(described, "spring"), false)
	c.Call(t, "PUT", "/views/"+view, object{"name": "News", "filters": object{"link": []string{other.ID}}}).Expect(t, 200)
	harness.Equal(t, "the changed view", ofView.ClicksBy(t, "link", ""), map[string]int64{other.ID: 7})
	c.Call(t, "DELETE", "/views/"+view, nil).Expect(t, 204)
	ofView.Call(t, "GET", "/stats/summary", nil).Expect(t, 401)

	refused(t, c.Call(t, "POST", "/reports", object{"tag": "spring", "expires_at": at}), 422, "invalid_expires_at")
	ending := c.Share(t, object{"tag": "spring", "expires_at": time.Now().Add(2 * time.Second)})
	passwords(t, c)
	harness.Eventually(t, patience, "the ended report", 401, func() int { return ending.Call(t, "GET", "/stats/summary", nil).Status })
	changes(t, c, ending)
}

// changes edits the report that has ended, which is the only one with an end.
func changes(t *testing.T, c, ended harness.Client) {
	type report struct {
		ID, URL     string
		HasPassword bool   `json:"has_password"`
		ExpiresAt   string `json:"expires_at"`
	}
	all := harness.Get[harness.List[report]](t, c, "/reports").Items
	r := all[slices.IndexFunc(all, func(r report) bool { return r.ExpiresAt != "" })]
	route, token, stranger := "/reports/"+r.ID, path.Base(r.URL), c.Anonymous()
	change := func(fields object, hasPassword bool, end string) {
		t.Helper()
		harness.Equal(t, "the changed report", harness.Decode[report](t, c.Call(t, "PATCH", route, fields), 200), report{r.ID, r.URL, hasPassword, end})
	}
	unlock := func(password string) harness.Reply {
		return stranger.Call(t, "POST", "/report/unlock", object{"token": token, "password": password})
	}
	read := func(pass string) harness.Reply {
		return stranger.Call(t, "GET", "/stats/summary?report_token="+pass, nil)
	}
	const later = "2090-01-01T00:00:00Z"

	change(object{"password": "the first one"}, true, r.ExpiresAt)
	refused(t, read(token), 401, "unauthenticated")
	change(object{"expires_at": later}, true, later)
	refused(t, read(token), 401, "report_locked")
	first := harness.Decode[struct{ Token string }](t, unlock("the first one"), 200).Token

	refused(t, c.Call(t, "PATCH", route, object{"password": "short", "expires_at": nil}), 422, "invalid_password")
	refused(t, c.Call(t, "PATCH", route, object{"password": nil, "expires_at": r.ExpiresAt}), 422, "invalid_expires_at")
	change(object{}, true, later)
	change(object{"expires_at": nil}, true, "")
	read(first).Expect(t, 200)

	change(object{"password": "the second one"}, true, "")
	refused(t, read(first), 401, "report_locked")
	refused(t, unlock("the first one"), 422, "wrong_password")
	second := harness.Decode[struct{ Token string }](t, unlock("the second one"), 200).Token
	read(second).Expect(t, 200)

	change(object{"password": nil}, false, "")
	read(second).Expect(t, 200)
	ended.Call(t, "GET", "/stats/summary", nil).Expect(t, 200)

	log := string(c.Call(t, "GET", "/audit?action=report.updated", nil).Expect(t, 200).Body)
	harness.Equal(t, "the logged changes", strings.Count(log, `"report.updated"`), 5)
	harness.Equal(t, "a secret is logged", strings.Contains(log, "the first one") || strings.Contains(log, token), false)
}

func passwords(t *testing.T, c harness.Client) {
	refused(t, c.Call(t, "POST", "/reports", object{"tag": "spring", "password": "short"}), 422, "invalid_password")
	share := func() string {
		return path.Base(harness.Decode[struct{ URL string }](t, c.Call(t, "POST", "/reports", object{"tag": "spring", "password": harness.Password}), 201).URL)
	}
	token, another, stranger := share(), share(), c.Anonymous()
	unlock := func(password string) harness.Reply {
		return stranger.Call(t, "POST", "/report/unlock", object{"token": token, "password": password})
	}
	pass := harness.Decode[struct{ Token string }](t, unlock(harness.Password), 200).Token
	stranger.Call(t, "GET", "/stats/export?format=csv&report_token="+pass, nil).Expect(t, 200)
	for _, wrong := range []string{token, token + ".", strings.Replace(pass, ".", ".9", 1), strings.Replace(pass, token, another, 1)} {
		refused(t, stranger.Call(t, "GET", "/stats/summary?report_token="+wrong, nil), 401, "report_locked")
	}
	for range 10 {
		refused(t, unlock("not the password"), 422, "wrong_password")
	}
	refused(t, unlock(harness.Password), 429, "too_many_attempts")
}
