package ordersuite

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// metadata has a number that a float would change, and text that a file must quote.
const metadata = `{"id":12345678901234567890,"name":"李, \"Li\"\n","seats":[1,2.50]}`

func (s site) upserts(t *testing.T) {
	first := object{"url": page, "title": "Ann", "external_id": "crm/1", "metadata": json.RawMessage(metadata)}
	l := s.Create(t, first)
	harness.Equal(t, "metadata", get(t, s.Client, l.ID).Metadata, metadata)
	call(t, s.Client, "POST /links", first, http.StatusOK)
	refused(t, s.Client, "POST /links", object{"url": page, "external_id": "crm/1"}, http.StatusConflict, "external_id_taken")
	other := s.Create(t, object{"url": page, "external_id": "crm/2"})
	refused(t, s.Client, "PATCH /links/"+other.ID, object{"external_id": "crm/1"}, http.StatusConflict, "external_id_taken")
	refused(t, s.Client, "PATCH /links/"+other.ID, object{"slug": l.Slug}, http.StatusConflict, "slug_taken")

	upsert := object{"url": page + "2", "external_id": "crm/1", "metadata": nil, "upsert": true}
	got := harness.Decode[link](t, s.Call(t, http.MethodPost, "/links", upsert), http.StatusOK)
	harness.Equal(t, "the changed link", []string{got.ID, got.Slug, got.URL, got.Title, string(got.Metadata)}, []string{l.ID, l.Slug, page + "2", "Ann", "{}"})
	call(t, s.Client, "POST /links", upsert, http.StatusOK)
	harness.Equal(t, "history after a repeat", len(harness.Get[harness.List[object]](t, s.Client, "/links/"+l.ID+"/history").Items), 2)

	var statuses []int
	for _, item := range harness.Decode[harness.List[struct{ Status int }]](t, s.Call(t, http.MethodPost, "/links/batch", object{"links": []object{
		{"url": page, "title": "first", "external_id": "crm/3", "upsert": true},
		{"url": page, "title": "second", "external_id": "crm/3", "upsert": true},
		{"url": page, "external_id": "crm/3"},
		{"url": page, "upsert": true},
		{"url": page, "external_id": strings.Repeat("界", 255)},
		{"url": page, "external_id": strings.Repeat("x", 256)},
		{"url": page, "metadata": object{"text": strings.Repeat("x", 2048)}},
		{"url": page, "metadata": []int{1}},
	}}), http.StatusOK).Items {
		statuses = append(statuses, item.Status)
	}
	harness.Equal(t, "a batch", statuses, []int{201, 200, 409, 422, 201, 422, 422, 422})
	harness.Equal(t, "the last upsert of the batch", titles(t, s.Client, "external_id=crm/3"), "second")

	call(t, s.Client, "DELETE /links/"+l.ID, nil, http.StatusNoContent)
	refused(t, s.Client, "POST /links", upsert, http.StatusConflict, "deleted")
	call(t, s.Client, "DELETE /links/"+l.ID+"?purge=true", nil, http.StatusNoContent)
	call(t, s.Client, "POST /links", upsert, http.StatusCreated)
}

func (s site) racingUpserts(t *testing.T) {
	const racers = 12
	replies := make([]harness.Reply, racers)
	var wg sync.WaitGroup
	for i := range racers {
		wg.Go(func() {
			// A failure leaves the status 0, which the count below shows.
			replies[i], _ = s.Send(t.Context(), http.MethodPost, "/links", object{"url": fmt.Sprint(page, i), "title": "one", "external_id": "same", "upsert": true})
		})
	}
	wg.Wait()
	statuses := map[int]int{}
	for i, reply := range replies {
		statuses[reply.Status]++
		harness.Equal(t, "the URL in a racer's answer", harness.Decode[link](t, reply, reply.Status).URL, fmt.Sprint(page, i))
	}
	harness.Equal(t, "statuses", statuses, map[int]int{http.StatusCreated: 1, http.StatusOK: racers - 1})
	harness.Equal(t, "links", titles(t, s.Client, ""), "one")
}

