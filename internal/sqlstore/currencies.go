package sqlstore

import (
	"context"
	"encoding/json"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/currency"
)

const referenceSetting = "ecb_rates"

type currencyRow struct {
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
	Currency    string
	Rates       map[string]float64 `gorm:"serializer:json"`
	Source      currency.Source
}

func (currencyRow) TableName() string { return "currencies" }

func currencyOf(tx *gorm.DB, workspace int64) (currency.Settings, error) {
	var rows []currencyRow
	if err := tx.Where("workspace_id = ?", workspace).Find(&rows).Error; err != nil || len(rows) == 0 {
		return currency.Settings{Source: currency.Typed}, err
	}
	return currency.Settings{Currency: rows[0].Currency, Typed: rows[0].Rates, Source: rows[0].Source}, nil
}

// Currency returns a workspace's currency settings, and the bank's rates if they are its source.
func (s *Store) Currency(ctx context.Context, workspace int64) (settings currency.Settings, bank currency.Reference, err error) {
	if settings, err = currencyOf(s.read(ctx), workspace); err == nil && settings.Source == currency.ECB {
		bank, err = s.Reference(ctx)
	}
	return settings, bank, err
}

// ChangeCurrency applies a change under a lock, so that rates never end up beside a currency they were not typed for.
func (s *Store) ChangeCurrency(ctx context.Context, workspace int64, change currency.Change) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		settings, err := currencyOf(tx, workspace)
		if err == nil {
			settings, err = settings.With(change)
		}
		if err != nil {
			return err
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&currencyRow{workspace, settings.Currency, settings.Typed, settings.Source}).Error
	})
}

// ReferenceWanted reports whether any workspace has the bank as its source of rates.
func (s *Store) ReferenceWanted(ctx context.Context) (bool, error) {
	return anyRow(s.read(ctx).Table("currencies").Where("source = ?", currency.ECB))
}

// Reference returns the bank's rates as they were last fetched.
func (s *Store) Reference(ctx context.Context) (rates currency.Reference, err error) {
	text, err := s.setting(ctx, referenceSetting)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &rates)
	}
	return rates, err
}

// SetReference replaces the bank's rates.
func (s *Store) SetReference(ctx context.Context, rates currency.Reference) error {
	text, err := json.Marshal(rates)
	if err != nil {
		return err
	}
	return s.setSetting(ctx, referenceSetting, string(text))
}
