package single

import (
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/auditsuite"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheAuditLogRecordsWhatHappenedAndOutlastsARestore(t *testing.T) {
	t.Parallel()
	source, target := harness.Serve(t, "--outbound-allow=127.0.0.0/8"), harness.Prepare(t, "serve")
	auditsuite.Log(t, source.Client)
	auditsuite.Moderation(t, source.Client)
	auditsuite.Deletion(t, source.Client, source.Client)

	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "users", nil, "backup", "--server", source.AdminURL, "--api-key", harness.Key, archive)
	harness.Succeeds(t, "users", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	harness.Equal(t, "the log", harness.Get[any](t, target.Client, "/admin/audit"), harness.Get[any](t, source.Client, "/admin/audit"))
	target.Call(t, "POST", "/links", harness.Object{"url": "https://example.com/mine", "slug": "flyer"}).Expect(t, 409)
}

func TestTheAdminCarriesOnAfterDeletingTheFirstWorkspace(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	admin := p.SetUp(t)
	name := harness.Get[struct{ Name string }](t, admin, "/workspace").Name
	admin.Call(t, "DELETE", "/workspaces/1", harness.Object{"name": name}).Expect(t, 204)
	p.Kill()
	harness.Must(t, p.Start())

	p.Call(t, "GET", "/links", nil).Expect(t, 401)
	admin.Call(t, "GET", "/admin/audit", nil).Expect(t, 200)
	made := harness.Decode[struct{ ID string }](t, admin.Call(t, "POST", "/workspaces", harness.Object{"name": "Anew"}), 201)
	harness.Equal(t, "the new workspace's id", made.ID, "2")
	admin.Invite(t, "editor").Create(t, harness.Object{"url": "https://example.com/"})
	harness.Must(t, p.Stop())
	harness.Fails(t, "first workspace has been deleted", nil, "export", "links", "--data", p.Data, filepath.Join(t.TempDir(), "links.csv"))
}
