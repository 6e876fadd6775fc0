package stats

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/currency"
)

// Rates returns the rates at which the actor's workspace adds up its revenue.
func (s *Service) Rates(ctx context.Context, actor account.Actor) (currency.Rates, error) {
	if err := actor.Require(account.Readers); err != nil {
		return currency.Rates{}, err
	}
	settings, bank, err := s.links.Currency(ctx, actor.Workspace)
	return settings.Rates(bank), err
}

// LinkNames returns the short URL, as the label, and the title of each of the actor's links, in the same order.
func (s *Service) LinkNames(ctx context.Context, actor account.Actor, ids []int64) ([]Row, error) {
	rows := make([]Row, len(ids))
	for i, id := range ids {
		rows[i].Value = decimal(id)
	}
	return rows, s.label(ctx, actor.Workspace, clickstore.ByLink, rows)
}
