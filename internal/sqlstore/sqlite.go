package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
)

// bulkSettings spare a long import, whose every batch rewrites most pages of the indexes by slug and by word. A statement's
// copies of the pages that it changes stay in memory, and a log of 128 MiB lets one checkpoint serve several batches.
const bulkSettings = "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 32768; PRAGMA journal_size_limit = 134217728"

// OpenSQLite opens the link store in a file, creating and migrating it as needed.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	if !hasSQLite {
		return nil, errors.New("this static build has no embedded link store: pass --mysql, or use a build made with CGO_ENABLED=1")
	}
	s := &Store{}
	open := func(options string, connections int) (*gorm.DB, error) {
		file := url.URL{Path: path}
		pool, err := sql.Open(sqlite.DriverName, "file:"+file.EscapedPath()+"?_busy_timeout=10000&_foreign_keys=on&"+options)
		if err != nil {
			return nil, err
		}
		pool.SetMaxOpenConns(connections)
		pool.SetMaxIdleConns(connections)
		s.pools = append(s.pools, pool)
		return openGorm(sqlite.New(sqlite.Config{Conn: pool}))
	}

	var err error
	// A link may be printed as soon as it is made, so each commit is synced.
	s.writer, err = open("_journal_mode=WAL&_synchronous=FULL&_txlock=immediate", 1)
	if err == nil {
		err = migrate(ctx, s.pools[0], false)
	}
	if err == nil {
		_, err = s.pools[0].ExecContext(ctx, bulkSettings)
	}
	if err == nil {
		err = keepLogFiles(ctx, s.pools[0])
	}
	if err == nil {
		s.reader, err = open("_query_only=on", 8)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), s.Close())
	}
	return s, nil
}

// LimitCache sets how much memory SQLite's writer keeps pages in. It does nothing on MySQL.
func (s *Store) LimitCache(ctx context.Context, bytes int64) error {
	if s.mysql {
		return nil
	}
	// A negative size is in KiB.
	return s.write(ctx).Exec(fmt.Sprintf("PRAGMA cache_size = -%d", bytes>>10)).Error
}

// keepLogFiles leaves the emptied log and its index in place at a stop. SQLite cannot even read without them, and could
// not make them again on a disk that has filled up since.
func keepLogFiles(ctx context.Context, pool *sql.DB) error {
	const persistWAL = 10 // SQLITE_FCNTL_PERSIST_WAL
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		return raw.(interface{ SetFileControlInt(string, int, int) error }).SetFileControlInt("main", persistWAL, 1)
	})
}
