package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

type invitationRow struct {
	ID          int64
	WorkspaceID int64
	TokenHash   []byte
	Note        string
	Role        int
	InviterID   int64
	CreatedAt   int64 `gorm:"autoCreateTime:false"`
	ExpiresAt   int64
}

func (invitationRow) TableName() string { return "invitations" }

func (r invitationRow) invitation() account.Invitation {
	return account.Invitation{
		ID: r.ID, Workspace: r.WorkspaceID, Role: account.Role(r.Role), Note: r.Note, Inviter: r.InviterID,
		CreatedAt: instant(r.CreatedAt), ExpiresAt: instant(r.ExpiresAt),
	}
}

// AddInvitation implements account.InvitationStore.
func (s *Store) AddInvitation(ctx context.Context, hash []byte, i *account.Invitation) error {
	row := invitationRow{
		WorkspaceID: i.Workspace, TokenHash: hash, Note: i.Note, Role: int(i.Role), InviterID: i.Inviter,
		CreatedAt: millis(i.CreatedAt), ExpiresAt: millis(i.ExpiresAt),
	}
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM invitations WHERE workspace_id = ? AND expires_at <= ?", row.WorkspaceID, row.CreatedAt).Error; err != nil {
			return err
		}
		err := tx.Create(&row).Error
		i.ID = row.ID
		return err
	})
}

// InvitationByHash returns an invitation that has not expired.
func (s *Store) InvitationByHash(ctx context.Context, hash []byte, now time.Time) (account.Invitation, error) {
	return oneRow(s.read(ctx).Where("token_hash = ? AND expires_at > ?", hash, millis(now)), "invitation", invitationRow.invitation)
}

// Invitations returns a workspace's open invitations, newest first.
func (s *Store) Invitations(ctx context.Context, workspace int64, now time.Time) ([]account.Invitation, error) {
	return allRows(s.read(ctx).Where("workspace_id = ? AND expires_at > ?", workspace, millis(now)).Order("id DESC"), invitationRow.invitation)
}

// DeleteInvitation withdraws an invitation.
func (s *Store) DeleteInvitation(ctx context.Context, workspace, id int64) error {
	return deleteInvitation(s.write(ctx), workspace, id)
}

func deleteInvitation(db *gorm.DB, workspace, id int64) error {
	return matched(db.Exec("DELETE FROM invitations WHERE workspace_id = ? AND id = ?", workspace, id), "invitation")
}

// Redeem implements account.InvitationStore.
func (s *Store) Redeem(ctx context.Context, i account.Invitation, u *account.User, now time.Time) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if u.ID == 0 {
			if err := addUser(tx, u); err != nil {
				return err
			}
		}
		return redeem(tx, i, u.ID, now)
	})
}

// redeem leaves the invitation open if the user is a member already.
func redeem(tx *gorm.DB, i account.Invitation, user int64, now time.Time) error {
	if err := addMember(tx, i.Workspace, user, i.Role, now); err != nil {
		return err
	}
	return deleteInvitation(tx, i.Workspace, i.ID)
}
