package sqlstore

import (
	"context"
	"errors"
	"math"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/retention"
)

// conversionsAtOnce bounds the rows of one step of copying or deleting, so that other writers never wait long.
const conversionsAtOnce = 500

type conversionRow struct {
	WorkspaceID            int64 `gorm:"primaryKey;autoIncrement:false"`
	ID                     int64 `gorm:"primaryKey;autoIncrement:false"`
	LinkID, ClickID        int64
	ClickedAt, ConvertedAt int64
	Name, ExternalID       string
	Amount                 int64
	Currency               string
	// Copied is true once the conversion has been seen in the click store.
	Copied bool
}

func (conversionRow) TableName() string { return "conversions" }

func (r conversionRow) conversion() clickstore.Conversion {
	return clickstore.Conversion{
		Workspace: r.WorkspaceID, ID: uint64(r.ID), Link: r.LinkID, ClickID: uint64(r.ClickID), ClickTime: instant(r.ClickedAt),
		Time: instant(r.ConvertedAt), Name: r.Name, ExternalID: r.ExternalID, Amount: r.Amount, Currency: r.Currency,
	}
}

func whereConversion(tx *gorm.DB, workspace int64, id uint64) *gorm.DB {
	return tx.Model(&conversionRow{}).Where("workspace_id = ? AND id = ?", workspace, int64(id))
}

// Conversion returns a conversion of the ledger, or a NotFound fault.
func (s *Store) Conversion(ctx context.Context, workspace int64, id uint64) (clickstore.Conversion, error) {
	var row conversionRow
	err := whereConversion(s.read(ctx), workspace, id).Take(&row).Error
	return row.conversion(), missing(err, "conversion")
}

// EnterConversion adds a conversion to the ledger and reports true, or returns the one that has its id. The table's key
// decides between requests that race. A conversion that is past retention gives its id up.
func (s *Store) EnterConversion(ctx context.Context, c clickstore.Conversion, horizon retention.Horizon) (kept clickstore.Conversion, entered bool, err error) {
	row := conversionRow{
		WorkspaceID: c.Workspace, ID: int64(c.ID), LinkID: c.Link, ClickID: int64(c.ClickID), ClickedAt: millis(c.ClickTime),
		ConvertedAt: millis(c.Time), Name: c.Name, ExternalID: c.ExternalID, Amount: c.Amount, Currency: c.Currency,
	}
	err = s.transact(ctx, func(tx *gorm.DB) error {
		// The lock makes a purge come wholly before, or wholly after and delete the row.
		links, err := lockLinks(tx, []int64{c.Link})
		if err != nil {
			return err
		}
		if len(links) == 0 {
			return fault.Missing("link")
		}
		err = whereConversion(tx, c.Workspace, c.ID).Where("clicked_at < ?", millis(horizon.Start)).Delete(nil).Error
		if err != nil {
			return err
		}
		err = tx.Create(&row).Error
		if entered = err == nil; !errors.Is(err, gorm.ErrDuplicatedKey) {
			return err
		}
		return whereConversion(tx, c.Workspace, c.ID).Take(&row).Error
	})
	return row.conversion(), entered && err == nil, err
}

// EachUncopied visits the conversions that have not been seen in the click store, a few hundred of one workspace at a time.
func (s *Store) EachUncopied(ctx context.Context, visit func([]clickstore.Conversion) error) error {
	var workspaces []int64
	err := s.read(ctx).Model(&conversionRow{}).Where("copied = ?", false).Distinct().Pluck("workspace_id", &workspaces).Error
	if err != nil {
		return err
	}
	for _, workspace := range workspaces {
		for from := int64(math.MinInt64); ; {
			var rows []conversionRow
			// The last row is only where the next page starts.
			err := s.read(ctx).Where("copied = ? AND workspace_id = ? AND id >= ?", false, workspace, from).Order("id").Limit(conversionsAtOnce + 1).Find(&rows).Error
			if err == nil && len(rows) > 0 {
				err = visit(convert(rows[:min(len(rows), conversionsAtOnce)], conversionRow.conversion))
			}
			if err != nil {
				return err
			}
			if len(rows) <= conversionsAtOnce {
				break
			}
			from = rows[conversionsAtOnce].ID
		}
	}
	return nil
}

// MarkCopied notes that conversions are in the click store.
func (s *Store) MarkCopied(ctx context.Context, conversions []clickstore.Conversion) error {
	if len(conversions) == 0 {
		return nil
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		for _, c := range conversions {
			// After a purge or retention, the id may by now be that of a conversion of another click.
			err := whereConversion(tx, c.Workspace, c.ID).Where("link_id = ? AND click_id = ?", c.Link, int64(c.ClickID)).Update("copied", true).Error
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteExpiredConversions removes from the ledger the conversions whose clicks are past retention.
func (s *Store) DeleteExpiredConversions(ctx context.Context, horizon retention.Horizon) error {
	for {
		var oldest []int64
		err := s.read(ctx).Model(&conversionRow{}).Where("clicked_at < ?", millis(horizon.Start)).
			Order("clicked_at").Limit(conversionsAtOnce).Pluck("clicked_at", &oldest).Error
		if err != nil || len(oldest) == 0 {
			return err
		}
		if err := s.write(ctx).Exec("DELETE FROM conversions WHERE clicked_at <= ?", oldest[len(oldest)-1]).Error; err != nil {
			return err
		}
	}
}
