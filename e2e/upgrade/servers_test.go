//go:build cluster

package upgrade

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

// connect returns a single connection, so that a USE statement lasts.
func connect(t *testing.T, open func() (*sql.DB, error)) *sql.DB {
	db, err := open()
	harness.Must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { db.Close() })
	return db
}

func execute(t *testing.T, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
}

// column returns the last column of a query's rows.
func column(t *testing.T, db *sql.DB, query string) (values []string) {
	t.Helper()
	rows, err := db.Query(query)
	harness.Must(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	harness.Must(t, err)
	var value string
	for rows.Next() {
		harness.Must(t, rows.Scan(slices.Repeat([]any{&value}, len(names))...))
		values = append(values, value)
	}
	harness.Must(t, rows.Err())
	return values
}

func load(t *testing.T, db *sql.DB, database string, statements []string) {
	execute(t, db, "CREATE DATABASE "+database, "USE "+database)
	execute(t, db, statements...)
}

// dump returns the statements that make the current database again. asValues gives the SQL that writes a table's row
// as a literal.
func dump(t *testing.T, db *sql.DB, database string, asValues func(table string) string) (statements []string) {
	for _, table := range column(t, db, "SHOW TABLES") {
		statements = append(statements, strings.Replace(column(t, db, "SHOW CREATE TABLE "+table)[0], database+".", "", 1))
		if rows := column(t, db, "SELECT "+asValues(table)+" FROM "+table); len(rows) > 0 {
			statements = append(statements, "INSERT INTO "+table+" VALUES "+strings.Join(rows, ", "))
		}
	}
	return statements
}

func dumpClickHouse(t *testing.T, db *sql.DB, database string) []string {
	return dump(t, db, database, func(string) string { return "toString(tuple(*))" })
}

func dumpMySQL(t *testing.T, db *sql.DB, database string) []string {
	return dump(t, db, database, func(table string) string {
		// Hexadecimal keeps hashes and secrets, which are not text.
		var values []string
		for _, name := range column(t, db, "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = '"+table+"' ORDER BY ordinal_position") {
			values = append(values, fmt.Sprintf("IFNULL(CONCAT('UNHEX(''', HEX(CAST(`%s` AS BINARY)), ''')'), 'NULL')", name))
		}
		return "CONCAT('(', CONCAT_WS(', ', " + strings.Join(values, ", ") + "), ')')"
	})
}

// dumpTopic returns the first messages of a topic with one partition.
func dumpTopic(t *testing.T, s *cluster.Stack, count int) (values [][]byte) {
	reader := kafka.NewReader(kafka.ReaderConfig{Brokers: strings.Split(s.Kafka, ","), Topic: s.Name, MaxWait: time.Second})
	defer reader.Close()
	for range count {
		message, err := reader.ReadMessage(t.Context())
		harness.Must(t, err)
		values = append(values, message.Value)
	}
	return values
}

func loadTopic(t *testing.T, s *cluster.Stack, values [][]byte) {
	client, closeClient := s.KafkaClient()
	defer closeClient()
	created, err := client.CreateTopics(t.Context(), &kafka.CreateTopicsRequest{Topics: []kafka.TopicConfig{{Topic: s.Name, NumPartitions: 1, ReplicationFactor: 1}}})
	harness.Must(t, err)
	harness.Must(t, created.Errors[s.Name])
	// A new topic takes a moment to get its leader.
	harness.Eventually(t, time.Minute, "error of producing", "<nil>", func() string {
		var records []kafka.Record
		for _, value := range values {
			records = append(records, kafka.Record{Value: kafka.NewBytes(value)})
		}
		reply, err := client.Produce(t.Context(), &kafka.ProduceRequest{Topic: s.Name, RequiredAcks: kafka.RequireAll, Records: kafka.NewRecordReader(records...)})
		if err == nil {
			err = reply.Error
		}
		return fmt.Sprint(err)
	})
}
