package sqlstore

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

type feedRow struct {
	WorkspaceID                    int64 `gorm:"primaryKey;autoIncrement:false"`
	Since, ReadTo, JudgedTo, Steps int64
}

func (feedRow) TableName() string { return "click_feeds" }

type readingRow struct {
	ID, WorkspaceID, MinuteNumber int64
	Clicks, People, Digest        int64
	PeopleIDs                     []byte `gorm:"column:people_ids"`
	BotIDs                        []byte `gorm:"column:bot_ids"`
}

func (readingRow) TableName() string { return "click_readings" }

// keepFeed gives a workspace a feed if one of its webhooks asks for clicks, and takes it away if none does.
func keepFeed(tx *gorm.DB, workspace int64) error {
	var since int64
	if err := tx.Raw("SELECT coalesce(min(clicks_from), 0) FROM webhooks WHERE workspace_id = ? AND clicks_from > 0", workspace).Scan(&since).Error; err != nil {
		return err
	}
	if since == 0 {
		return tx.Exec("DELETE FROM click_feeds WHERE workspace_id = ?", workspace).Error
	}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&feedRow{WorkspaceID: workspace, Since: since, ReadTo: since}).Error
}

// KeepFeed takes away a workspace's feed if no webhook asks for clicks any more, as after a 410.
func (s *Store) KeepFeed(ctx context.Context, workspace int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return keepFeed(tx, workspace) })
}

// restartFeeds moves the feeds of a restored store to the present. The install that was backed up may have sent any
// click from before.
func (s *Store) restartFeeds(ctx context.Context) error {
	tables, err := s.tables(s.read(ctx))
	if err != nil || !slices.Contains(tables, "click_feeds") {
		return err
	}
	now := millis(time.Now())
	return s.write(ctx).Exec("UPDATE click_feeds SET since = ?, read_to = ?", now, now).Error
}

// Feeds returns the feeds of all workspaces.
func (s *Store) Feeds(ctx context.Context) ([]outbox.Feed, error) {
	return allRows(s.read(ctx).Order("workspace_id"), func(r feedRow) outbox.Feed {
		return outbox.Feed{Workspace: r.WorkspaceID, Since: instant(r.Since), Position: instant(r.ReadTo), Judged: instant(r.JudgedTo), Steps: r.Steps}
	})
}

// SetFeedsJudged records that the verdict job has seen every click from before a time.
func (s *Store) SetFeedsJudged(ctx context.Context, judged time.Time) error {
	return s.write(ctx).Exec("UPDATE click_feeds SET judged_to = ? WHERE judged_to < ?", millis(judged), millis(judged)).Error
}

// StepFeed saves a feed's new position, the clicks that it has read and their messages: all of them, or none. So a
// click is in one message for each webhook, whatever crashes. It returns outbox.ErrFeedMoved if the feed is not as it was.
func (s *Store) StepFeed(ctx context.Context, f outbox.Feed, readings []outbox.Reading, messages []outbox.Message) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		moved := tx.Exec("UPDATE click_feeds SET read_to = ?, steps = steps + 1 WHERE workspace_id = ? AND since = ? AND steps = ?",
			millis(f.Position), f.Workspace, millis(f.Since), f.Steps)
		if moved.Error != nil {
			return moved.Error
		}
		if moved.RowsAffected == 0 {
			return outbox.ErrFeedMoved
		}
		err := insertAll(tx, convert(readings, func(r outbox.Reading) readingRow {
			return readingRow{
				WorkspaceID: f.Workspace, MinuteNumber: r.Number, Clicks: r.Clicks, People: r.People, Digest: r.Digest,
				PeopleIDs: packIDs(r.PeopleIDs), BotIDs: packIDs(r.BotIDs),
			}
		}))
		if err != nil {
			return err
		}
		return insertMessages(tx, messages, time.Now())
	})
}

// MinutesRead sums up what a workspace's feed has read in a range of minutes, both ends included.
func (s *Store) MinutesRead(ctx context.Context, workspace, first, last int64) (minutes []clickstore.Minute, err error) {
	err = s.read(ctx).Raw(`
		SELECT minute_number AS number, sum(clicks) AS clicks, sum(people) AS people, sum(digest) AS digest FROM click_readings
		WHERE workspace_id = ? AND minute_number BETWEEN ? AND ? GROUP BY minute_number`, workspace, first, last).Scan(&minutes).Error
	return minutes, err
}

// ClicksRead returns all that a workspace's feed has read in one minute.
func (s *Store) ClicksRead(ctx context.Context, workspace, minute int64) (all outbox.Reading, err error) {
	var rows []readingRow
	err = s.read(ctx).Where("workspace_id = ? AND minute_number = ?", workspace, minute).Find(&rows).Error
	for _, r := range rows {
		all.Minute = all.Plus(1, clickstore.Minute{Number: minute, Clicks: r.Clicks, People: r.People, Digest: r.Digest})
		all.PeopleIDs, all.BotIDs = unpackIDs(all.PeopleIDs, r.PeopleIDs), unpackIDs(all.BotIDs, r.BotIDs)
	}
	return all, err
}

// ForgetReadings deletes what the feeds have read before a minute.
func (s *Store) ForgetReadings(ctx context.Context, before int64) error {
	return s.deleteInSteps(ctx, "click_readings", "minute_number < ?", before)
}

func packIDs(ids []uint64) []byte {
	packed, _ := binary.Append(nil, binary.BigEndian, ids) // Their size is fixed.
	return packed
}

func unpackIDs(ids []uint64, packed []byte) []uint64 {
	for id := range slices.Chunk(packed, 8) {
		ids = append(ids, binary.BigEndian.Uint64(id))
	}
	return ids
}
