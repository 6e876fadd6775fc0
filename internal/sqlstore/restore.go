package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"
)

// restoreTable exists only while a restore is unfinished. No migration makes it, since it outlasts all that they make.
const restoreTable = "unfinished_restore"

// maxParameters is under SQLite's limit for one statement.
const maxParameters = 30_000

var tableCreation = regexp.MustCompile(`(?i)CREATE TABLE (?:IF NOT EXISTS )?(\w+)`)

// Holdings names something that people have put into the store, or returns "". A first start, which makes secrets and
// perhaps the initial key, leaves it empty.
func (s *Store) Holdings(ctx context.Context) (string, error) {
	for _, check := range []struct{ what, query string }{
		// Clicks of a purged link may still be in Kafka, so its id counts as taken.
		{"links", "SELECT value FROM counters WHERE name = 'links'"},
		{"users", "SELECT COUNT(*) FROM users"},
		{"domains", "SELECT COUNT(*) - 1 FROM domains"},
		{"workspaces", "SELECT COUNT(*) - 1 FROM workspaces"},
		{"API keys", "SELECT COUNT(*) - 1 FROM api_keys"},
	} {
		var count int64
		if err := s.read(ctx).Raw(check.query).Scan(&count).Error; err != nil || count > 0 {
			return check.what, err
		}
	}
	return "", nil
}

// UnfinishedRestore returns the checksum of an archive whose restore has begun and not ended, or "".
func (s *Store) UnfinishedRestore(ctx context.Context) (checksum string, err error) {
	tables, err := s.tables(s.read(ctx))
	if err == nil && slices.Contains(tables, restoreTable) {
		err = s.read(ctx).Raw("SELECT checksum FROM " + restoreTable).Scan(&checksum).Error
	}
	return checksum, err
}

// BeginRestore notes an archive's checksum, and replaces every table with an empty one of the archive's schema.
func (s *Store) BeginRestore(ctx context.Context, checksum string, schema int64) error {
	replaced, err := s.identities(ctx)
	if err != nil {
		return err
	}
	if err := s.write(ctx).Exec("CREATE TABLE IF NOT EXISTS " + restoreTable + " (checksum VARCHAR(64) NOT NULL)").Error; err != nil {
		return err
	}
	if err := s.write(ctx).Exec("INSERT INTO "+restoreTable+" VALUES (?)", checksum).Error; err != nil {
		return err
	}
	tables, err := s.ownTables(s.read(ctx))
	if err != nil {
		return err
	}
	if err := s.dropTables(ctx, append(tables, versionsTable)); err != nil {
		return err
	}
	if err := s.migrateTo(ctx, schema); err != nil {
		return err
	}
	if tables, err = s.ownTables(s.read(ctx)); err != nil {
		return err
	}
	// Migrations add a few rows, such as the first workspace, and the archive brings its own.
	for _, table := range tables {
		if err := s.write(ctx).Exec("DELETE FROM " + quoted(table)).Error; err != nil {
			return err
		}
	}
	return s.setSetting(ctx, replacedInstalls, strings.Join(replaced, " "))
}

// identities returns every identity that the store has had. It keeps those of earlier restores, since one may have been
// interrupted.
func (s *Store) identities(ctx context.Context) ([]string, error) {
	replaced, err := s.ReplacedInstalls(ctx)
	if err != nil {
		return nil, err
	}
	present, err := s.setting(ctx, "secret.install")
	if present != "" && !slices.Contains(replaced, present) {
		replaced = append(replaced, present)
	}
	return replaced, err
}

// ownTables returns the tables that migrations have made. A MySQL database may hold another program's beside them,
// which a backup must not read and a restore must not drop.
func (s *Store) ownTables(tx *gorm.DB) ([]string, error) {
	files, err := fs.Glob(migrations, "migrations/mysql/*.sql")
	if err != nil {
		return nil, err
	}
	own := map[string]bool{}
	for _, file := range files {
		text, err := fs.ReadFile(migrations, file)
		if err != nil {
			return nil, err
		}
		for _, match := range tableCreation.FindAllSubmatch(text, -1) {
			own[string(match[1])] = true
		}
	}
	tables, err := s.tables(tx)
	return slices.DeleteFunc(tables, func(table string) bool { return !own[table] }), err
}

