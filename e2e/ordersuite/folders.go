package ordersuite

import (
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) access(t *testing.T) {
	member := s.Invite(t, "editor")
	id := idOf(t, member)
	folder := member.NewFolder(t, object{"name": "Board"})
	l := member.Create(t, object{"url": page, "title": "minutes", "folder_id": folder})
	refused(t, member, "POST /folders", object{"name": " BOARD "}, http.StatusConflict, "name_taken")
	refused(t, member, "PATCH /folders/"+folder, object{"limited": true}, http.StatusForbidden, "forbidden")
	refused(t, s.Client, "PATCH /folders/"+folder, object{"members": []string{"key-1"}}, http.StatusUnprocessableEntity, "invalid_members")
	refused(t, s.Client, "PATCH /folders/"+folder, object{"add_members": []string{"key-1"}}, http.StatusUnprocessableEntity, "invalid_members")
	for _, field := range []string{"add_members", "remove_members"} {
		refused(t, member, "PATCH /folders/"+folder, object{field: []string{id}}, http.StatusForbidden, "forbidden")
	}
	other := idOf(t, s.Invite(t, "editor"))

	for _, step := range []struct {
		change object
		want   string
	}{
		{object{"limited": true}, ""},
		{object{"members": []string{id, id}}, "minutes"},
		{object{"name": "Directors"}, "minutes"},
		{object{"members": []string{}}, ""},
		{object{"add_members": []string{id}}, "minutes"},
		{object{"add_members": []string{id, other}}, "minutes"},
		{object{"remove_members": []string{other, "key-1"}}, "minutes"},
		{object{"remove_members": []string{id}}, ""},
		{object{"add_members": []string{other}}, ""},
		{object{"limited": false}, "minutes"},
		{object{"limited": true, "members": []string{id}}, "minutes"},
	} {
		call(t, s.Client, "PATCH /folders/"+folder, step.change, http.StatusOK)
		harness.Equal(t, "the member's list", titles(t, member, ""), step.want)
		harness.Equal(t, "the owner's list", titles(t, s.Client, ""), "minutes")
	}

	call(t, s.Client, "DELETE /members/"+id, nil, http.StatusNoContent)
	harness.Equal(t, "members after one left", harness.Get[harness.List[struct{ Members []string }]](t, s.Client, "/folders").Items[0].Members, []string{})

	call(t, s.Client, "DELETE /links/"+l.ID, nil, http.StatusNoContent)
	refused(t, s.Client, "DELETE /folders/"+folder, nil, http.StatusConflict, "folder_not_empty")
	call(t, s.Client, "DELETE /links/"+l.ID+"?purge=true", nil, http.StatusNoContent)
	call(t, s.Client, "DELETE /folders/"+folder, nil, http.StatusNoContent)
	refused(t, s.Client, "POST /links", object{"url": page, "folder_id": folder}, http.StatusUnprocessableEntity, "invalid_folder_id")
}

func (s site) folderStatistics(t *testing.T) {
	ads, mail := s.NewFolder(t, object{"name": "Ads"}), s.NewFolder(t, object{"name": "Mail"})
	var clicks []harness.PastClick
	var last harness.Link
	for folder, n := range map[string]int{ads: 1, mail: 2, "": 4} {
		l := s.Create(t, object{"url": page, "folder_id": folder})
		for i := range n {
			clicks = append(clicks, harness.PastClick{Slug: l.Slug, Time: time.Now().Add(-time.Duration(i+1) * time.Hour), IP: "192.0.2.1"})
		}
		if folder == "" {
			last = l
		}
	}
	s.AddPastClicks(t, clicks)
	for query, want := range map[string]int64{
		"folder=" + ads: 1, "folder=" + ads + "&folder=" + mail: 3, "folder=": 4, "folder=&folder=" + ads: 5,
		"folder.not=" + mail: 5, "folder.not=": 3, "folder.not=&folder.not=" + ads: 2,
	} {
		harness.Equal(t, query, harness.Get[harness.Summary](t, s.Client, "/stats/summary?"+query).Clicks, want)
	}
	call(t, s.Client, "PATCH /links/"+last.ID, object{"folder_id": ads}, http.StatusOK)
	type row struct {
		Value, Label string
		Clicks       int
	}
	harness.Equal(t, "by folder, after a move", harness.Get[harness.List[row]](t, s.Client, "/stats/breakdown?by=folder").Items, []row{{ads, "Ads", 5}, {mail, "Mail", 2}})
}

func (s site) lists(t *testing.T) {
	key, folder := s.NewKey(t, false), s.NewFolder(t, object{"name": "Mail"})
	s.Create(t, object{"url": page, "title": "a", "tags": []string{"team"}})
	b := key.Create(t, object{"url": page, "title": "b", "tags": []string{"personal", "team"}, "folder_id": folder, "external_id": "B"})
	key.Create(t, object{"url": page, "title": "c", "external_id": "b"})
	s.Create(t, object{"url": page, "title": "d", "folder_id": folder, "archived": true})
	for query, want := range map[string]string{
		"": "c b a", "tag.not=personal": "c a", "tag.not=personal&tag.not=team": "c", "tag=team&tag.not=personal": "a",
		"folder=" + folder: "b", "folder=none": "c a", "folder=" + folder + "&status=archived": "d",
		"created_by=me": "a", "created_by=" + get(t, key, b.ID).CreatedBy: "c b", "created_by=me&folder=" + folder: "",
		"external_id=B": "b", "external_id=b": "c", "external_id=x": "", "external_id=b&tag=team": "",
	} {
		harness.Equal(t, query, titles(t, s.Client, query), want)
		type count struct {
			Count int
			Exact bool
		}
		harness.Equal(t, "the count of "+query, harness.Get[count](t, s.Client, "/links/count?"+query), count{(len(want) + 1) / 2, true})
	}
	refused(t, key, "GET /links?external_id=", nil, http.StatusUnprocessableEntity, "invalid_external_id")
	refused(t, key, "GET /links?created_by=ann", nil, http.StatusUnprocessableEntity, "invalid_created_by")
}
