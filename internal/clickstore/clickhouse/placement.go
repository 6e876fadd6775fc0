package clickhouse

import (
	"context"
	"fmt"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Each server remembers its place in the cluster as the comment of an empty table, "placement". Unlike a row, a comment
// is written with its table in one step, so of two processes that start together the first one's stays.

// localSuffix ends the name of the database that holds a server's own rows.
const localSuffix = "_shard"

const moveByRestore = "restore a backup into a new database"

// holdings is what a server has of an install's databases.
type holdings struct {
	// unsharded is true for tables that were made without a cluster, and migrated for those of a shard.
	unsharded, migrated bool
	// distributed is true if the database's tables only pass queries on to shards.
	distributed bool
	// place is empty on a server that holds no shard.
	place string
}

func readHoldings(ctx context.Context, conn ch.Conn, database string) (h holdings, err error) {
	err = conn.QueryRow(ctx, `
		SELECT countIf(database = $1 AND name = 'migrations' AND engine <> 'Distributed') > 0,
			countIf(database = $2 AND name = 'migrations') > 0,
			countIf(database = $1 AND name = 'migrations' AND engine = 'Distributed') > 0,
			maxIf(comment, name = 'placement')
		FROM system.tables WHERE database IN ($1, $2)`, database, database+localSuffix).Scan(&h.unsharded, &h.migrated, &h.distributed, &h.place)
	return h, err
}

// refuseSharded keeps a process that was given no cluster away from a database that is spread over one.
func refuseSharded(ctx context.Context, conn ch.Conn, database string) error {
	h, err := readHoldings(ctx, conn, database)
	switch {
	case err != nil:
		return err
	case h.place != "" && h.unsharded:
		return refuse("the database %s holds only %s: name it without %s, and give --clickhouse-cluster", database, h.place, localSuffix)
	case h.place != "" || h.distributed:
		return refuse("the database %s is spread over a cluster: give --clickhouse-cluster the cluster's name", database)
	}
	return nil
}

// checkPlaces refuses a cluster that is not the one over which the database was spread, and reports whether it has been.
func (c *cluster) checkPlaces(ctx context.Context) (exists bool, err error) {
	// Migrations begin only once every server has its place. Looking for them first keeps a process that is starting at
	// the same moment from looking like a server that has lost its tables.
	for _, conn := range append(c.admins(), c.entry) {
		h, err := readHoldings(ctx, conn, c.database)
		if err != nil {
			return false, err
		}
		if h.unsharded {
			return false, refuse("the database %s was made without --clickhouse-cluster, and its clicks are on one server: "+
				"leave the flag out, or to spread them, %s with the flag", c.database, moveByRestore)
		}
		exists = exists || h.migrated
	}
	var empty error
	for _, n := range c.nodes {
		h, err := readHoldings(ctx, n.admin, c.database)
		switch place := c.layout.place(n.member); {
		case err != nil:
			return false, err
		case h.place != "" && h.place != place:
			return false, refuse("%s holds %s of the database %s, but the cluster %s now makes it %s. Clicks would be looked for on the wrong shard: "+
				"put the cluster back as it was, and to change its shards, %s on a cluster of another name", n.address, h.place, c.database, c.name, place, moveByRestore)
		case h.place == "" && exists:
			empty = refuse("%s should hold %s of the database %s, and has no such tables. Its clicks would be missing from every answer: "+
				"put its data back, or %s", n.address, place, c.database, moveByRestore)
		}
	}
	return exists, empty
}

// takePlaces creates the databases, and has each server remember its place.
func (c *cluster) takePlaces(ctx context.Context) error {
	for _, n := range c.nodes {
		for _, sql := range []string{
			fmt.Sprintf("CREATE DATABASE IF NOT EXISTS `%s`", c.local()),
			fmt.Sprintf("CREATE TABLE IF NOT EXISTS `%s`.placement (unused UInt8) ENGINE = Null COMMENT '%s'", c.local(), c.layout.place(n.member)),
		} {
			if err := n.admin.Exec(ctx, sql); err != nil {
				return n.blame(err)
			}
		}
	}
	// Another process may have been first, with another idea of the cluster.
	_, err := c.checkPlaces(ctx)
	return err
}
