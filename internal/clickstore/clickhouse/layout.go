package clickhouse

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// refusal is a fault in how the cluster is set up, which waiting does not cure.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// member is one server of a cluster. Shards and replicas count from 1.
type member struct {
	address                string
	shard, replica, weight uint32
	internalReplication    bool
}

// layout is a cluster as ClickHouse's configuration gives it, ordered by shard and replica.
type layout []member

// readLayout returns a cluster as one server knows it, which is empty if it does not.
func readLayout(ctx context.Context, conn ch.Conn, cluster string) (layout, error) {
	rows, err := conn.Query(ctx, `
		SELECT host_name, port, shard_num, replica_num, shard_weight, toBool(internal_replication)
		FROM system.clusters WHERE cluster = ? ORDER BY shard_num, replica_num`, cluster)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var members layout
	for rows.Next() {
		var m member
		var host string
		var port uint16
		if err := rows.Scan(&host, &port, &m.shard, &m.replica, &m.weight, &m.internalReplication); err != nil {
			return nil, err
		}
		m.address = net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(int(port)))
		members = append(members, m)
	}
	return members, rows.Err()
}

func unknownCluster(ctx context.Context, conn ch.Conn, cluster string) error {
	var known []string
	if err := conn.QueryRow(ctx, "SELECT arraySort(groupUniqArray(cluster)) FROM system.clusters").Scan(&known); err != nil {
		return err
	}
	return refuse("it knows no cluster named %q: give --clickhouse-cluster a name from remote_servers in its configuration, which has %q", cluster, known)
}

// replicas returns how many servers hold each shard.
func (l layout) replicas() int { return int(l[len(l)-1].replica) }

// weights returns the weight of each shard.
func (l layout) weights() (weights []uint32) {
	for _, m := range l {
		if m.replica == 1 {
			weights = append(weights, m.weight)
		}
	}
	return weights
}

// check refuses a cluster on which a click could be stored twice, or be missing from the replica that answers.
func (l layout) check() error {
	for i, m := range l {
		lastOfShard := i == len(l)-1 || l[i+1].shard != m.shard
		switch {
		case slices.ContainsFunc(l[:i], func(other member) bool { return other.address == m.address }):
			return refuse("the cluster lists %s twice, and each server must hold one shard", m.address)
		case lastOfShard && int(m.replica) != l.replicas():
			return refuse("shard %d has %d replicas and the last has %d, and all must have as many", m.shard, m.replica, l.replicas())
		case l.replicas() > 1 && !m.internalReplication:
			return refuse("shard %d has replicas, so it needs <internal_replication>true</internal_replication> in remote_servers", m.shard)
		}
	}
	return nil
}

// place describes all that decides which rows a member holds. Addresses are left out, since servers may move. Servers
// keep this text and it is compared at every start, so its wording must not change.
func (l layout) place(m member) string {
	return fmt.Sprintf("shard %d of %d (weights %v, replicas %d)", m.shard, len(l.weights()), l.weights(), l.replicas())
}

// holds is the condition that a Distributed table sends a row with some sharding key to a member.
func (l layout) holds(m member, key string) string {
	var before, total uint32
	for i, weight := range l.weights() {
		if total += weight; uint32(i+1) < m.shard {
			before = total
		}
	}
	return fmt.Sprintf("%[1]s %% %[2]d >= %[3]d AND %[1]s %% %[2]d < %[4]d", key, total, before, before+m.weight)
}
