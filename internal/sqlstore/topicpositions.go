package sqlstore

import (
	"context"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// topicPositionRow remembers how far a Kafka partition has been collected, since Kafka forgets that for an idle group.
type topicPositionRow struct {
	Topic       string `gorm:"primaryKey"`
	PartitionID int    `gorm:"primaryKey;autoIncrement:false"`
	// Every click below the offset Passed is either stored or counted in Expired.
	Passed, Expired int64
}

func (topicPositionRow) TableName() string { return "topic_positions" }

// AdvanceTopic notes that the clicks below each partition's offset are stored. It never moves a position back.
func (s *Store) AdvanceTopic(ctx context.Context, topic string, offsets map[int]int64) error {
	var rows []topicPositionRow
	// Collectors that write in the same order cannot deadlock.
	for _, partition := range slices.Sorted(maps.Keys(offsets)) {
		rows = append(rows, topicPositionRow{Topic: topic, PartitionID: partition, Passed: offsets[partition]})
	}
	if len(rows) == 0 {
		return nil
	}
	higher := "MAX(passed, excluded.passed)"
	if s.mysql {
		higher = "GREATEST(passed, VALUES(passed))"
	}
	return s.write(ctx).Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "topic"}, {Name: "partition_id"}},
		DoUpdates: clause.Assignments(map[string]any{"passed": gorm.Expr(higher)}),
	}).Create(&rows).Error
}

// ExpireTopic is told the offsets that a partition still holds. It counts the clicks that Kafka deleted before they were
// stored, each once however often it is called, and returns how many are new. With no known position there are none.
func (s *Store) ExpireTopic(ctx context.Context, topic string, partition int, start, end int64) (expired int64, err error) {
	err = s.transact(ctx, func(tx *gorm.DB) error {
		var rows []topicPositionRow
		const which = "topic = ? AND partition_id = ?"
		err := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Where(which, topic, partition).Find(&rows).Error
		if err != nil || len(rows) == 0 {
			return err
		}
		// A position past the end belongs to an earlier topic of the same name, and starts over too.
		if passed := rows[0].Passed; passed >= start && passed <= end {
			return nil
		}
		expired = max(0, start-rows[0].Passed)
		return tx.Exec("UPDATE topic_positions SET passed = ?, expired = expired + ? WHERE "+which, start, expired, topic, partition).Error
	})
	return expired, err
}

// ExpiredInTopic returns the sum of what ExpireTopic has counted.
func (s *Store) ExpiredInTopic(ctx context.Context, topic string) (clicks int64, err error) {
	err = s.read(ctx).Raw("SELECT COALESCE(SUM(expired), 0) FROM topic_positions WHERE topic = ?", topic).Scan(&clicks).Error
	return clicks, err
}
