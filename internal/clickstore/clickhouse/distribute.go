package clickhouse

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// clickColumns names the column with the click's id in the tables that are sharded by it. A repeat, a revision and a
// conversion then land beside their click.
var clickColumns = map[string]string{"clicks": "id", "conversions": "click"}

// table is one of the tables that the migrations made.
type table struct {
	Name       string `ch:"name"`
	PrimaryKey string `ch:"primary_key"`
	Columns    string `ch:"columns"`
}

// shardingKey keeps together the rows that ClickHouse may merge into one: those have the same primary key, which no
// ALTER can change. Stored rows were placed by this expression, so it must not change either.
func (t table) shardingKey() string {
	if column, has := clickColumns[t.Name]; has {
		return "cityHash64(" + column + ")"
	}
	return "cityHash64(" + t.PrimaryKey + ")"
}

// distribute puts a Distributed table in front of each table, on every server, and renews those that a migration has
// outdated. They hold no rows.
func (c *cluster) distribute(ctx context.Context) error {
	var tables []table
	// A Distributed table fills in the columns that an insert leaves out, so it needs their defaults.
	err := c.nodes[0].local.Select(ctx, &tables, `
		SELECT name, primary_key, columns
		FROM system.tables
		JOIN (
			SELECT table AS owner, arrayStringConcat(arraySort((text, place) -> place, groupArray(definition), groupArray(position)), ', ') AS columns
			FROM (
				SELECT table, position, concat('"', name, '" ', type, ' ', default_kind, ' ', default_expression) AS definition
				FROM system.columns WHERE database = $1
			)
			GROUP BY table
		) AS described ON owner = name
		WHERE database = $1 AND engine LIKE '%MergeTree'
		ORDER BY name`, c.local())
	if err != nil {
		return err
	}
	if err := c.constrain(ctx, tables); err != nil {
		return err
	}
	for _, n := range c.nodes {
		if err := c.distributeOn(ctx, n.admin, tables); err != nil {
			return n.blame(err)
		}
	}
	// The server that the address names need not hold a shard.
	return c.distributeOn(ctx, c.entry, tables)
}

// constrain has each shard refuse the clicks of another, even from a server that has another idea of the cluster.
func (c *cluster) constrain(ctx context.Context, tables []table) error {
	for _, t := range tables {
		for _, n := range c.nodes {
			if clickColumns[t.Name] == "" || n.replica > 1 {
				continue
			}
			var definition string
			err := n.local.QueryRow(ctx, "SHOW CREATE TABLE "+t.Name).Scan(&definition)
			if err == nil && !strings.Contains(definition, "on_its_shard") {
				err = n.local.Exec(ctx, fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT IF NOT EXISTS on_its_shard CHECK %s", t.Name, c.layout.holds(n.member, t.shardingKey())))
			}
			if err != nil {
				return n.blame(err)
			}
		}
	}
	return nil
}

// distributeOn knows a table that is up to date by its comment, which is a digest of its definition.
func (c *cluster) distributeOn(ctx context.Context, conn ch.Conn, tables []table) error {
	var digests map[string]string
	err := conn.QueryRow(ctx, "SELECT mapFromArrays(groupArray(name), groupArray(comment)) FROM system.tables WHERE database = ?", c.database).Scan(&digests)
	if err == nil && len(digests) == 0 {
		err = conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS `"+c.database+"`")
	}
	if err != nil {
		return err
	}
	for _, t := range tables {
		definition := fmt.Sprintf("`%s`.`%s` (%s) ENGINE = Distributed('%s', '%s', '%[2]s', %[6]s)", c.database, t.Name, t.Columns, c.name, c.local(), t.shardingKey())
		digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(definition)))
		present, exists := digests[t.Name]
		if present == digest {
			continue
		}
		create := "CREATE TABLE IF NOT EXISTS"
		if exists {
			create = "CREATE OR REPLACE TABLE"
		}
		if err := conn.Exec(ctx, fmt.Sprintf("%s %s COMMENT '%s'", create, definition, digest)); err != nil {
			return err
		}
	}
	return nil
}
