// Package appsuite holds the black-box tests of aliases, forwarded paths, verification files and app links that must pass
// on one machine and in a cluster alike.
package appsuite

import (
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type object = harness.Object

const docs = "https://example.com/docs"

// site is the owner of a new workspace, who visits one redirector. other visits a second one, if the install has two.
type site struct {
	harness.Client
	admin, other harness.Client
}

// Run runs the tests side by side. The two clients share an API, and admin holds the initial key.
func Run(t *testing.T, admin, other harness.Client) {
	for name, test := range map[string]func(site, *testing.T){
		"a renamed link answers at its old slug, until that is freed": site.aliases,
		"a slug and an alias never race into two links":               site.racingAliases,
		"an alias tells nothing of a hidden link":                     site.hiddenAlias,
		"a path is forwarded, and a mailer's query is understood":     site.paths,
		"rules and variants inherit UTM values":                       site.inheritance,
		"a domain serves its own verification files":                  site.files,
		"each phone gets its way into the app, as one click":          site.appLinks,
		"an opened app learns where an unguarded link leads":          site.opens,
		"an opened app gets past no guard":                            site.guardedOpens,
		"a retried open of a locked link that has ended is one click": site.lateOpens,
		"the fields survive an export and an import":                  site.roundTrip,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(site{admin.NewWorkspace(t, "Apps"), admin, other}, t)
		})
	}
}

// Kept are the fields of a link that this suite is about, as JSON has them.
type Kept struct {
	Slug        string
	Aliases     []string
	ForwardPath bool   `json:"forward_path"`
	InheritUTM  bool   `json:"inherit_utm"`
	OpenApp     object `json:"open_app"`
	Rules       []object
}

func (s site) edit(t *testing.T, l harness.Link, fields object) Kept {
	t.Helper()
	return harness.Decode[Kept](t, s.Call(t, http.MethodPatch, "/links/"+l.ID, fields), http.StatusOK)
}

func (s site) refused(t *testing.T, method, path string, body object, status int, field string) {
	t.Helper()
	harness.Equal(t, "the refused field", harness.Decode[harness.Problem](t, s.Call(t, method, path, body), status).Field, field)
}

// await waits until both redirectors give an answer. It asks as a bot, so that it adds no click.
func (s site) await(t *testing.T, path, want string) {
	t.Helper()
	for _, c := range []harness.Client{s.Client, s.other} {
		harness.Eventually(t, time.Minute, path, want, func() string { return c.Visit(t, path, "User-Agent", "curl/8").Answer() })
	}
}

func (s site) awaitClicks(t *testing.T, by, link string, want map[string]int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "clicks by "+by, want, func() map[string]int64 { return s.ClicksBy(t, by, "link="+link) })
}
