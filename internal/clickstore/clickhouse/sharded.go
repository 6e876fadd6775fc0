package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"
)

var (
	comment = regexp.MustCompile(`(?m)^\s*--.*$`)
	// changesTable matches what a Distributed table does not pass on to its shards.
	changesTable = regexp.MustCompile(`(?i)^\s*(ALTER|DELETE|UPDATE|TRUNCATE|OPTIMIZE)\b`)
	// forEachReplica matches what one replica does not pass on to the others.
	forEachReplica = regexp.MustCompile(`(?i)^\s*(CREATE|DROP|RENAME|EXCHANGE)\b`)
	readsTable     = regexp.MustCompile(`(?i)\bSELECT\b`)
	copiesRows     = regexp.MustCompile(`(?s)^\s*INSERT INTO (\w+)\b.*\bFROM (\w+)(\s+WHERE\b.*)?$`)
	inSubquery     = regexp.MustCompile(`\b(NOT )?IN \(\s*SELECT\b`)
	plainEngine    = regexp.MustCompile(`(?is)^(\s*CREATE TABLE IF NOT EXISTS (\w+).*\bENGINE = )(\w*MergeTree)(?:\(([^)]*)\))?`)
)

var errReadsOneShard = errors.New("on a cluster this statement runs on each shard by itself, where its SELECT would see only that shard's rows: " +
	"run the SELECT first, and write its result into the statement")

// onShards runs a statement on the tables of every shard. It does not use ON CLUSTER, which needs a Keeper even where
// nothing is replicated.
func (c *cluster) onShards(ctx context.Context, sql string) error {
	sql = comment.ReplaceAllString(sql, "")
	if needsOtherShards(sql) {
		return errReadsOneShard
	}
	for _, n := range c.nodes {
		if n.replica > 1 && !forEachReplica.MatchString(sql) {
			continue
		}
		if err := n.local.Exec(ctx, c.replicated(sql, n.member)); err != nil {
			return n.blame(err)
		}
	}
	return nil
}

// needsOtherShards reports whether a statement reads rows that may be elsewhere. One that only copies a table's rows
// into that table, as when a migration raises every stamp, does not.
func needsOtherShards(sql string) bool {
	copied := copiesRows.FindStringSubmatch(sql)
	selects := len(readsTable.FindAllString(sql, -1))
	return selects > 1 || selects == 1 && (copied == nil || copied[1] != copied[2])
}

// replicated gives a table that a statement creates the replicated form of its engine, if the cluster has replicas.
func (c *cluster) replicated(sql string, m member) string {
	parts := plainEngine.FindStringSubmatch(sql)
	if c.layout.replicas() == 1 || parts == nil {
		return sql
	}
	start, table, engine, own := parts[1], parts[2], parts[3], parts[4]
	arguments := fmt.Sprintf("'/clickhouse/hoptrail/%s/%s/%d/%s', '%s'", c.name, c.database, m.shard, table, m.address)
	if own != "" {
		arguments += ", " + own
	}
	return fmt.Sprintf("%sReplicated%s(%s)%s", start, engine, arguments, sql[len(parts[0]):])
}

// unchanged fails once the cluster differs from what it was at the start. ClickHouse takes up a new configuration while
// it runs, and would then leave out a shard that was removed without an error.
func (c *cluster) unchanged(ctx context.Context) error {
	now, err := readLayout(ctx, c.entry, c.name)
	if err == nil && !slices.Equal(now, c.layout) {
		err = fmt.Errorf("the cluster %s has changed in ClickHouse's configuration: put it back, or if servers only moved, restart Hoptrail", c.name)
	}
	return err
}

// shardedConn makes a cluster look like one server to the engine.
type shardedConn struct {
	ch.Conn
	cluster *cluster
}

func (s *shardedConn) Query(ctx context.Context, sql string, args ...any) (driver.Rows, error) {
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	return s.Conn.Query(ctx, global(sql), args...)
}

func (s *shardedConn) PrepareBatch(ctx context.Context, sql string, options ...driver.PrepareBatchOption) (driver.Batch, error) {
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	return s.Conn.PrepareBatch(ctx, sql, options...)
}

func (s *shardedConn) Exec(ctx context.Context, sql string, args ...any) error {
	if err := s.check(ctx); err != nil {
		return err
	}
	if changesTable.MatchString(sql) {
		return s.cluster.onShards(ctx, sql)
	}
	return s.Conn.Exec(ctx, global(sql), args...)
}

// global has a subquery run once, where each shard would otherwise run it over all shards for the same result. The
// settings that do this fail on a subquery with a UNION. No user's text is in a statement, so none can be changed.
func global(sql string) string { return inSubquery.ReplaceAllString(sql, "GLOBAL $0") }

// check hides the context's values from the driver, which would send the statement's temporary tables a second time.
func (s *shardedConn) check(ctx context.Context) error {
	return s.cluster.unchanged(withoutValues{ctx})
}

func (s *shardedConn) Close() error { return s.cluster.close() }

type withoutValues struct{ context.Context }

func (withoutValues) Value(any) any { return nil }

// shardedEngine is the engine on a cluster.
type shardedEngine struct {
	*engine
	cluster *cluster
}

// Exec has every shard answer the statement of Store.Ping, which one server would answer alone.
func (e *shardedEngine) Exec(ctx context.Context, sql string) error {
	if sql == "SELECT 1" {
		sql = "SELECT max(turn) FROM install"
	}
	return e.engine.Exec(ctx, sql)
}

// Bytes adds up one replica of each shard.
func (e *shardedEngine) Bytes(ctx context.Context) (total int64, err error) {
	for _, n := range e.cluster.nodes {
		if n.replica == 1 {
			bytes, err := (&engine{conn: n.local}).Bytes(ctx)
			if err != nil {
				return 0, n.blame(err)
			}
			total += bytes
		}
	}
	return total, nil
}

// shardIsAway reports whether the server that was asked failed for want of another.
func shardIsAway(err error) bool {
	const (
		endOfStream, unknownHost, socketTimeout, network, tableReadOnly, noConnection = 32, 198, 209, 210, 242, 279
		tooFewReplicas, unknownInsertStatus, staleReplicas, noShard, keeper           = 285, 319, 369, 519, 999
	)
	switch code(err) {
	case endOfStream, unknownHost, socketTimeout, network, tableReadOnly, noConnection, tooFewReplicas, unknownInsertStatus, staleReplicas, noShard, keeper:
		return true
	}
	return false
}
