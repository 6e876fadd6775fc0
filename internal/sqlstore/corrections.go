package sqlstore

import (
	"context"
	"math"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
)

// This file numbers the changes to rows that an export may already have sent, so that the next one finds them.

const cursorSecret = "export_cursors"

func nextCorrection(tx *gorm.DB) (int64, error) { return advance(tx, "corrections", 1) }

// LastCorrection returns a number up to which every correction can be read.
func (s *Store) LastCorrection(ctx context.Context) (last int64, err error) {
	err = s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'corrections'").Scan(&last).Error
	return last, err
}

// CursorSecret returns the secret that signs the cursors of exports. A restore replaces it.
func (s *Store) CursorSecret(ctx context.Context) (string, error) { return s.Secret(ctx, cursorSecret) }

// endCursors is for a restore, after which a warehouse may hold rows that the install has lost.
func (s *Store) endCursors(ctx context.Context) error {
	return s.write(ctx).Exec("DELETE FROM settings WHERE name = ?", "secret."+cursorSecret).Error
}

type moveRow struct {
	LinkID     int64 `gorm:"primaryKey;autoIncrement:false"`
	Correction int64
}

func (moveRow) TableName() string { return "link_moves" }

func noteMove(tx *gorm.DB, id int64) error {
	number, err := nextCorrection(tx)
	if err != nil {
		return err
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&moveRow{id, number}).Error
}

// LinksMoved returns a workspace's links that got another slug or domain after a correction.
func (s *Store) LinksMoved(ctx context.Context, workspace, after int64) (ids []int64, err error) {
	err = s.read(ctx).Raw("SELECT link_id FROM link_moves WHERE correction > ? AND (SELECT workspace_id FROM links WHERE id = link_id) = ?", after, workspace).
		Scan(&ids).Error
	return ids, err
}

// EachCorrected visits a workspace's entries that were deleted or lost their customer after a correction, a few hundred
// at a time. One that is corrected again meanwhile may be visited twice.
func (s *Store) EachCorrected(ctx context.Context, workspace, after int64, visit func([]record.Entry) error) error {
	for last := (conversionRow{Correction: after, ID: math.MaxInt64}); ; {
		var rows []conversionRow
		err := s.read(ctx).Where("workspace_id = ? AND correction >= ? AND (correction > ? OR id > ?)", workspace, last.Correction, last.Correction, last.ID).
			Order("correction, id").Limit(conversionsAtOnce).Find(&rows).Error
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := visit(convert(rows, conversionRow.entry)); err != nil {
			return err
		}
		last = rows[len(rows)-1]
	}
}
