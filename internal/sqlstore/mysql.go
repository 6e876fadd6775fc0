package sqlstore

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"

	"github.com/hoptrail/hoptrail/internal/retry"
)

// mysqlConnections is the most that one process opens. MySQL allows 151 in all unless told otherwise.
const mysqlConnections = 16

// MySQL's error numbers.
const (
	mysqlTooManyConnections = 1040
	mysqlUnknownDatabase    = 1049
	mysqlShuttingDown       = 1053
	mysqlLockTimeout        = 1205
	mysqlDeadlock           = 1213
)

// errMySQLAddress does not quote the address, which may hold a password.
var errMySQLAddress = errors.New("write MySQL's address as mysql://user:password@host:3306/database, with any of / ? # % in the password percent-encoded")

// OpenMySQL opens the link store at a mysql:// URL, or at a DSN of the driver. It waits for the server, and creates and
// migrates the database as needed.
func OpenMySQL(ctx context.Context, address string, log *slog.Logger) (*Store, error) {
	return openMySQL(ctx, address, true, log)
}

// OpenExistingMySQL is OpenMySQL, but refuses a database that is not there.
func OpenExistingMySQL(ctx context.Context, address string, log *slog.Logger) (*Store, error) {
	return openMySQL(ctx, address, false, log)
}

func openMySQL(ctx context.Context, address string, create bool, log *slog.Logger) (*Store, error) {
	config, err := mysqlConfig(address)
	if err != nil {
		return nil, err
	}
	var s *Store
	err = retry.Until(ctx, log, "MySQL at "+config.Addr, func() (err error) {
		if err = migrateMySQL(ctx, config, create); err == nil {
			s, err = connectMySQL(config)
		}
		if lasting(err) {
			return retry.Permanent(err)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("MySQL at %s: %w", config.Addr, err)
	}
	return s, nil
}

func mysqlConfig(address string) (*mysql.Config, error) {
	dsn, user := address, (*url.Userinfo)(nil)
	if strings.HasPrefix(address, "mysql://") {
		u, err := url.Parse(address)
		if err != nil || u.Host == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
			return nil, errMySQLAddress
		}
		dsn, user = fmt.Sprintf("tcp(%s)/%s?%s", u.Host, strings.TrimPrefix(u.EscapedPath(), "/"), u.Query().Encode()), u.User
	} else if strings.Contains(address, "://") {
		return nil, errMySQLAddress
	}
	config, err := mysql.ParseDSN(dsn)
	if err != nil || (config.Net != "tcp" && config.Net != "unix") {
		return nil, errMySQLAddress
	}
	if user != nil {
		config.User = user.Username()
		config.Passwd, _ = user.Password()
	}
	if err := applySSLMode(config); err != nil {
		return nil, err
	}
	config.DBName = cmp.Or(config.DBName, "hoptrail")
	config.Timeout = cmp.Or(config.Timeout, 5*time.Second)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, 30*time.Second)
	// This outlasts InnoDB's wait for a row lock, which is 50 s.
	config.ReadTimeout = cmp.Or(config.ReadTimeout, time.Minute)
	// Updates count the rows that they match, as on SQLite. A query takes one round trip instead of three.
	config.ClientFoundRows, config.InterpolateParams = true, true
	config.ParseTime, config.Loc, config.Logger = true, time.UTC, &mysql.NopLogger{}
	session := map[string]string{
		"time_zone": "'+00:00'",
		"sql_mode":  "'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,NO_ENGINE_SUBSTITUTION'",
	}
	maps.Copy(session, config.Params)
	config.Params = session
	return config, nil
}

func mysqlPool(config *mysql.Config) (*sql.DB, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, retry.Permanent(err)
	}
	if config.Params["transaction_isolation"] == "" && config.Params["tx_isolation"] == "" {
		connector = readCommitted{connector}
	}
	return sql.OpenDB(connector), nil
}

// readCommitted sets each connection's isolation with a statement, since MySQL and MariaDB name its variable differently.
type readCommitted struct{ driver.Connector }

func (c readCommitted) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func connectMySQL(config *mysql.Config) (*Store, error) {
	pool, err := mysqlPool(config)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetMaxIdleConns(mysqlConnections)
	// New connections follow a failover, and come before a load balancer drops the idle ones.
	pool.SetConnMaxLifetime(3 * time.Minute)
	db, err := openGorm(gormmysql.New(gormmysql.Config{Conn: pool, SkipInitializeWithVersion: true}))
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &Store{reader: db, writer: db, pools: []*sql.DB{pool}, mysql: true}, nil
}

// migrateMySQL holds a lock of the server's, which ends with the connection, so a killed process leaves none behind.
func migrateMySQL(ctx context.Context, config *mysql.Config, create bool) error {
	patient := config.Clone()
	patient.ReadTimeout = 0 // Changing a large table takes as long as it takes.
	pool, err := mysqlPool(patient)
	if err != nil {
		return err
	}
	defer pool.Close()

	// The driver's own timeout covers the dial, and not a peer that accepts and then says nothing.
	greeting, cancel := context.WithTimeout(ctx, 2*config.Timeout)
	defer cancel()
	conn, err := pool.Conn(greeting)
	// The database is made only when it is missing, since a hosted user may not have the right to.
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok && e.Number == mysqlUnknownDatabase && create {
		if err = createDatabase(ctx, config); err == nil {
			conn, err = pool.Conn(greeting)
		}
	}
	if err != nil {
		return err
	}
	defer conn.Close()

	var locked bool
	if err := conn.QueryRowContext(ctx, "SELECT GET_LOCK(CONCAT('hoptrail-', CRC32(DATABASE())), 10)").Scan(&locked); err != nil {
		return err
	}
	if !locked {
		return errors.New("another process is migrating the database")
	}
	return migrate(ctx, pool, true)
}

func createDatabase(ctx context.Context, config *mysql.Config) error {
	server := config.Clone()
	server.DBName = ""
	pool, err := mysqlPool(server)
	if err != nil {
		return err
	}
	defer pool.Close()
	_, err = pool.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS `"+strings.ReplaceAll(config.DBName, "`", "``")+"` CHARSET utf8mb4")
	return err
}

// lasting reports whether err is a refusal that waiting cannot cure.
func lasting(err error) bool {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		switch e.Number {
		case mysqlTooManyConnections, mysqlShuttingDown, mysqlLockTimeout, mysqlDeadlock:
			return false
		}
		return true
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || errors.Is(err, mysql.ErrNoTLS)
}
