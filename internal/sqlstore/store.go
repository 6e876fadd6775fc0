// Package sqlstore keeps links, accounts and settings in SQLite or MySQL.
package sqlstore

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/pressly/goose/v3"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retry"
)

//go:embed migrations
var migrations embed.FS

// Store is the link store.
type Store struct {
	// reader and writer are one pool on MySQL. On SQLite the writer is a single connection, so that writers queue
	// in order instead of polling for the file's lock, and never hold up a read.
	reader, writer *gorm.DB
	pools          []*sql.DB
	mysql          bool
}

func openGorm(dialect gorm.Dialector) (*gorm.DB, error) {
	return gorm.Open(dialect, &gorm.Config{
		TranslateError:         true,
		SkipDefaultTransaction: true,
		Logger:                 logger.Discard,
	})
}

// migrator returns the numbered migrations of a MySQL or a SQLite database.
func migrator(db *sql.DB, mysql bool) (*goose.Provider, error) {
	dialect, folder := goose.DialectSQLite3, "sqlite"
	if mysql {
		dialect, folder = goose.DialectMySQL, "mysql"
	}
	files, err := fs.Sub(migrations, "migrations/"+folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, db, files, goose.WithDisableGlobalRegistry(true))
}

// migrate applies the migrations. It refuses a database that has had later ones.
func migrate(ctx context.Context, db *sql.DB, mysql bool) error {
	provider, err := migrator(db, mysql)
	if err != nil {
		return err
	}
	applied, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the link store's version: %w", err)
	}
	if applied > known {
		return retry.Permanent(fmt.Errorf("its schema has version %d and this Hoptrail knows only %d: use a newer Hoptrail", applied, known))
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the link store: %w", err)
	}
	return nil
}

// Close closes the connections.
func (s *Store) Close() error {
	var errs []error
	// The writer closes last, since the last connection decides what becomes of the log.
	for _, pool := range slices.Backward(s.pools) {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.read(ctx).Exec("SELECT 1").Error
}

func (s *Store) read(ctx context.Context) *gorm.DB { return s.reader.WithContext(ctx) }

func (s *Store) write(ctx context.Context) *gorm.DB { return s.writer.WithContext(ctx) }

// transact runs change in a transaction. Inside it, use only tx: on SQLite there is no second writer.
func (s *Store) transact(ctx context.Context, change func(tx *gorm.DB) error) error {
	return s.write(ctx).Transaction(change)
}

// missing turns gorm's not-found error into a fault about the named thing.
func missing(err error, thing string) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return fault.Missing(thing)
	}
	return err
}

// millis is a time as the tables hold it.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// instant is the inverse of millis.
func instant(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}
