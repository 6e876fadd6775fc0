package single

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
	"github.com/hoptrail/hoptrail/e2e/mailsuite"
)

func TestAViewOrAWorkspaceIsSharedOnOneMachine(t *testing.T) {
	t.Parallel()
	mailsuite.SharedReports(t, harness.Serve(t).Client)
}

func TestWithoutMailAReportReachesAWebhookAndARestoreSendsNoneAgain(t *testing.T) {
	t.Parallel()
	source, target := prepareForWebhooks(t), prepareForWebhooks(t)
	harness.Must(t, source.Start())
	h := hooksuite.Add(t, source.Client, harness.Object{"events": []string{"report"}}, hooksuite.OK)
	view := harness.Decode[harness.Object](t, source.Call(t, "POST", "/views", harness.Object{"name": "All"}), 201)["id"]
	for path, fields := range map[string]harness.Object{
		"/scheduled-reports": {"view_id": view, "every": "day", "emails": []string{"ada@example.com"}},
		"/invitations":       {"role": "viewer", "email": "ada@example.com"},
		"/admin/mail/test":   {"email": "ada@example.com"},
	} {
		harness.Equal(t, path, harness.Decode[harness.Problem](t, source.Call(t, "POST", path, fields), 409).Code, "no_mail")
	}
	id := harness.Decode[struct{ ID string }](t, source.Call(t, "POST", "/scheduled-reports", harness.Object{"view_id": view, "every": "day"}), 201).ID
	locked := source.Share(t, harness.Object{"view_id": view, "password": harness.Password})
	harness.Must(t, source.Stop())
	links, err := sql.Open("sqlite3", filepath.Join(source.Data, "links.sqlite"))
	harness.Must(t, err)
	mailsuite.MakeDue(t, links, id, time.Now().AddDate(0, 0, -3))
	harness.Must(t, links.Close())

	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "", nil, "backup", "--data", source.Data, archive)
	harness.Succeeds(t, "", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	type schedule struct {
		NextAt time.Time  `json:"next_at"`
		SentAt *time.Time `json:"sent_at"`
	}
	var restored schedule
	harness.Eventually(t, time.Minute, "the schedule is in the future", true, func() bool {
		restored = harness.Get[harness.List[schedule]](t, target.Client, "/scheduled-reports").Items[0]
		return restored.NextAt.After(time.Now())
	})
	harness.Equal(t, "an overdue report was sent", restored.SentAt != nil, false)
	target.Call(t, "POST", "/scheduled-reports/"+id+"/send", nil).Expect(t, 202)
	harness.Eventually(t, time.Minute, "requests", 1, func() int { return len(h.Requests()) })
	locked.AdminURL = target.AdminURL
	harness.Equal(t, "the shared report", harness.Decode[harness.Problem](t, locked.Call(t, "GET", "/report", nil), 401).Code, "report_locked")
}
