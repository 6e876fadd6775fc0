package sqlstore

import (
	"context"
	"errors"
	"math"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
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
	CustomerID             string
	DeletedAt, Correction  int64
	// Copied is true once the click store has been seen to have the conversion, or to lack a deleted one.
	Copied bool
}

func (conversionRow) TableName() string { return "conversions" }

func newConversionRow(e record.Entry) conversionRow {
	return conversionRow{
		WorkspaceID: e.Workspace, ID: int64(e.ID), LinkID: e.Link, ClickID: int64(e.ClickID), ClickedAt: millis(e.ClickTime),
		ConvertedAt: millis(e.Time), Name: e.Name, ExternalID: e.ExternalID, Amount: e.Amount, Currency: e.Currency,
		CustomerID: e.Customer, DeletedAt: millis(e.Deleted),
	}
}

func (r conversionRow) entry() record.Entry {
	return record.Entry{Customer: r.CustomerID, Deleted: instant(r.DeletedAt), Conversion: clickstore.Conversion{
		Workspace: r.WorkspaceID, ID: uint64(r.ID), Link: r.LinkID, ClickID: uint64(r.ClickID), ClickTime: instant(r.ClickedAt),
		Time: instant(r.ConvertedAt), Name: r.Name, ExternalID: r.ExternalID, Amount: r.Amount, Currency: r.Currency,
	}}
}

func whereConversion(tx *gorm.DB, workspace int64, id uint64) *gorm.DB {
	return tx.Model(&conversionRow{}).Where("workspace_id = ? AND id = ?", workspace, int64(id))
}

// Conversion returns a conversion of the ledger, or a NotFound fault.
func (s *Store) Conversion(ctx context.Context, workspace int64, id uint64) (record.Entry, error) {
	var row conversionRow
	err := whereConversion(s.read(ctx), workspace, id).Take(&row).Error
	return row.entry(), missing(err, "conversion")
}

// EnterConversion adds a conversion to the ledger and reports true, or returns the one that has its id. The table's key
// decides between requests that race. A conversion that is past retention gives its id up. The same write binds a
// new customer.
func (s *Store) EnterConversion(ctx context.Context, c record.Entry, horizon retention.Horizon) (kept record.Entry, entered bool, err error) {
	row := newConversionRow(c)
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
		if entered = err == nil; entered {
			if err := bindCustomer(tx, c, horizon); err != nil {
				return err
			}
			return publish(tx, outbox.Event{
				Workspace: c.Workspace, Type: outbox.Conversion, Time: c.Time, Subject: outbox.Subject{Link: &links[0], Conversion: new(row.entry())},
			})
		}
		if !errors.Is(err, gorm.ErrDuplicatedKey) {
			return err
		}
		return whereConversion(tx, c.Workspace, c.ID).Take(&row).Error
	})
	return row.entry(), entered && err == nil, err
}

// EachUncopied visits the conversions that have not been seen in the click store, a few hundred of one workspace at a time.
func (s *Store) EachUncopied(ctx context.Context, visit func([]record.Entry) error) error {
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
				err = visit(convert(rows[:min(len(rows), conversionsAtOnce)], conversionRow.entry))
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

// MarkCopied notes that the click store agrees with entries.
func (s *Store) MarkCopied(ctx context.Context, conversions []record.Entry) error {
	if len(conversions) == 0 {
		return nil
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		for _, c := range conversions {
			// After a purge or retention, the id may by now be that of a conversion of another click.
			// One that was deleted meanwhile has yet to be taken out of the click store.
			err := whereConversion(tx, c.Workspace, c.ID).Where("link_id = ? AND click_id = ? AND deleted_at = ?", c.Link, int64(c.ClickID), millis(c.Deleted)).
				Update("copied", true).Error
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Entries returns those of a few hundred conversions that are in the ledger.
func (s *Store) Entries(ctx context.Context, workspace int64, ids []uint64) ([]record.Entry, error) {
	var rows []conversionRow
	err := s.read(ctx).Where("workspace_id = ? AND id IN ?", workspace, convert(ids, func(id uint64) int64 { return int64(id) })).Find(&rows).Error
	return convert(rows, conversionRow.entry), err
}

// MarkDeleted writes an entry that has Deleted set over the ledger's, or adds it. A customer whose last entry on the
// click that they are bound to is deleted is free to be bound again. The shops' events that made the entry become due,
// so that they stop saying it is counted.
func (s *Store) MarkDeleted(ctx context.Context, e record.Entry) error {
	row := newConversionRow(e)
	row.CustomerID = ""
	return s.transact(ctx, func(tx *gorm.DB) error {
		// Every entry on a click is written under the lock of its link. A purged link has no entries left to mark.
		if links, err := lockLinks(tx, []int64{e.Link}); err != nil || len(links) == 0 {
			return err
		}
		var err error
		if row.Correction, err = nextCorrection(tx); err != nil {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error; err != nil {
			return err
		}
		err = tx.Exec("UPDATE shop_events SET due_at = received_at WHERE workspace_id = ? AND conversion_id = ?", e.Workspace, row.ID).Error
		if err != nil || e.Customer == "" {
			return err
		}
		const onClick = "link_id = ? AND click_id = ?"
		others := tx.Model(&conversionRow{}).Select("1").Where("workspace_id = ? AND customer_id = ?", e.Workspace, e.Customer).Where(onClick, e.Link, row.ClickID)
		return whereCustomer(tx, e.Workspace, e.Customer).Where(onClick, e.Link, row.ClickID).Where("NOT EXISTS (?)", others).Delete(nil).Error
	})
}

// DeleteExpiredConversions removes from the ledger the conversions and customers whose clicks are past retention.
func (s *Store) DeleteExpiredConversions(ctx context.Context, horizon retention.Horizon) error {
	return errors.Join(s.deleteExpired(ctx, "conversions", horizon), s.deleteExpired(ctx, "customers", horizon))
}

func (s *Store) deleteExpired(ctx context.Context, table string, horizon retention.Horizon) error {
	for {
		var oldest []int64
		err := s.read(ctx).Table(table).Where("clicked_at < ?", millis(horizon.Start)).
			Order("clicked_at").Limit(conversionsAtOnce).Pluck("clicked_at", &oldest).Error
		if err != nil || len(oldest) == 0 {
			return err
		}
		if err := s.write(ctx).Exec("DELETE FROM "+table+" WHERE clicked_at <= ?", oldest[len(oldest)-1]).Error; err != nil {
			return err
		}
	}
}
