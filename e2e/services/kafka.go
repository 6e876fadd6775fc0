package services

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Every node is broker and controller. Clients have a listener of their own, so that only they need to sign in.
const kafkaConfig = `process.roles=broker,controller
node.id=%[6]d
log.dirs=data
listeners=CLIENT://%[1]s,BROKER://%[3]s,CONTROLLER://%[4]s
advertised.listeners=CLIENT://%[2]s,BROKER://%[3]s
listener.security.protocol.map=CLIENT:%[5]s,BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT
inter.broker.listener.name=BROKER
controller.listener.names=CONTROLLER
controller.quorum.voters=%[7]s
auto.create.topics.enable=false
offsets.topic.replication.factor=%[8]d
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
share.coordinator.state.topic.replication.factor=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=4194304
log.index.size.max.bytes=1048576
metadata.max.idle.interval.ms=0
num.network.threads=2
num.io.threads=4
`

// Only a cluster's tests wait for a failure to be noticed, or for retention.
const kafkaClusterConfig = `broker.heartbeat.interval.ms=1000
broker.session.timeout.ms=6000
log.retention.check.interval.ms=500
log.initial.task.delay.ms=500
`

const kafkaTLS = `ssl.keystore.type=PEM
ssl.keystore.location=keystore.pem
`

const kafkaSASL = `listener.name.client.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.client.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%s=%q;
listener.name.client.scram-sha-256.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
listener.name.client.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
`

// Kafka prepares a one-node Kafka cluster with its files in dir.
func Kafka(dir string, options Options) (*Server, error) {
	s, _, err := newServer(dir, options)
	if err != nil {
		return nil, err
	}
	return s, prepareKafka([]*Server{s}, 0, options)
}

// KafkaCluster prepares an open cluster with its files in dir. Its nodes have the ids 1 to size. None takes connections
// until most of them are started.
func KafkaCluster(dir string, size int) ([]*Server, error) {
	nodes := make([]*Server, size)
	for i := range nodes {
		folder := filepath.Join(dir, strconv.Itoa(i+1))
		err := os.MkdirAll(folder, 0o700)
		if err == nil {
			nodes[i], _, err = newServer(folder, Options{})
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range nodes {
		if err := prepareKafka(nodes, i, Options{}); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// prepareKafka configures and formats one of the nodes.
func prepareKafka(nodes []*Server, index int, options Options) error {
	s, dir := nodes[index], nodes[index].dir
	classPath, err := installKafka()
	if err != nil {
		return err
	}
	var voters []string
	for i, node := range nodes {
		controller, err := node.reserve("controller-address")
		if err != nil {
			return err
		}
		voters = append(voters, fmt.Sprintf("%d@%s", i+1, controller))
	}
	java := []string{
		"java", "-Xms64m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
		"-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-cp", classPath,
	}
	format := slices.Concat(java, []string{"kafka.tools.StorageTool", "format", "--config", "server.properties", "--cluster-id", "aG9wdHJhaWwtdGVzdHMtMQ"})
	protocol, security := "PLAINTEXT", ""
	if options.CertFile != "" {
		key, keyErr := os.ReadFile(options.KeyFile)
		cert, certErr := os.ReadFile(options.CertFile)
		if err := errors.Join(keyErr, certErr, write(dir, "keystore.pem", string(key)+string(cert))); err != nil {
			return err
		}
		protocol, security = "SSL", kafkaTLS
	}
	if options.Password != "" {
		protocol, security = "SASL_"+protocol, security+fmt.Sprintf(kafkaSASL, User, options.Password)
		for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
			format = append(format, "--add-scram", fmt.Sprintf("%s=[name=%s,password=%s]", mechanism, User, options.Password))
		}
	}
	s.Setting = cmp.Or(options.Advertise, s.Address)
	s.command = append(java, "kafka.Kafka", "server.properties")
	broker, brokerErr := s.reserve("broker-address")
	controller, controllerErr := s.reserve("controller-address")
	config := fmt.Sprintf(kafkaConfig, s.Address, s.Setting, broker, controller, protocol, index+1, strings.Join(voters, ","), len(nodes)) + security
	if len(nodes) > 1 {
		config += kafkaClusterConfig
	}
	if err := errors.Join(brokerErr, controllerErr, write(dir, "server.properties", config)); err != nil {
		return err
	}
	return s.initialize(format...)
}
