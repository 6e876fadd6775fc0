package services

import (
	_ "embed"
	"fmt"
	"net"
	"path/filepath"
	"strings"
)

const zooKeeperVersion = "3.9.6"

//go:embed files/zookeeper.xml
var zooKeeperPOM string

// Shards is a ClickHouse cluster: for each of its shards, the addresses of the replicas.
type Shards [][]string

// DefineClusters gives a ClickHouse server its clusters by name, and the address of a ZooKeeper or "". They count from
// its next start, or from SYSTEM RELOAD CONFIG.
func (s *Server) DefineClusters(clusters map[string]Shards, zooKeeper string) error {
	hostAndPort := func(address string) string {
		host, port, _ := net.SplitHostPort(address)
		return fmt.Sprintf("<host>%s</host><port>%s</port>", host, port)
	}
	var config strings.Builder
	config.WriteString("<clickhouse><remote_servers>\n")
	for name, shards := range clusters {
		fmt.Fprintf(&config, "<%s>\n", name)
		for _, replicas := range shards {
			config.WriteString("<shard><internal_replication>true</internal_replication>")
			for _, address := range replicas {
				fmt.Fprintf(&config, "<replica>%s</replica>", hostAndPort(address))
			}
			config.WriteString("</shard>\n")
		}
		fmt.Fprintf(&config, "</%s>\n", name)
	}
	config.WriteString("</remote_servers>\n")
	if zooKeeper != "" {
		fmt.Fprintf(&config, "<zookeeper><node>%s</node></zookeeper>\n", hostAndPort(zooKeeper))
	}
	return write(filepath.Join(s.dir, "config.d"), "clusters.xml", config.String()+"</clickhouse>\n")
}

// ZooKeeper prepares a ZooKeeper with its files in dir. With it ClickHouse's library build can create replicated tables,
// which stay read-only because it has no port for other replicas.
func ZooKeeper(dir string, options Options) (*Server, error) {
	installed, err := install("zookeeper-"+zooKeeperVersion, func(dir string) error {
		if err := write(dir, "pom.xml", zooKeeperPOM); err != nil {
			return err
		}
		return run(dir, "mvn", "--quiet", "--batch-mode", "-Dzookeeper.version="+zooKeeperVersion, "-DoutputDirectory=lib",
			"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies")
	})
	if err != nil {
		return nil, err
	}
	s, port, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	s.command = []string{
		"java", "-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Dzookeeper.jmx.log4j.disable=true",
		"-cp", filepath.Join(installed, "lib", "*"), "org.apache.zookeeper.server.ZooKeeperServerMain", "zoo.cfg",
	}
	return s, write(dir, "zoo.cfg", "dataDir=./data\nforceSync=no\nadmin.enableServer=false\nclientPortAddress=127.0.0.1\nclientPort="+port+"\n")
}