// dropTables drops all of the tables or none, so that a crash leaves a store that opens.
func (s *Store) dropTables(ctx context.Context, tables []string) error {
	names := convert(tables, quoted)
	if s.mysql {
		return s.write(ctx).Exec("DROP TABLE " + strings.Join(names, ", ")).Error
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		return tx.Exec("DROP TABLE " + strings.Join(names, "; DROP TABLE ")).Error
	})
}

func (s *Store) migrateTo(ctx context.Context, version int64) error {
	provider, err := migrator(s.pools[0], s.mysql)
	if err == nil {
		_, err = provider.UpTo(ctx, version)
	}
	return err
}

// LoadRows adds rows of an archive to a table.
func (s *Store) LoadRows(ctx context.Context, table string, columns []string, rows [][]sql.NullString) error {
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES ", quoted(table), strings.Join(convert(columns, quoted), ", "))
	tuple := "(?" + strings.Repeat(", ?", len(columns)-1) + ")"
	err := s.transact(ctx, func(tx *gorm.DB) error {
		types, err := s.columnTypes(tx, table, columns)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(rows, min(rowsPerStatement, maxParameters/len(columns)+1)) {
			values, err := typed(some, types)
			if err != nil {
				return err
			}
			// gorm would take a blob for a list of values.
			if _, err := tx.Statement.ConnPool.ExecContext(ctx, insert+tuple+strings.Repeat(", "+tuple, len(some)-1), values...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("restore %s: %w", table, err)
	}
	return nil
}

func (s *Store) columnTypes(tx *gorm.DB, table string, columns []string) ([]*sql.ColumnType, error) {
	own, err := s.ownTables(tx)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(own, table) {
		return nil, fmt.Errorf("the archive's schema has no table %q", table)
	}
	rows, err := tx.Raw(fmt.Sprintf("SELECT %s FROM %s LIMIT 0", strings.Join(convert(columns, quoted), ", "), quoted(table))).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if err := rows.Err(); err != nil {
		return nil, err
	}
	return rows.ColumnTypes()
}

// typed gives values the types of their columns. SQLite would store a hash as text, which then equals no blob.
func typed(rows [][]sql.NullString, types []*sql.ColumnType) ([]any, error) {
	names := convert(types, (*sql.ColumnType).DatabaseTypeName)
	values := make([]any, 0, len(rows)*len(types))
	for _, row := range rows {
		for i, value := range row {
			switch name := names[i]; {
			case !value.Valid:
				values = append(values, nil)
			case strings.Contains(name, "INT"):
				number, err := strconv.ParseInt(value.String, 10, 64)
				if err != nil {
					return nil, fmt.Errorf("%s is not a number", types[i].Name())
				}
				values = append(values, number)
			case strings.Contains(name, "BLOB"), strings.Contains(name, "BINARY"):
				values = append(values, []byte(value.String))
			default:
				values = append(values, value.String)
			}
		}
	}
	return values, nil
}

// EndRestore notes that the restore is complete.
func (s *Store) EndRestore(ctx context.Context) error {
	if err := s.endCursors(ctx); err != nil {
		return err
	}
	if err := s.restartSchedules(ctx); err != nil {
		return err
	}
	if err := s.restartFeeds(ctx); err != nil {
		return err
	}
	if err := s.skipDueAlerts(ctx); err != nil {
		return err
	}
	if err := s.setSetting(ctx, restoredAt, time.Now().UTC().Format(time.RFC3339Nano)); err != nil {
		return err
	}
	return s.dropTables(ctx, []string{restoreTable})
}

// RestoredAt returns when a backup was last restored into the store, or zero.
func (s *Store) RestoredAt(ctx context.Context) (time.Time, error) {
	text, err := s.setting(ctx, restoredAt)
	if err != nil || text == "" {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, text)
}

// quoted is a name as both databases accept it.
func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
