package sqlstore

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

type shopEventRow struct {
	ID, WorkspaceID, IntegrationID int64
	EventKey, Type                 string
	ReceivedAt                     int64
	Deliveries                     int

	Action, Reference, Name            string
	Sale, Payment, CustomerID, ClickID string
	Amount, Charged                    int64
	Currency, ChargedCurrency          string

	Outcome, Reason, Refusal      string
	ConversionID, DueAt, JudgedAt int64
}

func (shopEventRow) TableName() string { return "shop_events" }

func newShopEventRow(e inbox.Event) shopEventRow {
	return shopEventRow{
		WorkspaceID: e.Workspace, IntegrationID: e.Integration, EventKey: e.Key, Type: e.Type, ReceivedAt: millis(e.ReceivedAt), Deliveries: e.Deliveries,
		Action: string(e.Action), Reference: e.Reference, Name: e.Name, Sale: e.Sale, Payment: e.Payment, CustomerID: e.Customer, ClickID: e.ClickID,
		Amount: e.Amount.Units, Currency: e.Amount.Currency, Charged: e.Charged.Units, ChargedCurrency: e.Charged.Currency,
		Outcome: string(e.Outcome), Reason: string(e.Reason), Refusal: e.Refusal, DueAt: millis(e.DueAt),
	}
}

func (r shopEventRow) event() inbox.Event {
	return inbox.Event{
		ID: r.ID, Workspace: r.WorkspaceID, Integration: r.IntegrationID, Key: r.EventKey, Type: r.Type, ReceivedAt: instant(r.ReceivedAt), Deliveries: r.Deliveries,
		Action: inbox.Action(r.Action), Reference: r.Reference, Name: r.Name, Sale: r.Sale, Payment: r.Payment, Customer: r.CustomerID, ClickID: r.ClickID,
		Amount: inbox.Money{Units: r.Amount, Currency: r.Currency}, Charged: inbox.Money{Units: r.Charged, Currency: r.ChargedCurrency},
		Verdict: inbox.Verdict{
			Outcome: inbox.Outcome(r.Outcome), Reason: inbox.Reason(r.Reason), Refusal: r.Refusal, Conversion: uint64(r.ConversionID), DueAt: instant(r.DueAt),
		},
	}
}

// AddShopEvents implements shop.Store for events of one integration.
func (s *Store) AddShopEvents(ctx context.Context, events []inbox.Event) error {
	rows := convert(events, newShopEventRow)
	return s.transact(ctx, func(tx *gorm.DB) error {
		// The lock makes a deletion of the integration come wholly before or after.
		if err := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(&integrationRow{}, rows[0].IntegrationID).Error; err != nil {
			return missing(err, "integration")
		}
		for _, row := range rows {
			again := tx.Exec("UPDATE shop_events SET deliveries = deliveries + 1 WHERE integration_id = ? AND event_key = ?", row.IntegrationID, row.EventKey)
			if again.Error == nil && again.RowsAffected == 0 {
				again = tx.Create(&row)
			}
			if again.Error != nil {
				return again.Error
			}
		}
		return nil
	})
}

// ShopEvents returns a page of an integration's events, newest first.
func (s *Store) ShopEvents(ctx context.Context, integration int64, page inbox.Page) ([]inbox.Event, error) {
	query := s.read(ctx).Where("integration_id = ?", integration)
	if page.Outcome != "" {
		query = query.Where("outcome = ?", string(page.Outcome))
	}
	if page.Before != 0 {
		query = query.Where("id < ?", page.Before)
	}
	return allRows(query.Order("id DESC").Limit(page.Limit), shopEventRow.event)
}

// DueShopEvents returns the events that have been due the longest.
func (s *Store) DueShopEvents(ctx context.Context, now time.Time, limit int) ([]inbox.Event, error) {
	return allRows(s.read(ctx).Where("due_at BETWEEN 1 AND ?", millis(now)).Order("due_at, id").Limit(limit), shopEventRow.event)
}

// RelatedShopEvents implements shop.Store.
func (s *Store) RelatedShopEvents(ctx context.Context, workspace int64, sales, payments []string) ([]inbox.Event, error) {
	const byIDs = "SELECT * FROM shop_events WHERE workspace_id = ? AND sale IN ? UNION SELECT * FROM shop_events WHERE workspace_id = ? AND payment IN ? ORDER BY id"
	return allRows(s.read(ctx).Raw(byIDs, workspace, sales, workspace, payments), shopEventRow.event)
}

