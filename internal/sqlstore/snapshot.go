package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/backup"
)

const versionsTable = "goose_db_version"

// notBackedUp are the tables that describe running processes and their Kafka topic, and the outbox, since a restore
// must send nothing again. Every other table is in a backup, so a new one needs no code here.
var notBackedUp = []string{"leases", "stage_reports", "topic_positions", "messages", "click_readings"}

// Snapshot writes every table as it is at one instant, without holding up any writer.
func (s *Store) Snapshot(ctx context.Context, now time.Time, w backup.TableWriter) error {
	return s.read(ctx).Transaction(func(tx *gorm.DB) error {
		version, err := schemaVersion(tx)
		if err != nil {
			return err
		}
		if err := w.Schema(version); err != nil {
			return err
		}
		tables, err := s.ownTables(tx)
		if err != nil {
			return err
		}
		for _, table := range tables {
			if slices.Contains(notBackedUp, table) {
				continue
			}
			query := tx.Table(table)
			if table == "salts" {
				// An archive outlives the salts. Today's alone goes along, so that a move splits no visitor in two.
				query = query.Where("day >= ?", now.Unix()/(24*60*60))
			}
			if table == "settings" {
				// It is about these stores and not their content, and a restore writes its own.
				query = query.Where("name NOT IN ?", []string{replacedInstalls, restoredAt})
			}
			if table == "conversions" {
				// The archive has no later conversion from the click store, and the ledger must not claim that one is there.
				query = query.Where("converted_at <= ?", millis(now))
			}
			if table == "shop_events" {
				// For the same reason, no event may claim to have made a later conversion.
				query = query.Where("conversion_id = 0 OR judged_at <= ?", millis(now))
			}
			if err := writeTable(query, table, w); err != nil {
				return fmt.Errorf("%s: %w", table, err)
			}
		}
		return nil
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
}

func writeTable(query *gorm.DB, table string, w backup.TableWriter) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	if err := w.Table(table, columns); err != nil {
		return err
	}
	values, pointers := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(pointers...); err != nil {
			return err
		}
		if err := w.Row(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

func (s *Store) tables(tx *gorm.DB) ([]string, error) {
	query := "SELECT name FROM sqlite_master WHERE type = 'table'"
	if s.mysql {
		query = "SHOW TABLES"
	}
	var tables []string
	err := tx.Raw(query).Scan(&tables).Error
	slices.Sort(tables)
	return tables, err
}

// SchemaVersion returns the number of the last migration that was applied.
func (s *Store) SchemaVersion(ctx context.Context) (int64, error) { return schemaVersion(s.read(ctx)) }

func schemaVersion(tx *gorm.DB) (version int64, err error) {
	err = tx.Raw("SELECT MAX(version_id) FROM " + versionsTable).Scan(&version).Error
	return version, err
}
