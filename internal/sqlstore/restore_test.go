package sqlstore

import (
	"database/sql"
	"errors"
	"slices"
	"testing"
	"time"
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
