// Package clickhouse keeps clicks in ClickHouse, on one server or spread over several.
package clickhouse

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"regexp"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/retry"
)

// ClickHouse's error codes.
const (
	codeUnknownDatabase = 81
	codeTimeout         = 159
	codeReadOnly        = 164
	codeUnknownUser     = 192
	codeWrongPassword   = 193
	codeNeedsPassword   = 194
	codeOutOfMemory     = 241
	codeAccessDenied    = 497
	codeNotSignedIn     = 516
)

var databaseName = regexp.MustCompile(`^[\w-]{1,200}$`)

// Open waits for the server at a URL, and creates and migrates the URL's database as needed.
func Open(ctx context.Context, url string, log *slog.Logger) (*clickstore.Store, error) {
	return open(ctx, url, true, log)
}

// OpenExisting is Open, but refuses a database that is not there.
func OpenExisting(ctx context.Context, url string, log *slog.Logger) (*clickstore.Store, error) {
	return open(ctx, url, false, log)
}

func open(ctx context.Context, url string, create bool, log *slog.Logger) (*clickstore.Store, error) {
	options, err := parse(url)
	if err != nil {
		return nil, err
	}
	conn, err := ch.Open(options)
	if err != nil {
		return nil, err
	}
	server, dialect := "ClickHouse at "+options.Addr[0], Dialect()
	err = retry.Until(ctx, log, server, func() error {
		err := conn.Ping(ctx)
		if code(err) == codeUnknownDatabase {
			if !create {
				return retry.Permanent(err)
			}
			err = createDatabase(ctx, *options)
		}
		if err == nil {
			err = checkVersion(conn)
		}
		if err == nil {
			dialect.Replicated, err = isCloud(ctx, conn)
		}
		if err == nil {
			err = refuseSharded(ctx, conn, options.Auth.Database)
		}
		if err == nil {
			err = migrate(ctx, func(ctx context.Context, sql string) error { return conn.Exec(ctx, sql) }, conn)
		}
		if hopeless(err) {
			return retry.Permanent(err)
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", server, err), conn.Close())
	}
	return clickstore.New(&engine{conn}, dialect), nil
}

func parse(url string) (*ch.Options, error) {
	options, err := ch.ParseDSN(url)
	// The parser's error may quote a part of the password.
	if err != nil || options.Protocol != ch.Native {
		return nil, errors.New("the ClickHouse address must look like clickhouse://user:password@host:9000/database?secure=true, " +
			"with the native protocol's port, and with any of / ? # @ % in the password percent-encoded")
	}
	if err := refuseSplit(options); err != nil {
		return nil, err
	}
	options.Auth.Database = cmp.Or(options.Auth.Database, "hoptrail")
	if !databaseName.MatchString(options.Auth.Database) {
		return nil, errors.New("the ClickHouse database's name may hold only letters, digits, _ and -")
	}
	if options.Compression == nil {
		options.Compression = &ch.Compression{Method: ch.CompressionLZ4}
	}
	// In small pieces, the server reads one column while the next is compressed.
	options.MaxCompressionBuffer = cmp.Or(options.MaxCompressionBuffer, 256<<10)
	options.MaxOpenConns, options.MaxIdleConns = cmp.Or(options.MaxOpenConns, 32), cmp.Or(options.MaxIdleConns, 10)
	maps.Copy(options.Settings, ch.Settings{
		// An insert that has returned must be stored, and two equal rows of the table "writes" are two writes.
		"async_insert":       0,
		"insert_deduplicate": 0,
		// ClickHouse Cloud answers from any of its replicas, and a rollup must read what was just written.
		"select_sequential_consistency": 1,
		// An imported log may span many years.
		"max_partitions_per_insert_block": 0,
		// The driver builds dictionaries through reflection. The server does it several times faster.
		"low_cardinality_allow_in_native_format": 0,
		// Repeats of a click have the same day, and so the same partition.
		"do_not_merge_across_partitions_select_final": 1,
		"prefer_column_name_to_alias":                 1,
		"count_distinct_implementation":               "uniqExact",
		"mutations_sync":                              2,
		"max_query_size":                              64 << 20,
		"max_ast_elements":                            1_000_000,
	})
	return options, nil
}

func createDatabase(ctx context.Context, options ch.Options) error {
	name := options.Auth.Database
	options.Auth.Database = "system"
	conn, err := ch.Open(&options)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := checkVersion(conn); err != nil {
		return err
	}
	return conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS `"+name+"`")
}

func code(err error) int32 {
	if exception, ok := errors.AsType[*ch.Exception](err); ok {
		return exception.Code
	}
	return 0
}

// hopeless reports whether only the operator can cure an error.
func hopeless(err error) bool {
	switch code(err) {
	case codeUnknownUser, codeWrongPassword, codeNeedsPassword, codeNotSignedIn, codeAccessDenied, codeReadOnly:
		return true
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, refused := errors.AsType[refusal](err)
	return untrusted || refused || errors.Is(err, errNewerSchema) || errors.Is(err, errOldServer)
}
