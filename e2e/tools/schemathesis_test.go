//go:build tools

package tools

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// installSchemathesis returns the path of the pinned version. pip asks no index for what is already installed.
func installSchemathesis(t *testing.T) string {
	venv := filepath.Join(harness.Root(), ".cache", "schemathesis")
	for _, step := range [][]string{
		{"python3", "-m", "venv", venv},
		{filepath.Join(venv, "bin", "pip"), "install", "--quiet", "--disable-pip-version-check", "--requirement", "testdata/schemathesis.txt"},
	} {
		if output, err := exec.CommandContext(t.Context(), step[0], step[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", strings.Join(step, " "), err, output)
		}
	}
	return filepath.Join(venv, "bin", "schemathesis")
}

func TestNoGeneratedRequestGetsAServerErrorOrAReplyOutsideTheSchema(t *testing.T) {
	t.Parallel()
	tool := installSchemathesis(t)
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
	output, err := run.CombinedOutput()
	t.Logf("%s", output)
	harness.Must(t, err)
	// Had the session or its rights ended on the way, the later routes would only have been refused.
	owner.Call(t, "GET", "/keys", nil).Expect(t, 200)
	owner.Call(t, "GET", "/admin/users", nil).Expect(t, 200)
}
