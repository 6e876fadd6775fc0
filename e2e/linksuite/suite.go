// Package linksuite holds the black-box tests of links that must pass on one machine and in a cluster alike.
package linksuite

import (
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const (
	destination = "https://example.com/offer"
	fallback    = "https://example.com/late"
)

// site calls the API and visits one redirector. other visits a second one, if the install has two.
type site struct {
	harness.Client
	other harness.Client
}

// Run runs the tests side by side. The two clients share an API, and may visit different redirectors.
func Run(t *testing.T, first, second harness.Client) {
	s := site{first, second}
	for name, test := range map[string]func(*testing.T){
		"a new limit counts the clicks just before it":                s.newLimit,
		"visits sent to the fallback use up no limit":                 s.fallbackVisits,
		"a double tap on Continue is one visit":                       s.doubleTap,
		"a double tap gives both requests one click id":               s.doubleTapWithoutLimit,
		"a purge from a stale bin erases nothing":                     s.stalePurge,
		"rules get names of their own and match languages by meaning": s.rules,
		"a slug that differs only in case is pointed out":             s.similarSlug,
		"adding and removing tags leaves the others":                  s.tagChanges,
		"a bulk change reports only the links that changed":           s.bulkReport,
		"an excluded network gives own traffic":                       s.ownTraffic,
		"one request gives a scanner away":                            s.signs,
		"a scanner uses no limit, and a person has a button":          s.scannersAtALimit,
		"the button works after the link has changed":                 s.staleButton,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// Limit is what the API says of a link's click limit.
type Limit struct {
	Used     int64 `json:"used_clicks"`
	Counting bool  `json:"counting"`
}

// AwaitLimit waits until the API says this of a link.
func AwaitLimit(t *testing.T, c harness.Client, l harness.Link, want Limit) {
	t.Helper()
	harness.Eventually(t, time.Minute, "the limit", want, func() Limit { return harness.Get[Limit](t, c, "/links/"+l.ID) })
}

// Answers visits a path n times, at each client in turn, and counts the answers.
func Answers(t *testing.T, path string, n int, clients ...harness.Client) map[string]int {
	t.Helper()
	answers := map[string]int{}
	for i := range n {
		answers[clients[i%len(clients)].Visit(t, path).Answer()]++
	}
	return answers
}

func (s site) edit(t *testing.T, l harness.Link, fields harness.Object) {
	t.Helper()
	s.Call(t, http.MethodPatch, "/links/"+l.ID, fields).Expect(t, http.StatusOK)
}

func (s site) awaitClicksByRule(t *testing.T, l harness.Link, want map[string]int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "clicks by rule", want, func() map[string]int64 { return s.ClicksBy(t, "rule", "link="+l.ID) })
}
