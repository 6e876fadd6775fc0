package single

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/appsuite"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestLinksKeepWorkingAndOpenAppsOnOneMachine(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	appsuite.Run(t, p.Client, p.Client)
}

func TestABackupKeepsAliasesAppsAndVerificationFiles(t *testing.T) {
	t.Parallel()
	source, target, archive := harness.Serve(t), harness.Prepare(t, "serve"), filepath.Join(t.TempDir(), "backup.zst")
	path := "/links/" + source.Create(t, appsuite.Whole("kept")).ID
	want := harness.Get[appsuite.Kept](t, source.Client, path)
	source.Call(t, http.MethodPatch, "/domains/1", harness.Object{"files": harness.Object{"MP_verify_a1.txt": "a1"}}).Expect(t, http.StatusOK)
	source.Kill()
	harness.Succeeds(t, "0 clicks", nil, "backup", "--data", source.Data, archive)
	harness.Succeeds(t, "0 clicks", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	harness.Equal(t, "the link", harness.Get[appsuite.Kept](t, target.Client, path), want)
	target.Answers(t, "/=kept/intro", "302 https://example.com/docs/intro")
	harness.Equal(t, "the file", string(target.Visit(t, "/MP_verify_a1.txt").Body), "a1")
}

func TestAnAliasIsNeverHandedOutAsACode(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--code-strategy=sequence", "--code-alphabet=readable", "--code-length=3")
	first := p.Create(t, harness.Object{"url": "https://example.com/1", "aliases": []string{"aac", "aae"}})
	second := p.Create(t, harness.Object{"url": "https://example.com/2"})
	harness.Equal(t, "the codes", []string{first.Slug, second.Slug}, []string{"aad", "aaf"})
}
