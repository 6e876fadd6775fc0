package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"regexp"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/retry"
)

// On a cluster, each server runs the ordinary migrations in a database of its own rows, and the database that the
// address names has a Distributed table in front of each table. So queries and inserts are those of one server.

var clusterName = regexp.MustCompile(`^[\w.-]{1,200}$`)

// errCloud says that the servers share one copy of every table, so that there is nothing to spread.
var errCloud = errors.New("this is ClickHouse Cloud")

// OpenCluster is Open for a database that is spread over a cluster of ClickHouse's configuration. It waits for every
// server of the cluster. Unless create is true, it refuses a database that is not there.
func OpenCluster(ctx context.Context, url, name string, create bool, log *slog.Logger) (*clickstore.Store, error) {
	options, err := parse(url)
	if err != nil {
		return nil, err
	}
	if !clusterName.MatchString(name) {
		return nil, errors.New("the ClickHouse cluster's name may hold only letters, digits, _, - and ., and at most 200 of them")
	}
	var c *cluster
	server := "ClickHouse at " + options.Addr[0]
	err = retry.Until(ctx, log, server, func() error {
		c = &cluster{name: name, database: options.Auth.Database}
		err := c.connect(ctx, *options)
		if err == nil {
			err = c.prepare(ctx, create)
		}
		if err != nil {
			err = errors.Join(err, c.close())
		}
		if hopeless(err) || errors.Is(err, errCloud) {
			return retry.Permanent(err)
		}
		return err
	})
	if errors.Is(err, errCloud) {
		return open(ctx, url, create, log)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", server, err)
	}
	dialect := Dialect()
	dialect.Replicated = c.layout.replicas() > 1
	return clickstore.New(&shardedEngine{&engine{conn: &shardedConn{c.front, c}}, c}, dialect), nil
}

func isCloud(ctx context.Context, conn ch.Conn) (cloud bool, err error) {
	err = conn.QueryRow(ctx, "SELECT count() > 0 FROM system.settings WHERE name = 'cloud_mode' AND value = '1'").Scan(&cloud)
	return cloud, err
}

// cluster holds the connections to a cluster's servers. The driver dials each when it is first used.
type cluster struct {
	name, database string
	layout         layout
	// entry and front both reach the server that the address names: entry needs no database, and front is in the one of
	// the Distributed tables.
	entry, front ch.Conn
	nodes        []node
	opened       []ch.Conn
}

// node is a member with its connections: admin needs no database, and local is in the one of the server's own rows.
type node struct {
	member
	admin, local ch.Conn
}

// blame names the server in its error, if there is one.
func (n node) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("shard %d at %s: %w", n.shard, n.address, err)
}

func (c *cluster) local() string { return c.database + localSuffix }

func (c *cluster) admins() (conns []ch.Conn) {
	for _, n := range c.nodes {
		conns = append(conns, n.admin)
	}
	return conns
}

// connect learns the cluster's servers from the one that the address names, and reaches each with that address's user.
func (c *cluster) connect(ctx context.Context, options ch.Options) (err error) {
	dial := func(address, database string) ch.Conn {
		at := options
		at.Addr, at.Auth.Database = []string{address}, database
		conn, failure := ch.Open(&at)
		if err = errors.Join(err, failure); failure == nil {
			c.opened = append(c.opened, conn)
		}
		return conn
	}
	if c.entry = dial(options.Addr[0], "system"); err != nil {
		return err
	}
	if err := c.learnLayout(ctx); err != nil {
		return err
	}
	options.Settings = clusterSettings(options.Settings, c.layout.replicas())
	c.front = dial(options.Addr[0], c.database)
	for _, m := range c.layout {
		c.nodes = append(c.nodes, node{m, dial(m.address, "system"), dial(m.address, c.local())})
	}
	return err
}

func (c *cluster) learnLayout(ctx context.Context) (err error) {
	if err := checkVersion(c.entry); err != nil {
		return err
	}
	cloud, err := isCloud(ctx, c.entry)
	if err != nil {
		return err
	}
	if cloud {
		return errCloud
	}
	if c.layout, err = readLayout(ctx, c.entry, c.name); err != nil {
		return err
	}
	if len(c.layout) == 0 {
		return unknownCluster(ctx, c.entry, c.name)
	}
	return c.layout.check()
}

// prepare creates and migrates the tables on every server. It writes nothing until all have answered and been checked.
func (c *cluster) prepare(ctx context.Context, create bool) error {
	var locals []ch.Conn
	for _, n := range c.nodes {
		if err := checkVersion(n.admin); err != nil {
			return n.blame(err)
		}
		locals = append(locals, n.local)
	}
	exists, err := c.checkPlaces(ctx)
	switch {
	case err != nil:
		return err
	case !exists && !create:
		return refuse("the cluster %s has no database %s", c.name, c.database)
	case !exists:
		if err := c.takePlaces(ctx); err != nil {
			return err
		}
	}
	if err := migrate(ctx, c.onShards, locals...); err != nil {
		return err
	}
	return c.distribute(ctx)
}

func (c *cluster) close() (err error) {
	for _, conn := range c.opened {
		err = errors.Join(err, conn.Close())
	}
	return err
}

// clusterSettings adds what makes a statement on Distributed tables mean the same as on one server, whatever the
// address or the user's profile says.
func clusterSettings(base ch.Settings, replicas int) ch.Settings {
	settings := maps.Clone(base)
	maps.Copy(settings, ch.Settings{
		// An insert returns once every shard has stored its rows, and an answer comes from all shards or none.
		"distributed_foreground_insert": 1,
		"skip_unavailable_shards":       0,
		"optimize_skip_unused_shards":   0,
		"insert_shard_id":               0,
		// A visitor's clicks are on several shards, so a subquery, a group and a rollup must each see all of them.
		"prefer_global_in_and_join":          0,
		"distributed_product_mode":           "allow",
		"distributed_group_by_no_merge":      0,
		"parallel_distributed_insert_select": 0,
	})
	if replicas > 1 {
		maps.Copy(settings, ch.Settings{
			// A write returns once every replica has it, so a rollup reads it on whichever answers. A majority with
			// sequential reads would let only one process at a time insert into a table.
			"insert_quorum":                 replicas,
			"insert_quorum_parallel":        1,
			"select_sequential_consistency": 0,
			"alter_sync":                    2,
			// A replica that is still fetching its data after a repair must not answer.
			"max_replica_delay_for_distributed_queries":          10,
			"fallback_to_stale_replicas_for_distributed_queries": 0,
		})
	}
	return settings
}
