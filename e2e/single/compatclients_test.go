package single

import (
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestABitlyClientFindsItsUserAndOnlyItsOwnGroup(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "first.example"}).Expect(t, http.StatusCreated)
	agency := p.NewWorkspace(t, "Agency")
	agency.Call(t, http.MethodPost, "/domains", harness.Object{"host": "go.agency.example"}).Expect(t, http.StatusCreated)
	key := agency.NewKey(t, true).Key
	ask := func(key, path string) harness.Reply {
		reply, err := p.Do(t.Context(), http.MethodGet, p.AdminURL+"/v4/"+path, nil, "Authorization", "Bearer "+key)
		harness.Must(t, err)
		return reply
	}
	type group struct {
		GUID, Name string
		BSDs       []string
	}
	own := group{"2", "Agency", []string{"go.agency.example"}}
	answers(t, ask(key, "user"), 200, `"default_group_guid":"2"`, `"is_active":true`, `"emails":[]`, `+0000"`)
	harness.Equal(t, "groups", harness.Decode[struct{ Groups []group }](t, ask(key, "groups"), 200).Groups, []group{own})
	harness.Equal(t, "the group", harness.Decode[group](t, ask(key, "groups/2"), 200), own)
	answers(t, ask(key, "groups/1"), 404, "NOT_FOUND")
	for _, path := range []string{"user", "groups", "groups/2"} {
		answers(t, ask("wrong", path), 403, "FORBIDDEN")
	}
}

func TestAYOURLSScriptNeverTakesAnErrorForAURL(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"url": "https://example.com/a", "slug": "menu"})
	ask := func(query string) harness.Reply {
		reply, err := p.Do(t.Context(), http.MethodGet, p.AdminURL+"/yourls-api.php?"+query+"&signature="+p.Key, nil)
		harness.Must(t, err)
		return reply
	}
	for query, status := range map[string]int{
		"action=shorturl&url=nonsense": 400, "action=shorturl&url=example.org&keyword=menu": 400, "action=dance": 400,
		"action=expand&shorturl=gone": 404, "action=shorturl&url=example.org&signature=wrong": 403,
	} {
		harness.Equal(t, query, string(ask("format=simple&"+query).Expect(t, status).Body), "")
	}
	harness.Equal(t, "a URL that has its link", string(ask("format=simple&action=shorturl&keyword=menu&url="+l.URL).Body), l.ShortURL)
	answers(t, ask("format=json&action=url-stats&shorturl=gone"), 404, `"statusCode":"404"`, `"errorCode":"404"`)
}
