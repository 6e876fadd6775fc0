package linksuite

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func (s site) newLimit(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "sixty", "url": destination})
	s.Answers(t, "/sixty", "302 "+destination, "User-Agent", "Slackbot-LinkExpanding 1.0")
	harness.Equal(t, "answers before the limit", Answers(t, "/sixty", 50, s.Client, s.other), map[string]int{"302 " + destination: 50})
	s.edit(t, l, harness.Object{"max_clicks": 60})
	AwaitLimit(t, s.Client, l, Limit{Used: 50})
	harness.Equal(t, "answers after it", Answers(t, "/sixty", 30, s.Client, s.other), map[string]int{"302 " + destination: 10, "410": 20})
	s.awaitClicksByRule(t, l, map[string]int64{"": 60})
}

func (s site) fallbackVisits(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "over", "url": destination, "expires_at": time.Now().Add(-time.Hour), "expired_url": fallback})
	harness.Equal(t, "answers while expired", Answers(t, "/over", 5, s.Client, s.other), map[string]int{"302 " + fallback: 5})
	harness.Eventually(t, time.Minute, "the link's total", 5, func() int64 { return harness.Get[harness.Link](t, s.Client, "/links/"+l.ID).Clicks })
	s.edit(t, l, harness.Object{"expires_at": nil, "max_clicks": 3})
	AwaitLimit(t, s.Client, l, Limit{Used: 0})
	harness.Equal(t, "answers with a limit", Answers(t, "/over", 5, s.Client, s.other), map[string]int{"302 " + destination: 3, "302 " + fallback: 2})
	AwaitLimit(t, s.Client, l, Limit{Used: 3})
}
