package linksuite

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) tagChanges(t *testing.T) {
	type tagged struct{ Tags []string }
	l := s.Create(t, harness.Object{"slug": "retagged", "url": destination, "tags": []string{"old", "colleague"}})
	s.edit(t, l, harness.Object{"add_tags": []string{" new ", "colleague"}, "remove_tags": []string{"old", "never-there"}})
	harness.Equal(t, "the tags", harness.Get[tagged](t, s.Client, "/links/"+l.ID).Tags, []string{"colleague", "new"})
	s.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"add_tags": []string{"two\nlines"}}).Expect(t, http.StatusUnprocessableEntity)
}

func (s site) bulkReport(t *testing.T) {
	plain := s.Create(t, harness.Object{"slug": "bulk-plain", "url": destination}).ID
	marked := s.Create(t, harness.Object{"slug": "bulk-marked", "url": destination, "tags": []string{"x"}, "archived": true}).ID
	for _, step := range []struct {
		action    string
		ids, want []string
	}{
		{"tag", []string{plain, marked}, []string{plain}},
		{"untag", []string{marked, marked}, []string{marked}},
		{"untag", []string{marked}, []string{}},
		{"archive", []string{plain, marked}, []string{plain}},
		{"delete", []string{marked}, []string{marked}},
		{"restore", []string{plain, marked}, []string{marked}},
		{"purge", []string{plain, plain}, []string{plain}},
	} {
		reply := s.Call(t, http.MethodPost, "/links/bulk", harness.Object{"ids": step.ids, "action": step.action, "tags": []string{"x"}, "report": true})
		harness.Equal(t, "the links changed by "+step.action, harness.Decode[struct{ Changed []string }](t, reply, http.StatusOK).Changed, step.want)
	}
}
