package ordersuite

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) tags(t *testing.T) {
	a := s.Create(t, object{"url": page, "tags": []string{"sprng", "other", "Spring"}})
	b := s.Create(t, object{"url": page, "tags": []string{"spring"}, "archived": true})
	binned := s.Create(t, object{"url": page, "tags": []string{"sprng"}})
	var clicks []harness.PastClick
	for _, l := range []harness.Link{a, b, binned} {
		clicks = append(clicks, harness.PastClick{Slug: l.Slug, Time: time.Now().Add(-time.Hour), IP: "192.0.2.1"})
	}
	s.AddPastClicks(t, clicks)
	call(t, s.Client, "DELETE /links/"+binned.ID, nil, http.StatusNoContent)
	reader := s.Share(t, object{"tag": "sprng"})
	made(t, s.Client, "/views", object{"name": "Spring", "filters": object{"tag": []string{"sprng", "Spring"}}})

	type tag struct {
		Name  string
		Count int
	}
	first := harness.Get[harness.List[tag]](t, s.Client, "/tags?counts=true&limit=3")
	second := harness.Get[harness.List[tag]](t, s.Client, "/tags?counts=true&limit=3&cursor="+first.NextCursor)
	harness.Equal(t, "tags", append(first.Items, second.Items...), []tag{{"Spring", 1}, {"other", 1}, {"spring", 1}, {"sprng", 1}})

	type renamed struct {
		Changed int
		Done    bool
	}
	for _, want := range []renamed{{2, true}, {0, true}} {
		reply := s.Call(t, http.MethodPost, "/tags/rename", object{"from": []string{"sprng", "Spring", "spring"}, "to": "spring"})
		harness.Equal(t, "the merge", harness.Decode[renamed](t, reply, http.StatusOK), want)
	}
	harness.Equal(t, "a link's tags", get(t, s.Client, a.ID).Tags, []string{"spring", "other"})
	harness.Equal(t, "tags", harness.Get[harness.List[tag]](t, s.Client, "/tags?counts=true").Items, []tag{{"other", 1}, {"spring", 2}})
	harness.Equal(t, "clicks by tag", s.ClicksBy(t, "tag", ""), map[string]int64{"spring": 3, "other": 1})
	harness.Equal(t, "the report's clicks", harness.Get[harness.Summary](t, reader, "/stats/summary").Clicks, 3)
	view := harness.Get[harness.List[struct{ Filters map[string][]string }]](t, s.Client, "/views").Items[0]
	harness.Equal(t, "the view's tags", view.Filters["tag"], []string{"spring"})
	refused(t, s.Client, "POST /tags/rename", object{"from": []string{"spring"}, "to": " "}, http.StatusUnprocessableEntity, "invalid_to")
}

func (s site) replacements(t *testing.T) {
	a := s.Create(t, object{"url": "https://old.example/a?x=old.example", "rules": []object{{"os": []string{"iOS"}, "url": "http://OLD.example:8080/ios"}}})
	b := s.Create(t, object{"url": "https://old.example.org/b"})
	type rewrite struct {
		ID    string
		Edits []struct{ Field, To string }
		Error *harness.Problem
	}
	replace := func(to string, dryRun bool) harness.Reply {
		return s.Call(t, http.MethodPost, "/links/replace", object{"ids": []string{a.ID, b.ID}, "part": "host", "from": "old.example", "to": to, "dry_run": dryRun})
	}
	want := []rewrite{{ID: a.ID, Edits: []struct{ Field, To string }{{"url", "https://new.example/a?x=old.example"}, {"rules[0]", "http://new.example:8080/ios"}}}}
	harness.Equal(t, "the preview", harness.Decode[harness.List[rewrite]](t, replace("new.example", true), http.StatusOK).Items, want)

	// The rule's port makes it another server, but the link's own destination would be one of our short links.
	call(t, s.Client, "POST /domains", object{"host": "go.replace.example"}, http.StatusCreated)
	harness.Equal(t, "a preview's refusal", harness.Decode[harness.List[rewrite]](t, replace("go.replace.example", true), http.StatusOK).Items[0].Error.Code, "own_link")
	refusal := harness.Decode[harness.Problem](t, replace("go.replace.example", false), http.StatusUnprocessableEntity)
	harness.Equal(t, "the refusal names the link", strings.Contains(refusal.Detail, a.Slug), true)
	harness.Equal(t, "the rule so far", get(t, s.Client, a.ID).Rules[0].URL, "http://OLD.example:8080/ios")

	harness.Equal(t, "the change", harness.Decode[harness.List[rewrite]](t, replace("new.example", false), http.StatusOK).Items, want)
	harness.Equal(t, "the rule", get(t, s.Client, a.ID).Rules[0].URL, "http://new.example:8080/ios")
	harness.Eventually(t, time.Minute, "a visit", "302 https://new.example/a?x=old.example", func() string { return s.Visit(t, "/"+a.Slug).Answer() })
	harness.Equal(t, "a repeat", harness.Decode[harness.List[rewrite]](t, replace("new.example", false), http.StatusOK).Items, []rewrite{})
}

