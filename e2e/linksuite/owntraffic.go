package linksuite

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) awaitClicksByReason(t *testing.T, l harness.Link, want map[string]int64) {
	t.Helper()
	harness.Eventually(t, time.Minute, "clicks by reason", want, func() map[string]int64 {
		return s.ClicksBy(t, "bot_reason", "traffic=all&link="+l.ID)
	})
}

func (s site) ownTraffic(t *testing.T) {
	type settings struct {
		Name     string
		Networks []string `json:"excluded_networks"`
	}
	change := func(fields harness.Object) harness.Reply { return s.Call(t, http.MethodPatch, "/workspace", fields) }
	l := s.Create(t, harness.Object{"slug": "team", "url": destination})
	visit := func(addresses ...string) {
		for _, address := range addresses {
			s.other.Answers(t, "/team", "302 "+destination, "X-Forwarded-For", address)
		}
	}
	visit("203.0.113.9")
	s.awaitClicksByReason(t, l, map[string]int64{"": 1})

	want := harness.Get[settings](t, s.Client, "/workspace")
	want.Networks = []string{"203.0.113.0/24", "2001:db8:1::/48", "198.51.100.7"}
	typed := []string{" 203.0.113.77/24 ", "2001:DB8:1::/48", "::ffff:198.51.100.7", "::ffff:203.0.113.0/120"}
	harness.Equal(t, "saved", harness.Decode[settings](t, change(harness.Object{"excluded_networks": typed}), http.StatusOK), want)

	var tooMany []string
	for i := range 101 {
		tooMany = append(tooMany, fmt.Sprint("192.0.2.", i))
	}
	for _, bad := range [][]string{{"office"}, {""}, {"203.0.113.0/33"}, {"0.0.0.0/0"}, {"::ffff:0:0/96"}, tooMany} {
		refusal := harness.Decode[harness.Problem](t, change(harness.Object{"name": "Other", "excluded_networks": bad}), http.StatusUnprocessableEntity)
		harness.Equal(t, "the refusal of "+bad[0], refusal.Code, "invalid_excluded_networks")
	}
	harness.Equal(t, "after refusals", harness.Get[settings](t, s.Client, "/workspace"), want)
	harness.Equal(t, "after a rename", harness.Decode[settings](t, change(harness.Object{"name": want.Name}), http.StatusOK), want)

	visit("203.0.113.9", "2001:db8:1::5", "198.51.100.7", "198.51.100.8")
	s.AddPastClicks(t, []harness.PastClick{{Slug: "team", Time: time.Now().Add(-time.Minute), IP: "203.0.113.200"}})
	s.awaitClicksByReason(t, l, map[string]int64{"": 2, "own_traffic": 4})

	change(harness.Object{"excluded_networks": []string{}}).Expect(t, http.StatusOK)
	visit("203.0.113.9")
	s.awaitClicksByReason(t, l, map[string]int64{"": 3, "own_traffic": 4})
}
