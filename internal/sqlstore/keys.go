package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

type keyRow struct {
	ID          int64
	WorkspaceID int64
	TokenHash   []byte
	Hint        string
	Name        string
	Role        int
	Admin       bool
	RateLimit   int
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
	UsedAt      int64
	ExpiresAt   int64

	LimitedFolders bool `gorm:"->"`
}

func (keyRow) TableName() string { return "api_keys" }

func (r keyRow) key() account.Key {
	return account.Key{
		ID: r.ID, Workspace: r.WorkspaceID, Name: r.Name, Hint: r.Hint, Role: account.Role(r.Role), Admin: r.Admin,
		RateLimit: r.RateLimit, CreatedAt: instant(r.CreatedAt), UsedAt: instant(r.UsedAt), ExpiresAt: instant(r.ExpiresAt), LimitedFolders: r.LimitedFolders,
	}
}

// AddKey stores a key and sets its id.
func (s *Store) AddKey(ctx context.Context, hash []byte, k *account.Key) error {
	return addKey(s.write(ctx), hash, k)
}

func addKey(db *gorm.DB, hash []byte, k *account.Key) error {
	row := keyRow{
		WorkspaceID: k.Workspace, TokenHash: hash, Hint: k.Hint, Name: k.Name, Role: int(k.Role), Admin: k.Admin,
		RateLimit: k.RateLimit, CreatedAt: millis(k.CreatedAt), ExpiresAt: millis(k.ExpiresAt),
	}
	err := db.Create(&row).Error
	k.ID = row.ID
	return err
}

// FirstStart implements account.KeyStore.
func (s *Store) FirstStart(ctx context.Context, hash []byte, k *account.Key) error {
	mark := settingRow{Name: "api_started", Value: "1"}
	// Reading comes first, so that a later start needs no room on the disk.
	if started, err := s.setting(ctx, mark.Name); err != nil || started != "" {
		return err
	}
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if started, err := anyRow(tx.Table("settings").Where("name = ?", mark.Name)); err != nil || started {
			return err
		}
		if err := tx.Create(&mark).Error; err != nil || k == nil {
			return err
		}
		return addKey(tx, hash, k)
	})
}

// KeyByHash returns the key whose secret has that hash.
func (s *Store) KeyByHash(ctx context.Context, hash []byte) (account.Key, error) {
	return oneRow(s.read(ctx).Select("api_keys.*, "+hasLimitedFolders("api_keys.workspace_id")).Where("token_hash = ?", hash), "API key", keyRow.key)
}

// Key returns one of a workspace's keys.
func (s *Store) Key(ctx context.Context, workspace, id int64) (account.Key, error) {
	return oneRow(s.read(ctx).Where("workspace_id = ? AND id = ?", workspace, id), "API key", keyRow.key)
}

// Keys returns a workspace's keys, newest first.
func (s *Store) Keys(ctx context.Context, workspace int64) ([]account.Key, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("id DESC"), keyRow.key)
}

// UpdateKey stores a key's name, rate limit and expiry.
func (s *Store) UpdateKey(ctx context.Context, k account.Key) error {
	return matched(s.write(ctx).Exec("UPDATE api_keys SET name = ?, rate_limit = ?, expires_at = ? WHERE id = ?", k.Name, k.RateLimit, millis(k.ExpiresAt), k.ID), "API key")
}

// TouchKey records a key's use.
func (s *Store) TouchKey(ctx context.Context, id int64, now time.Time) error {
	return s.write(ctx).Exec("UPDATE api_keys SET used_at = ? WHERE id = ?", millis(now), id).Error
}

// DeleteKey revokes a key.
func (s *Store) DeleteKey(ctx context.Context, workspace, id int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := leaveFolders(tx, account.Actor{Workspace: workspace, Key: id}); err != nil {
			return err
		}
		return matched(tx.Exec("DELETE FROM api_keys WHERE workspace_id = ? AND id = ?", workspace, id), "API key")
	})
}
