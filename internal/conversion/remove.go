package conversion

import (
	"context"
	"strings"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Delete takes a conversion or a refund out of every number. Its name and external id stay taken.
func (s *Service) Delete(ctx context.Context, actor account.Actor, id uint64) error {
	if err := actor.Require(account.Editors); err != nil {
		return err
	}
	now := s.Now()
	horizon, err := s.Ledger.Store.Horizon(ctx, now)
	if err != nil {
		return err
	}
	e, err := s.Ledger.find(ctx, actor.Workspace, id, horizon)
	if err != nil {
		return err
	}
	hidden, err := s.hidden(ctx, actor, e.Link)
	if err != nil {
		return err
	}
	if hidden || !e.Deleted.IsZero() {
		return fault.Missing("conversion")
	}
	e.Deleted = now
	if err := s.Ledger.Store.MarkDeleted(ctx, e); err != nil {
		return err
	}
	// A caller that hangs up must not cut a write to the click store in half.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), copyLimit)
	defer cancel()
	// The deletion is safe already, and this only shows it sooner. The ledger's job makes up for a failure.
	_ = s.Ledger.Clicks.EraseConversion(ctx, e.Conversion)
	return nil
}

// EraseCustomer forgets a customer's id and the click that it was bound to. Their conversions stay, as nobody's.
func (s *Service) EraseCustomer(ctx context.Context, actor account.Actor, customer string) error {
	if err := actor.Require(account.Editors); err != nil {
		return err
	}
	if customer = strings.TrimSpace(customer); customer == "" {
		return fault.BadField("customer_id", "Name the customer to erase.")
	}
	return s.Ledger.Store.EraseCustomer(ctx, actor.Workspace, customer)
}
