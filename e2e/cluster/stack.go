// Package cluster runs Hoptrail's roles on real servers, for black-box tests and benchmarks.
package cluster

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/go-sql-driver/mysql"
	"github.com/segmentio/kafka-go"
)

// BaseURL is the default domain of every process. A visit with any other Host is served as this domain.
const BaseURL = "http://short.test"

// Stack is the settings that make processes one cluster. An empty one is left out.
type Stack struct {
	MySQL, ClickHouse, Kafka, Redis string
	// Name is that of the two databases and of the topic.
	Name string
	// More holds further NAME=value settings.
	More []string
}

// NewStack returns unused names on the running servers that the environment gives.
func NewStack() (*Stack, error) {
	s := &Stack{Name: "test_" + strings.ToLower(rand.Text())}
	for variable, setting := range s.servers() {
		if *setting = os.Getenv(variable); *setting == "" {
			return nil, fmt.Errorf("%s is not set; make services starts the servers, and writes .cache/services.env", variable)
		}
	}
	for _, setting := range []*string{&s.MySQL, &s.ClickHouse} {
		u, err := url.Parse(*setting)
		if err != nil || u.Host == "" {
			return nil, errors.New("tests need HOPTRAIL_MYSQL and HOPTRAIL_CLICKHOUSE as URLs")
		}
		u.Path = "/" + s.Name
		*setting = u.String()
	}
	return s, nil
}

func (s *Stack) servers() map[string]*string {
	return map[string]*string{"HOPTRAIL_MYSQL": &s.MySQL, "HOPTRAIL_CLICKHOUSE": &s.ClickHouse, "HOPTRAIL_KAFKA": &s.Kafka, "HOPTRAIL_REDIS": &s.Redis}
}

// Env returns the settings as NAME=value.
func (s *Stack) Env() []string {
	env := []string{"HOPTRAIL_BASE_URL=" + BaseURL, "HOPTRAIL_KAFKA_TOPIC=" + s.Name}
	for variable, setting := range s.servers() {
		if *setting != "" {
			env = append(env, variable+"="+*setting)
		}
	}
	return append(env, s.More...)
}

// KafkaClient returns a client with connections of its own, so that it has cached nothing about the topic.
func (s *Stack) KafkaClient() (client *kafka.Client, closeClient func()) {
	transport := &kafka.Transport{}
	return &kafka.Client{Addr: kafka.TCP(strings.Split(s.Kafka, ",")...), Transport: transport}, transport.CloseIdleConnections
}

// OpenClickHouse connects to the server, with no database chosen.
func (s *Stack) OpenClickHouse() (*sql.DB, error) {
	options, err := clickhouse.ParseDSN(s.ClickHouse)
	if err != nil {
		return nil, err
	}
	options.Auth.Database = ""
	return clickhouse.OpenDB(options), nil
}

// OpenMySQL connects to the server, with no database chosen.
func (s *Stack) OpenMySQL() (*sql.DB, error) {
	u, err := url.Parse(s.MySQL)
	if err != nil {
		return nil, err
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.TLSConfig = "tcp", u.Host, u.User.Username(), u.Query().Get("tls")
	config.Passwd, _ = u.User.Password()
	return sql.Open("mysql", config.FormatDSN())
}

// Drop deletes the databases and the topic. Entries in Redis expire by themselves.
func (s *Stack) Drop() error {
	client, closeClient := s.KafkaClient()
	defer closeClient()
	_, failure := client.DeleteTopics(context.Background(), &kafka.DeleteTopicsRequest{Topics: []string{s.Name}})
	for _, open := range []func() (*sql.DB, error){s.OpenMySQL, s.OpenClickHouse} {
		db, err := open()
		if err == nil {
			_, err = db.Exec("DROP DATABASE IF EXISTS " + s.Name)
			db.Close()
		}
		failure = errors.Join(failure, err)
	}
	return failure
}