// CustomerShopEvents returns the events that name a customer.
func (s *Store) CustomerShopEvents(ctx context.Context, workspace int64, customer string) ([]inbox.Event, error) {
	return allRows(s.read(ctx).Where("workspace_id = ? AND customer_id = ?", workspace, customer), shopEventRow.event)
}

// ClearShopEventCustomer takes the customer's id out of one event.
func (s *Store) ClearShopEventCustomer(ctx context.Context, id int64) error {
	return s.write(ctx).Exec("UPDATE shop_events SET customer_id = '' WHERE id = ?", id).Error
}

// SaveVerdict implements shop.Store.
func (s *Store) SaveVerdict(ctx context.Context, id int64, v inbox.Verdict, now time.Time, wake []int64) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		err := tx.Exec("UPDATE shop_events SET outcome = ?, reason = ?, refusal = ?, conversion_id = ?, due_at = ?, judged_at = ? WHERE id = ?",
			string(v.Outcome), string(v.Reason), v.Refusal, int64(v.Conversion), millis(v.DueAt), millis(time.Now()), id).Error
		if err != nil {
			return err
		}
		return wakeShopEvents(tx, wake, now)
	})
}

func wakeShopEvents(tx *gorm.DB, ids []int64, now time.Time) error {
	for some := range slices.Chunk(ids, conversionsAtOnce) {
		if err := tx.Exec("UPDATE shop_events SET due_at = ? WHERE id IN ?", millis(now), some).Error; err != nil {
			return err
		}
	}
	return nil
}

// WakeKnownCustomers implements shop.Store.
func (s *Store) WakeKnownCustomers(ctx context.Context, now time.Time) error {
	var ids []int64
	err := s.read(ctx).Raw(`SELECT e.id FROM shop_events e JOIN customers c ON c.workspace_id = e.workspace_id AND c.id = e.customer_id
		WHERE e.integration_id IN (SELECT id FROM integrations) AND e.outcome = ? AND e.reason = ?`, string(inbox.Waiting), string(inbox.UnknownCustomer)).Scan(&ids).Error
	if err != nil {
		return err
	}
	return wakeShopEvents(s.write(ctx), ids, now)
}

// TrimShopEvents implements shop.Store.
func (s *Store) TrimShopEvents(ctx context.Context, outcomes []inbox.Outcome, before time.Time, newest int) error {
	var integrations []int64
	if err := s.read(ctx).Model(&integrationRow{}).Pluck("id", &integrations).Error; err != nil {
		return err
	}
	const these = "integration_id = ? AND outcome IN ?"
	for _, id := range integrations {
		if err := s.deleteShopEvents(ctx, these+" AND received_at < ?", id, outcomes, millis(before)); err != nil {
			return err
		}
		var count int64
		if err := s.read(ctx).Model(&shopEventRow{}).Where(these, id, outcomes).Count(&count).Error; err != nil {
			return err
		}
		if count <= int64(newest) {
			continue
		}
		var last int64
		err := s.read(ctx).Model(&shopEventRow{}).Select("id").Where(these, id, outcomes).Order("id").Offset(int(count) - newest - 1).Limit(1).Scan(&last).Error
		if err == nil {
			err = s.deleteShopEvents(ctx, these+" AND id <= ?", id, outcomes, last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) deleteShopEvents(ctx context.Context, where string, args ...any) error {
	for {
		var ids []int64
		err := s.read(ctx).Model(&shopEventRow{}).Where(where, args...).Limit(conversionsAtOnce).Pluck("id", &ids).Error
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.write(ctx).Exec("DELETE FROM shop_events WHERE id IN ?", ids).Error; err != nil {
			return err
		}
	}
}

// eraseShopCustomer takes a customer's id out of the events. Those that wait become due, so that they end as events
// with no customer. The rows stay, so that a further delivery cannot bring the id back.
func eraseShopCustomer(tx *gorm.DB, workspace int64, customer string) *gorm.DB {
	return tx.Exec("UPDATE shop_events SET customer_id = '', due_at = CASE WHEN outcome = ? THEN received_at ELSE due_at END WHERE workspace_id = ? AND customer_id = ?",
		string(inbox.Waiting), workspace, customer)
}
