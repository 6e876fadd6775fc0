package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/erasure"
	"github.com/hoptrail/hoptrail/internal/link"
)

// ofTheInstance are the tables that hold no workspace's rows.
var ofTheInstance = []string{
	"settings", "counters", "leases", "salts", "jobs", "stage_reports", "topic_positions", "blocked_hosts", "link_changes",
	"users", "sessions", "recovery_codes", "tickets", "identities",
}

// erasedClicks stands for the click store, which is down while it has an error.
type erasedClicks struct {
	err   error
	calls int
}

func (c *erasedClicks) EraseWorkspace(context.Context, int64) error {
	c.calls++
	return c.err
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rowsOf(t *testing.T, s *Store, table, where string, args ...any) (n int64) {
	t.Helper()
	succeed(t, s.read(t.Context()).Table(table).Where(where, args...).Count(&n).Error)
	return n
}

// addRow gives a table a row in which every number is n, and every text is made of it.
func addRow(t *testing.T, s *Store, table string, n int64) {
	t.Helper()
	types, err := s.read(t.Context()).Migrator().ColumnTypes(table)
	succeed(t, err)
	row := map[string]any{}
	for _, column := range types {
		row[column.Name()] = fmt.Sprint(n)
		if column.Name() == "removed" {
			row["removed"] = false
		}
	}
	if err := s.write(t.Context()).Table(table).Create(row).Error; err != nil {
		t.Fatalf("%s: %v", table, err)
	}
}

// ownedWorkspace adds a workspace whose owner has the next id.
func ownedWorkspace(t *testing.T, s *Store, id int64) {
	t.Helper()
	db := s.write(t.Context())
	succeed(t, db.Create(&workspaceRow{ID: id, Name: "Shop", Language: account.English}).Error)
	succeed(t, db.Create(&memberRow{WorkspaceID: id, UserID: id + 1, Role: int(account.Owner)}).Error)
}

func TestDeletingAWorkspaceClearsEveryTableOfItsRowsAndNoOthers(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		const gone, kept = 7, 9
		ctx, now := t.Context(), time.Now()
		tables, err := s.ownTables(s.read(ctx))
		succeed(t, err)
		tables = slices.DeleteFunc(tables, func(table string) bool {
			return slices.Contains(ofTheInstance, table) || table == "workspaces" || table == "links"
		})
		for _, id := range []int64{gone, kept} {
			ownedWorkspace(t, s, id)
			succeed(t, s.write(ctx).Create(&linkRow{ID: id, WorkspaceID: id, DomainID: id, Slug: "own"}).Error)
			for _, table := range tables {
				addRow(t, s, table, id)
			}
		}
		succeed(t, s.DeleteWorkspace(ctx, gone, gone+1, now))
		succeed(t, erasure.Job(s, &erasedClicks{}).Run(ctx, now))

		for _, table := range append(tables, "links") {
			want := map[string]int64{"members": 2, "domains": 3}[table]
			if got := rowsOf(t, s, table, "1 = 1"); got != max(want, 1) {
				t.Errorf("%s has %d rows, and only the other workspace's should stay: give it a workspace_id, or list it in ofTheInstance", table, got)
			}
			if s.read(ctx).Migrator().HasColumn(table, "workspace_id") && rowsOf(t, s, table, "workspace_id = ?", gone) > 0 {
				t.Errorf("%s still has rows of the deleted workspace", table)
			}
		}
		for _, table := range ofTheInstance {
			if s.read(ctx).Migrator().HasColumn(table, "workspace_id") {
				t.Errorf("%s has a workspace_id, so it is not the instance's", table)
			}
		}
		if rowsOf(t, s, "workspaces", "name = 'Shop'") != 1 || rowsOf(t, s, "domains", "id = ? AND removed AND root_url = ''", gone) != 1 {
			t.Error("the workspace's name or its domain is left")
		}
	})
}

