package single

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAnUndeclaredProxyIsPointedOutAndItsVisitorsStayPeople(t *testing.T) {
	t.Parallel()
	type warning struct{ Code, Address string }
	p := harness.Serve(t, "--trusted-proxies", "192.0.2.1")
	warnings := func() []warning {
		return harness.Get[struct{ Warnings []warning }](t, p.Client, "/admin/pipeline").Warnings
	}
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	p.Visit(t, "/"+l.Slug, "X-Forwarded-For", "").Expect(t, http.StatusFound)
	harness.Equal(t, "after a direct visit", warnings(), []warning{})
	for range 3 {
		p.Visit(t, "/"+l.Slug, "X-Forwarded-For", harness.London, "X-Forwarded-Proto", "https").Expect(t, http.StatusFound)
	}
	harness.Equal(t, "after visits through a proxy", warnings(), []warning{{"undeclared_proxy", "127.0.0.1"}})
	p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 4, Visitors: 1})
	harness.Equal(t, "warnings in the log", strings.Count(p.Output(), "to --trusted-proxies"), 1)
}
