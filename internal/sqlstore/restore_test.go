package sqlstore

import (
	"database/sql"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func TestBackupsKnowEveryTableThatMigrationsMake(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		all, allErr := s.tables(s.reader)
		own, ownErr := s.ownTables(s.reader)
		all = slices.DeleteFunc(all, func(table string) bool { return table == versionsTable || table == "sqlite_sequence" })
		if err := errors.Join(allErr, ownErr); err != nil || !slices.Equal(all, own) {
			t.Fatalf("the store has %v, and a backup would take %v: %v", all, own, err)
		}
	})
}

func TestARestoreCanBeginAgainAtAnOlderSchemaAndSparesOtherPrograms(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		rows := [][]sql.NullString{{{String: "k", Valid: true}, {String: "v", Valid: true}}}
		columns := []string{"name", "value"}
		err := s.writer.Exec("CREATE TABLE neighbour (name TEXT, value TEXT)").Error
		for range 2 {
			err = errors.Join(err, s.BeginRestore(ctx, "sum", 1), s.LoadRows(ctx, "settings", columns, rows))
		}
		during, duringErr := s.UnfinishedRestore(ctx)
		if err = errors.Join(err, duringErr, s.EndRestore(ctx)); err != nil {
			t.Fatal(err)
		}
		after, _ := s.UnfinishedRestore(ctx)
		version, _ := s.SchemaVersion(ctx)
		tables, _ := s.tables(s.reader)
		if during != "sum" || after != "" || version != 1 || slices.Contains(tables, "users") || !slices.Contains(tables, "neighbour") {
			t.Fatalf("marked %q and then %q, at version %d, with %v", during, after, version, tables)
		}
		if at, err := s.RestoredAt(ctx); err != nil || time.Since(at) > time.Hour {
			t.Fatalf("the restore ended at %v: %v", at, err)
		}
		if s.LoadRows(ctx, "neighbour", columns, rows) == nil {
			t.Fatal("an archive can write to another program's table")
		}
	})
}

func TestARestoreSkipsTheAlertsThatAreDueAndNoOthers(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx, now := newLinkFixture(t, s, shortcode.Sequence), t.Context(), time.Now()
		links := []*link.Link{
			{Slug: "near", Settings: link.Settings{ExpiresAt: now.Add(time.Hour)}},
			{Slug: "along", Settings: link.Settings{ExpiresAt: now.Add(90 * time.Hour)}},
			{Slug: "later", Settings: link.Settings{ExpiresAt: now.Add(100 * time.Hour)}},
			{Slug: "broken"},
			{Slug: "limited"},
		}
		for _, l := range links {
			l.Workspace, l.Domain = 1, 1
		}
		f.ok(s.InsertLinks(ctx, links, nil, link.Entry{At: now, Action: link.Created}))
		f.ok(s.writer.Exec("UPDATE links SET broken_at = 5 WHERE slug = 'broken'").Error)
		f.ok(s.writer.Exec("UPDATE links SET max_clicks = 10, used_clicks = 9 WHERE slug = 'limited'").Error)
		untoldAfterRestore := func(limits bool) (slugs []string) {
			f.ok(s.ChangeAlertSettings(ctx, 1, now, func(a *alert.Settings) ([]outbox.Event, error) {
				a.Expiry, a.CheckDestinations, a.Limits = true, true, limits
				return nil, nil
			}))
			f.ok(s.writer.Exec("CREATE TABLE " + restoreTable + " (checksum TEXT)").Error)
			f.ok(s.EndRestore(ctx))
			for _, kind := range []alert.Kind{alert.Expiry, alert.Broken, alert.Limit} {
				q := alert.DueQuery(1, kind, now).Covered()
				q.ExpiresBy = now.AddDate(1, 0, 0)
				untold, err := s.UntoldLinks(ctx, q)
				f.ok(err)
				slugs = append(slugs, convert(untold, func(l link.Link) string { return l.Slug })...)
			}
			return slugs
		}
		f.equal("with no alerts of limits", untoldAfterRestore(false), []string{"later", "limited"})
		f.equal("with them", untoldAfterRestore(true), []string{"later"})
	})
}
