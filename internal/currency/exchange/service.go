// Package exchange keeps each workspace's currency and rates, and fetches rates for those that ask for it.
package exchange

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/currency"
)

// Store is the link store.
type Store interface {
	// Currency returns a workspace's settings, and the bank's rates if they are its source.
	Currency(ctx context.Context, workspace int64) (currency.Settings, currency.Reference, error)
	// ChangeCurrency applies a change in one atomic write.
	ChangeCurrency(ctx context.Context, workspace int64, change currency.Change) error
	// ReferenceWanted reports whether any workspace has the bank as its source.
	ReferenceWanted(ctx context.Context) (bool, error)
	Reference(ctx context.Context) (currency.Reference, error)
	SetReference(ctx context.Context, rates currency.Reference) error
}

// Service reads and changes the settings.
type Service struct{ Store Store }

// Settings returns the settings of the actor's workspace, and the bank's rates if they are its source.
func (s Service) Settings(ctx context.Context, by account.Actor) (currency.Settings, currency.Reference, error) {
	if err := by.Require(account.Members); err != nil {
		return currency.Settings{}, currency.Reference{}, err
	}
	return s.Store.Currency(ctx, by.Workspace)
}

// Check returns the refusal that Change would, for a request that changes other things too.
func (s Service) Check(ctx context.Context, by account.Actor, change currency.Change) error {
	settings, _, err := s.Settings(ctx, by)
	if err == nil {
		_, err = settings.With(change)
	}
	return err
}

// Change changes the settings of the actor's workspace.
func (s Service) Change(ctx context.Context, by account.Actor, change currency.Change) error {
	if err := by.Require(account.Owners); err != nil {
		return err
	}
	return s.Store.ChangeCurrency(ctx, by.Workspace, change)
}
