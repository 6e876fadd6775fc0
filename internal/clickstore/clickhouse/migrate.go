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
func migrate(ctx context.Context, conn ch.Conn) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if err := conn.Exec(ctx, "CREATE TABLE IF NOT EXISTS migrations (version Int64) ENGINE = ReplacingMergeTree ORDER BY version"); err != nil {
		return err
	}
	var applied int64
	if err := conn.QueryRow(ctx, "SELECT max(version) FROM migrations").Scan(&applied); err != nil {
		return err
	}
	if int(applied) > len(names) {
		return errNewerSchema
	}
	for i := int(applied); i < len(names); i++ {
		script, err := migrations.ReadFile(names[i])
		if err != nil {
			return err
		}
		for statement := range strings.SplitSeq(fmt.Sprintf("%sINSERT INTO migrations (version) VALUES (%d)", script, i+1), ";\n") {
			if err := conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("%s: %w", names[i], err)
			}
		}
	}
	return nil
}