func TestAnErasureThatWasCutShortFinishesAndKeepsTheDefaultDomainsSlugs(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		const workspace, count = 7, eraseLinksAtOnce + 100
		ctx, now := t.Context(), time.Now()
		ownedWorkspace(t, s, workspace)
		made := func(workspace int64, slug string) *link.Link {
			return &link.Link{Workspace: workspace, Domain: link.DefaultDomain, Slug: slug, Settings: link.Settings{
				URL: "https://example.com/private", Title: "one two three four", RedirectStatus: 302,
			}}
		}
		var links []*link.Link
		for i := range count {
			links = append(links, made(workspace, fmt.Sprint("s", i)))
		}
		succeed(t, s.InsertLinks(ctx, links, nil, link.Entry{Action: link.Created}))
		succeed(t, s.DeleteWorkspace(ctx, workspace, workspace+1, now))
		stopped := func() {
			t.Helper()
			if l, err := s.LinkAt(ctx, links[0].Address()); err != nil || l.State(now) != link.Missing {
				t.Errorf("the link is %+v (%v)", l, err)
			}
			if err := s.InsertLinks(ctx, []*link.Link{made(1, "s0")}, nil, link.Entry{}); !errors.Is(err, link.ErrTaken) {
				t.Errorf("another workspace that asks for the slug gets %v", err)
			}
		}
		stopped()

		// A process dies after one transaction of each step, and the next finds the click store down.
		steps, err := s.WorkspaceErasure(ctx, workspace)
		succeed(t, err)
		for _, step := range steps {
			_, err := step()
			succeed(t, err)
		}
		if left := rowsOf(t, s, "links", "workspace_id = ?", workspace); left != 100 || rowsOf(t, s, "link_words", "1 = 1") == 0 {
			t.Errorf("one transaction did more than its share, and left %d links", left)
		}
		clicks := &erasedClicks{err: errors.New("down")}
		job := erasure.Job(s, clicks)
		if err := job.Run(ctx, now); err == nil || !strings.Contains(err.Error(), "down") {
			t.Errorf("without the click store, the job reports %v", err)
		}
		clicks.err = nil
		succeed(t, job.Run(ctx, now))
		// A request that was under way adds a link, which the last pass finds.
		succeed(t, s.InsertLinks(ctx, []*link.Link{made(workspace, "late")}, nil, link.Entry{}))
		for _, after := range []time.Duration{time.Minute, time.Hour, 2 * time.Hour} {
			succeed(t, job.Run(ctx, now.Add(after)))
		}
		stopped()
		if bare := rowsOf(t, s, "links", "workspace_id = 0 AND url = '' AND title = ''"); bare != count+1 || clicks.calls != 3 {
			t.Errorf("%d bare slugs are left after %d passes", bare, clicks.calls)
		}
		if left := rowsOf(t, s, "link_words", "1 = 1") + rowsOf(t, s, "link_history", "1 = 1"); left > 0 {
			t.Errorf("%d rows are left", left)
		}
	})
}

func TestAuditEntriesAreKeptForAYearAndFailedSignInsForAMonth(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx, now := t.Context(), time.Now()
		for _, days := range []int{366, 364, 31, 29} {
			for _, action := range []string{"key.created", audit.SignInFailed} {
				event := audit.Event{Action: action, Target: fmt.Sprint(action, " ", days)}
				succeed(t, s.AddAuditEntries(ctx, []audit.Entry{{At: now.AddDate(0, 0, -days), Event: event}}))
			}
		}
		succeed(t, audit.Job(s).Run(ctx, now))
		entries, err := s.AuditEntries(ctx, audit.Instance, audit.Filter{}, 10)
		got := convert(entries, func(e audit.Entry) string { return e.Target })
		if want := []string{"sign_in.failed 29", "key.created 29", "key.created 31", "key.created 364"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q (%v)", got, err)
		}
	})
}
