//go:build tools

package tools

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestNoGeneratedRequestGetsAServerErrorOrAReplyOutsideTheSchema(t *testing.T) {
	t.Parallel()
	tool := filepath.Join(installPython(t, "schemathesis", "testdata/schemathesis.txt"), "schemathesis")
	p := harness.Prepare(t, "serve")
	p.Args = append(p.Args, "--rates-url", p.AdminURL+"/no-rates")
	harness.Must(t, p.Start())
	// The only owner and admin may call every route, and no request can take those rights away.
	owner := p.SetUp(t)
	for _, slug := range []string{"one", "two", "three"} {
		link := owner.Create(t, harness.Object{
			"url": "https://example.com/" + slug, "slug": slug, "tags": []string{"campaign"},
			"variants": []harness.Object{{"url": "https://example.com/a", "weight": 1}, {"url": "https://example.com/b", "weight": 1}},
		})
		owner.Share(t, harness.Object{"link_id": link.ID})
		p.Visit(t, "/"+slug, "X-Forwarded-For", "81.2.69.142").Expect(t, 302)
	}
	p.AwaitSummary(t, "", harness.Summary{Clicks: 3, Visitors: 1})

	config, err := filepath.Abs("testdata/schemathesis.toml")
	harness.Must(t, err)
	run := exec.CommandContext(t.Context(), tool, "--no-color", "--config-file", config, "run", p.AdminURL+"/api/openapi.json",
		"--header", strings.Join(owner.Headers, ": "), "--phases", "examples,fuzzing")
	for _, route := range []string{
		// These would end the session.
		"DELETE /session", "DELETE /me/sessions/{id}",
		// These would have the server look up or dial a host that was made up.
		"POST /admin/geoip/update", "POST /webhooks", "POST /previews", "POST /links/{id}/preview", "PATCH /alerts", "POST /domains/{id}/check",
	} {
		run.Args = append(run.Args, "--exclude-name", strings.Replace(route, " ", " /api/v1", 1))
	}
	run.Dir = t.TempDir()
	printed, err := run.CombinedOutput()
	t.Logf("%s", printed)
	harness.Must(t, err)
	// Had the session or its rights ended on the way, the later routes would only have been refused.
	owner.Call(t, "GET", "/keys", nil).Expect(t, 200)
	owner.Call(t, "GET", "/admin/users", nil).Expect(t, 200)
}
