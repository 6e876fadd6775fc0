//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

//go:embed migrations
var migrations embed.FS

// migrate applies the migrations that the file has not had, in the order of their names. goose has no DuckDB dialect.
func migrate(ctx context.Context, db *sql.DB) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var applied int
	err = db.QueryRowContext(ctx, "CREATE TABLE IF NOT EXISTS migrations (version BIGINT NOT NULL); SELECT count(*) FROM migrations").Scan(&applied)
	if err != nil {
		return err
	}
	if applied > len(names) {
		return fmt.Errorf("its schema has version %d and this Hoptrail knows only %d: use a newer Hoptrail", applied, len(names))
	}
	for i := applied; i < len(names); i++ {
		script, err := migrations.ReadFile(names[i])
		if err == nil {
			_, err = db.ExecContext(ctx, fmt.Sprintf("BEGIN; %s; INSERT INTO migrations (version) VALUES (%d); COMMIT", script, i+1))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", names[i], err)
		}
	}
	return nil
}
