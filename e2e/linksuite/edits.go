package linksuite

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) stalePurge(t *testing.T) {
	binned, restored := s.Create(t, harness.Object{"slug": "binned", "url": destination}), s.Create(t, harness.Object{"slug": "restored", "url": destination})
	both := []string{binned.ID, restored.ID}
	s.Call(t, http.MethodPost, "/links/bulk", harness.Object{"ids": both, "action": "delete"}).Expect(t, http.StatusNoContent)
	s.Call(t, http.MethodPost, "/links/"+restored.ID+"/restore", nil).Expect(t, http.StatusOK)

	for _, reply := range []harness.Reply{
		s.Call(t, http.MethodDelete, "/links/"+restored.ID+"?purge=true&if_deleted=true", nil),
		s.Call(t, http.MethodPost, "/links/bulk", harness.Object{"ids": both, "action": "purge", "if_deleted": true}),
	} {
		harness.Equal(t, "the refusal", harness.Decode[harness.Problem](t, reply, http.StatusConflict).Code, "not_deleted")
	}
	s.Call(t, http.MethodDelete, "/links/"+restored.ID+"?if_deleted=true", nil).Expect(t, http.StatusUnprocessableEntity)
	s.Answers(t, "/restored", "302 "+destination)

	s.Call(t, http.MethodDelete, "/links/"+binned.ID+"?purge=true&if_deleted=true", nil).Expect(t, http.StatusNoContent)
	// Without the precondition, a live link is purged.
	s.Call(t, http.MethodDelete, "/links/"+restored.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
	for _, id := range both {
		s.Call(t, http.MethodGet, "/links/"+id, nil).Expect(t, http.StatusNotFound)
	}
}

func (s site) rules(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "spoken", "url": destination, "rules": []harness.Object{
		{"name": "Rule 2", "url": destination + "/cn", "languages": []string{"zh-CN"}},
		{"url": destination + "/tw", "languages": []string{"zh-TW"}},
		{"name": "Rule 2", "url": destination + "/no", "languages": []string{"nb"}},
	}})
	for language, page := range map[string]string{"zh-Hans-CN,zh;q=0.9": "/cn", "zh-Hant-TW": "/tw", "no": "/no", "da,no;q=0.8": ""} {
		s.Answers(t, "/spoken", "302 "+destination+page, "Accept-Language", language)
	}
	s.awaitClicksByRule(t, l, map[string]int64{"Rule 2": 1, "Rule 3": 1, "Rule 2 (2)": 1, "": 1})
}

func (s site) similarSlug(t *testing.T) {
	similar := func(method, path string, fields any, status int) string {
		t.Helper()
		return harness.Decode[struct {
			Slug string `json:"similar_slug"`
		}](t, s.Call(t, method, path, fields), status).Slug
	}
	first := "/links/" + s.Create(t, harness.Object{"slug": "Menü", "url": destination}).ID
	harness.Equal(t, "alone", similar(http.MethodGet, first, nil, http.StatusOK), "")
	harness.Equal(t, "a new link", similar(http.MethodPost, "/links", harness.Object{"slug": "menü", "url": destination}, http.StatusCreated), "Menü")
	harness.Equal(t, "the older link", similar(http.MethodGet, first, nil, http.StatusOK), "menü")
	harness.Equal(t, "renamed in case", similar(http.MethodPatch, first, harness.Object{"slug": "MENÜ"}, http.StatusOK), "menü")
	harness.Equal(t, "renamed apart", similar(http.MethodPatch, first, harness.Object{"slug": "Karte"}, http.StatusOK), "")
}
