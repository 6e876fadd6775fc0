package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retention"
)

type customerRow struct {
	WorkspaceID                int64  `gorm:"primaryKey;autoIncrement:false"`
	ID                         string `gorm:"primaryKey"`
	LinkID, ClickID, ClickedAt int64
}

func (customerRow) TableName() string { return "customers" }

func whereCustomer(tx *gorm.DB, workspace int64, id string) *gorm.DB {
	return tx.Model(&customerRow{}).Where("workspace_id = ? AND id = ?", workspace, id)
}

// CustomerClick returns the click that a customer is bound to, or a NotFound fault.
func (s *Store) CustomerClick(ctx context.Context, workspace int64, id string) (record.Click, error) {
	var row customerRow
	err := whereCustomer(s.read(ctx), workspace, id).Take(&row).Error
	return record.Click{Link: row.LinkID, Time: instant(row.ClickedAt), ID: uint64(row.ClickID)}, missing(err, "customer")
}

// bindCustomer binds an entry's customer to its click, unless they are bound to a click that is still kept.
func bindCustomer(tx *gorm.DB, e record.Entry, horizon retention.Horizon) error {
	if e.Customer == "" || e.Refund() {
		return nil
	}
	if err := whereCustomer(tx, e.Workspace, e.Customer).Where("clicked_at < ?", millis(horizon.Start)).Delete(nil).Error; err != nil {
		return err
	}
	row := customerRow{WorkspaceID: e.Workspace, ID: e.Customer, LinkID: e.Link, ClickID: int64(e.ClickID), ClickedAt: millis(e.ClickTime)}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&row).Error
}

// CustomerConversions returns the ids of a customer's entries.
func (s *Store) CustomerConversions(ctx context.Context, workspace int64, id string) ([]uint64, error) {
	var ids []int64
	err := s.read(ctx).Model(&conversionRow{}).Where("workspace_id = ? AND customer_id = ?", workspace, id).Pluck("id", &ids).Error
	return convert(ids, func(id int64) uint64 { return uint64(id) }), err
}

// EraseCustomer removes a customer's id from the ledger and from shops' events, with their binding.
// It returns a NotFound fault if there was none.
func (s *Store) EraseCustomer(ctx context.Context, workspace int64, id string) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		number, err := nextCorrection(tx)
		if err != nil {
			return err
		}
		entries := tx.Model(&conversionRow{}).Where("workspace_id = ? AND customer_id = ?", workspace, id).Updates(map[string]any{"customer_id": "", "correction": number})
		if entries.Error != nil {
			return entries.Error
		}
		events := eraseShopCustomer(tx, workspace, id)
		if events.Error != nil {
			return events.Error
		}
		binding := whereCustomer(tx, workspace, id).Delete(nil)
		if binding.Error == nil && entries.RowsAffected+events.RowsAffected+binding.RowsAffected == 0 {
			return fault.Missing("customer")
		}
		return binding.Error
	})
}
