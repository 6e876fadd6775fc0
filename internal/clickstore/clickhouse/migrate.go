package clickhouse

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

//go:embed migrations
var migrations embed.FS

var errNewerSchema = errors.New("its tables were made by a newer Hoptrail than this one")

// migrate applies the migrations that the database has not had, in the order of their names. ClickHouse has no lock to
// take, so processes that start together all run them, and a migration counts only once it has run to its end.
//
// exec runs a statement on all of the servers, and the one that is furthest behind decides where to start.
func migrate(ctx context.Context, exec func(context.Context, string) error, servers ...ch.Conn) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if err := exec(ctx, "CREATE TABLE IF NOT EXISTS migrations (version Int64) ENGINE = ReplacingMergeTree ORDER BY version"); err != nil {
		return err
	}
	applied := len(names)
	for _, conn := range servers {
		var version int64
		if err := conn.QueryRow(ctx, "SELECT max(version) FROM migrations").Scan(&version); err != nil {
			return err
		}
		if int(version) > len(names) {
			return errNewerSchema
		}
		applied = min(applied, int(version))
	}
	for i := applied; i < len(names); i++ {
		script, err := migrations.ReadFile(names[i])
		if err != nil {
			return err
		}
		for statement := range strings.SplitSeq(fmt.Sprintf("%sINSERT INTO migrations (version) VALUES (%d)", script, i+1), ";\n") {
			if err := exec(ctx, statement); err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
		}
	}
	return nil
}
