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
	p := harness.Serve(t)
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
		"--header", strings.Join(owner.Headers, ": "),
		// One would download from another host, and the other end the session.
		"--exclude-path", "/api/v1/admin/geoip/update", "--exclude-name", "DELETE /api/v1/session",
		"--phases", "examples,fuzzing")
	run.Dir = t.TempDir()
	printed, err := run.CombinedOutput()
	t.Logf("%s", printed)
	harness.Must(t, err)
	// Had the session or its rights ended on the way, the later routes would only have been refused.
	owner.Call(t, "GET", "/keys", nil).Expect(t, 200)
	owner.Call(t, "GET", "/admin/users", nil).Expect(t, 200)
}