func (s site) bulkEdits(t *testing.T) {
	folder := s.NewFolder(t, object{"name": "Old"})
	a := s.Create(t, object{"url": page, "title": "a", "tags": []string{"t"}, "external_id": "a", "metadata": object{"n": 1}, "password": harness.Password})
	b := s.Create(t, object{"url": page, "folder_id": folder, "redirect_status": 301})
	bulk := func(fields object, want ...string) {
		t.Helper()
		fields["report"] = true
		harness.Equal(t, "changed links", harness.Decode[struct{ Changed []string }](t, s.Call(t, http.MethodPost, "/links/bulk", fields), http.StatusOK).Changed, want)
	}
	both, later := []string{a.ID, b.ID}, "2099-01-01T00:00:00Z"
	bulk(object{"ids": both, "action": "move", "folder_id": folder}, a.ID)
	refused(t, s.Client, "POST /links/bulk", object{"ids": both, "action": "move"}, http.StatusUnprocessableEntity, "invalid_folder_id")
	refused(t, s.Client, "POST /links/bulk", object{"ids": both, "action": "expire"}, http.StatusUnprocessableEntity, "invalid_expires_at")
	// A permanent redirect cannot expire, so neither link changes.
	refused(t, s.Client, "POST /links/bulk", object{"ids": both, "action": "expire", "expires_at": later}, http.StatusUnprocessableEntity, "invalid_redirect_status")
	bulk(object{"ids": both[:1], "action": "expire", "expires_at": later}, a.ID)

	want := get(t, s.Client, a.ID)
	harness.Equal(t, "the edited link", []string{want.FolderID, want.ExpiresAt}, []string{folder, later})
	plain := get(t, s.Client, made(t, s.Client, "/links/"+a.ID+"/duplicate", nil))
	harness.Equal(t, "the copy is another link", plain.ID != a.ID && plain.Slug != a.Slug, true)
	want.ID, want.Slug, want.ExternalID = plain.ID, plain.Slug, ""
	harness.Equal(t, "the copy", plain, want)
	other := get(t, s.Client, made(t, s.Client, "/links/"+a.ID+"/duplicate", object{"title": "copy", "password": nil}))
	harness.Equal(t, "a copy that differs", []any{other.Title, other.HasPassword, other.FolderID}, []any{"copy", false, folder})

	bulk(object{"ids": both, "action": "expire", "expires_at": nil}, a.ID)
	bulk(object{"ids": both, "action": "move", "folder_id": nil}, both...)
}

func (s site) templates(t *testing.T) {
	id := made(t, s.Client, "/utm-templates", object{"name": "Newsletter", "utm_source": " news ", "utm_medium": "email"})
	other := made(t, s.Client, "/utm-templates", object{"name": "Ads", "utm_medium": "cpc"})
	refused(t, s.Client, "POST /utm-templates", object{"name": "newsletter", "utm_term": "x"}, http.StatusConflict, "name_taken")
	refused(t, s.Client, "POST /utm-templates", object{"name": "Empty"}, http.StatusUnprocessableEntity, "invalid_utm")
	for range 2 {
		call(t, s.Client, "PUT /utm-templates/"+id, object{"name": "Weekly", "utm_source": " 周报 "}, http.StatusOK)
	}
	call(t, s.Client, "DELETE /utm-templates/"+other, nil, http.StatusNoContent)
	harness.Equal(t, "templates", harness.Get[harness.List[object]](t, s.Client, "/utm-templates").Items, []object{
		{"id": id, "name": "Weekly", "utm_source": "周报", "utm_medium": "", "utm_campaign": "", "utm_term": "", "utm_content": ""},
	})
}
