package account

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/currency"
)

// CurrencyStore keeps each workspace's reporting currency and rates.
type CurrencyStore interface {
	// Currency returns a workspace's settings, and the bank's rates if they are its source.
	Currency(ctx context.Context, workspace int64) (currency.Settings, currency.Reference, error)
	// ChangeCurrency applies a change in one atomic write.
	ChangeCurrency(ctx context.Context, workspace int64, change currency.Change) error
}

// Currency returns the currency settings of the actor's workspace, and the bank's rates if they are its source.
func (s *Service) Currency(ctx context.Context, by Actor) (currency.Settings, currency.Reference, error) {
	if err := by.Require(Members); err != nil {
		return currency.Settings{}, currency.Reference{}, err
	}
	return s.store.Currency(ctx, by.Workspace)
}

func (s *Service) checkCurrency(ctx context.Context, workspace int64, change currency.Change) error {
	settings, _, err := s.store.Currency(ctx, workspace)
	if err == nil {
		_, err = settings.With(change)
	}
	return err
}