func (s site) roundTrip(t *testing.T) {
	member := s.Invite(t, "editor")
	creator := idOf(t, member)
	for _, format := range []string{"csv", "xlsx", "ndjson"} {
		folder := s.NewFolder(t, object{"name": "=董事会, 2026", "limited": true, "members": []string{creator}})
		l := member.Create(t, object{"url": page, "tags": []string{"mailing"}, "folder_id": folder, "external_id": "-007", "fallback_url": page + "/spare", "metadata": json.RawMessage(metadata)})
		want := get(t, s.Client, l.ID)
		file := string(call(t, s.Client, "GET /exports/links?format="+format, nil, http.StatusOK).Body)
		harness.Equal(t, "unchanged links from "+format, importLinks(t, s.Client, "", file).Unchanged, 1)
		who := call(t, s.Client, "GET /exports/who-clicked?format=ndjson&tag=mailing", nil, http.StatusOK).Body
		harness.Equal(t, "who clicked has both", bytes.Contains(who, []byte(`"external_id":"-007","metadata":`+metadata)), true)

		remove := func(l link) {
			call(t, s.Client, "DELETE /links/"+l.ID+"?purge=true", nil, http.StatusNoContent)
			call(t, s.Client, "DELETE /folders/"+l.FolderID, nil, http.StatusNoContent)
		}
		remove(want)
		harness.Equal(t, "an editor's try at a limited folder", importLinks(t, member, "", file).Rows[0].Code, "invalid_folder")
		harness.Equal(t, "new links in a dry run", importLinks(t, s.Client, "dry_run=true", file).Created, 1)
		harness.Equal(t, "folders after a dry run", len(harness.Get[harness.List[object]](t, s.Client, "/folders").Items), 0)
		harness.Equal(t, "new links from "+format, importLinks(t, s.Client, "", file).Created, 1)

		type folderFields struct {
			ID, Name string
			Limited  bool
		}
		got, folders := harness.Get[harness.List[link]](t, s.Client, "/links").Items[0], harness.Get[harness.List[folderFields]](t, s.Client, "/folders").Items
		harness.Equal(t, "folders", folders, []folderFields{{got.FolderID, "=董事会, 2026", true}})
		want.ID, want.FolderID = got.ID, got.FolderID
		harness.Equal(t, "the link from "+format, got, want)
		remove(got)
	}
}

func (s site) importedIDs(t *testing.T) {
	// A link to the same page with no id must not be taken for anyone's.
	importLinks(t, s.Client, "", "url\n"+page+"\n")
	file := "URL,External ID,Folder,Metadata\n" + page + ",1,Spring,\n" + page + ",2,spring,{}\n" + page + "2,1,,\n" + page + ",3,,[1]\n"
	for i, step := range []struct {
		query string
		want  [3]int
	}{{"dry_run=true", [3]int{2, 0, 2}}, {"", [3]int{2, 0, 2}}, {"", [3]int{0, 2, 2}}, {"link_per_row=true", [3]int{0, 2, 2}}} {
		r := importLinks(t, s.Client, step.query, file)
		harness.Equal(t, fmt.Sprint("created, unchanged and failed in run ", i), [3]int{r.Created, r.Unchanged, r.Failed}, step.want)
		harness.Equal(t, "refusals", []string{r.Rows[2].Code, r.Rows[3].Code}, []string{"external_id_taken", "invalid_metadata"})
	}
	harness.Equal(t, "folders", len(harness.Get[harness.List[object]](t, s.Client, "/folders").Items), 1)

	// A file whose columns went unread, as in the first release, finds its links once they are read.
	file = "url,external_id,folder\n" + page + "3,7,Autumn\n" + page + "3,8,Autumn\n"
	harness.Equal(t, "links without the columns", importLinks(t, s.Client, "link_per_row=true&map=external_id:&map=folder:", file).Created, 2)
	again := importLinks(t, s.Client, "link_per_row=true", file)
	harness.Equal(t, "with the columns", []any{again.Unchanged, again.Rows[1].Code}, []any{2, "settings_ignored"})
}
