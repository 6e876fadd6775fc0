// Package ordersuite holds the black-box tests of folders, external ids, tags and bulk edits that must pass on one machine
// and in a cluster alike. A feature that reads links or clicks adds itself to hidden.go.
package ordersuite

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type object = harness.Object

const page = "https://example.com/page"

// site is the owner of a new workspace.
type site struct{ harness.Client }

// Run runs the tests side by side, each in a workspace of its own. admin must hold the initial key.
func Run(t *testing.T, admin harness.Client) {
	for name, test := range map[string]func(site, *testing.T){
		"a limited folder changes nothing that others can read": site.hidden,
		"access to a folder follows its members at once":        site.access,
		"statistics can be filtered and grouped by folder":      site.folderStatistics,
		"an external id is unique, and an upsert finds it":      site.upserts,
		"racing upserts make one link":                          site.racingUpserts,
		"lists are filtered and counted":                        site.lists,
		"reports and views follow a renamed or merged tag":      site.tags,
		"a replacement does what its preview showed":            site.replacements,
		"links are moved, given an expiry and duplicated":       site.bulkEdits,
		"a workspace keeps UTM templates":                       site.templates,
		"every new field survives an export and an import":      site.roundTrip,
		"an import gives each external id one link, once":       site.importedIDs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(site{admin.NewWorkspace(t, "Order")}, t)
		})
	}
}

// link has the fields of a link that these tests look at.
type link struct {
	ID, Slug, URL, Title string
	Tags                 []string
	FolderID             string `json:"folder_id"`
	ExternalID           string `json:"external_id"`
	CreatedBy            string `json:"created_by"`
	ExpiresAt            string `json:"expires_at"`
	HasPassword          bool   `json:"has_password"`
	FallbackURL          string `json:"fallback_url"`
	Metadata             rawJSON
	Rules                []struct{ URL string }
}

// rawJSON keeps a value as it was written.
type rawJSON string

func (r *rawJSON) UnmarshalJSON(text []byte) error {
	*r = rawJSON(text)
	return nil
}

type importReport struct {
	Created, Unchanged, Failed int
	Rows                       []struct {
		Code     string
		ShortURL string `json:"short_url"`
	}
}

func get(t *testing.T, c harness.Client, id string) link {
	t.Helper()
	return harness.Get[link](t, c, "/links/"+id)
}

// titles returns the titles of a list's links in order, with spaces between them.
func titles(t *testing.T, c harness.Client, query string) string {
	t.Helper()
	var found []string
	for _, l := range harness.Get[harness.List[link]](t, c, "/links?"+query).Items {
		found = append(found, l.Title)
	}
	return strings.Join(found, " ")
}

// made posts a body that makes something, and returns its id.
func made(t *testing.T, c harness.Client, path string, body any) string {
	t.Helper()
	return harness.Decode[struct{ ID string }](t, c.Call(t, http.MethodPost, path, body), http.StatusCreated).ID
}

// call sends a request such as "GET /links", and fails the test unless the answer has the status.
func call(t *testing.T, c harness.Client, request string, body any, status int) harness.Reply {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	reply := c.Call(t, method, path, body)
	if reply.Status != status {
		t.Fatalf("%s: got %d, want %d: %.500s", request, reply.Status, status, reply.Body)
	}
	return reply
}

func refused(t *testing.T, c harness.Client, request string, body any, status int, code string) {
	t.Helper()
	harness.Equal(t, request, harness.Decode[harness.Problem](t, call(t, c, request, body, status), status).Code, code)
}

func importLinks(t *testing.T, c harness.Client, query, file string) importReport {
	t.Helper()
	return harness.Decode[importReport](t, c.Call(t, http.MethodPost, "/imports/links?"+query, strings.NewReader(file)), http.StatusOK)
}

// idOf returns what a link's created_by and a folder's members call a user or a key.
func idOf(t *testing.T, c harness.Client) string {
	t.Helper()
	id := c.Create(t, object{"url": page, "reuse": false}).ID
	creator := get(t, c, id).CreatedBy
	call(t, c, "DELETE /links/"+id+"?purge=true", nil, http.StatusNoContent)
	return creator
}
