package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

type integrationRow struct {
	ID, WorkspaceID     int64
	Kind, Token, Secret string
	CreatedAt           int64 `gorm:"autoCreateTime:false"`
	RejectedAt          int64
}

func (integrationRow) TableName() string { return "integrations" }

func (r integrationRow) integration() inbox.Integration {
	return inbox.Integration{
		ID: r.ID, Workspace: r.WorkspaceID, Kind: inbox.Kind(r.Kind), Token: r.Token, Secret: r.Secret,
		CreatedAt: instant(r.CreatedAt), RejectedAt: instant(r.RejectedAt),
	}
}

// AddIntegration implements shop.Store.
func (s *Store) AddIntegration(ctx context.Context, i *inbox.Integration, limit int) (added bool, err error) {
	row := integrationRow{WorkspaceID: i.Workspace, Kind: string(i.Kind), Token: i.Token, Secret: i.Secret, CreatedAt: millis(i.CreatedAt)}
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var count int64
		if err := tx.Model(&integrationRow{}).Where("workspace_id = ?", i.Workspace).Count(&count).Error; err != nil || count >= int64(limit) {
			return err
		}
		added = true
		return tx.Create(&row).Error
	})
	i.ID = row.ID
	return added, err
}

// Integrations returns a workspace's integrations, oldest first.
func (s *Store) Integrations(ctx context.Context, workspace int64) ([]inbox.Integration, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("id"), integrationRow.integration)
}

// Integration returns one of a workspace's integrations.
func (s *Store) Integration(ctx context.Context, workspace, id int64) (inbox.Integration, error) {
	return oneRow(s.read(ctx).Where("workspace_id = ? AND id = ?", workspace, id), "integration", integrationRow.integration)
}

// IntegrationByToken returns the integration whose address ends with the token.
func (s *Store) IntegrationByToken(ctx context.Context, token string) (inbox.Integration, error) {
	return oneRow(s.read(ctx).Where("token = ?", token), "integration", integrationRow.integration)
}

// SetIntegrationSecret replaces a secret, and forgets that requests failed under the old one.
func (s *Store) SetIntegrationSecret(ctx context.Context, id int64, secret string) error {
	return matched(s.write(ctx).Exec("UPDATE integrations SET secret = ?, rejected_at = 0 WHERE id = ?", secret, id), "integration")
}

// NoteRejection records that a request's signature was wrong.
func (s *Store) NoteRejection(ctx context.Context, id int64, now time.Time) error {
	return s.write(ctx).Exec("UPDATE integrations SET rejected_at = ? WHERE id = ?", millis(now), id).Error
}

// DeleteIntegration implements shop.Store. The events go first and in steps, so that other writers never wait long and
// a deletion that is cut short can be asked for again.
func (s *Store) DeleteIntegration(ctx context.Context, workspace, id int64) error {
	if err := s.deleteShopEvents(ctx, "workspace_id = ? AND integration_id = ?", workspace, id); err != nil {
		return err
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("DELETE FROM integrations WHERE workspace_id = ? AND id = ?", workspace, id), "integration"); err != nil {
			return err
		}
		return tx.Exec("DELETE FROM shop_events WHERE integration_id = ?", id).Error
	})
}
