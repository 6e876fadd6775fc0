package sqlstore

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

type workspaceRow struct {
	ID               int64
	Name             string
	CreatedAt        int64 `gorm:"autoCreateTime:false"`
	TrackConversions bool
	Language         string
	RequireTwoFactor bool
}

func (workspaceRow) TableName() string { return "workspaces" }

func (r workspaceRow) workspace() account.Workspace {
	return account.Workspace{
		ID: r.ID, Name: r.Name, CreatedAt: instant(r.CreatedAt), TrackConversions: r.TrackConversions, RequireTwoFactor: r.RequireTwoFactor,
		Language: r.Language,
	}
}

type memberRow struct {
	WorkspaceID int64
	UserID      int64
	Role        int
	JoinedAt    int64
}

func (memberRow) TableName() string { return "members" }

// Workspace returns a workspace.
func (s *Store) Workspace(ctx context.Context, id int64) (account.Workspace, error) {
	return oneRow(s.read(ctx).Where("id = ? AND deleted_at = 0", id), "workspace", workspaceRow.workspace)
}

// AddWorkspace implements account.WorkspaceStore.
func (s *Store) AddWorkspace(ctx context.Context, w *account.Workspace, owner int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		row := workspaceRow{Name: w.Name, CreatedAt: millis(w.CreatedAt), Language: account.English}
		if err := tx.Create(&row).Error; err != nil {
			return err
		}
		if w.ID = row.ID; owner == 0 {
			return nil
		}
		return addMember(tx, w.ID, owner, account.Owner, w.CreatedAt)
	})
}

// RenameWorkspace changes a workspace's name.
func (s *Store) RenameWorkspace(ctx context.Context, id int64, name string) error {
	return matched(s.write(ctx).Exec("UPDATE workspaces SET name = ? WHERE id = ?", name, id), "workspace")
}

// SetLanguage sets the language in which a workspace is written to.
func (s *Store) SetLanguage(ctx context.Context, id int64, language string) error {
	return matched(s.write(ctx).Exec("UPDATE workspaces SET language = ? WHERE id = ?", language, id), "workspace")
}

// SetTrackConversions sets whether a workspace's new links pass a click id by default.
func (s *Store) SetTrackConversions(ctx context.Context, id int64, on bool) error {
	return matched(s.write(ctx).Exec("UPDATE workspaces SET track_conversions = ? WHERE id = ?", on, id), "workspace")
}

// Memberships returns a user's workspaces, oldest first.
func (s *Store) Memberships(ctx context.Context, user int64) ([]account.Membership, error) {
	type row struct {
		Workspace      workspaceRow `gorm:"embedded"`
		Role           int
		LimitedFolders bool
	}
	query := s.read(ctx).Raw("SELECT w.*, m.role, "+hasLimitedFolders("w.id")+
		" FROM members m JOIN workspaces w ON w.id = m.workspace_id WHERE m.user_id = ? ORDER BY w.id", user)
	return allRows(query, func(r row) account.Membership {
		return account.Membership{Workspace: r.Workspace.workspace(), Role: account.Role(r.Role), LimitedFolders: r.LimitedFolders}
	})
}

// Members returns a workspace's members, in the order in which they joined.
func (s *Store) Members(ctx context.Context, workspace int64) ([]account.Member, error) {
	type row struct {
		Member      memberRow `gorm:"embedded"`
		Email, Name string
		TwoFactor   bool
	}
	query := s.read(ctx).Raw(
		"SELECT m.*, u.email, u.name, u.totp_secret <> '' AS two_factor FROM members m JOIN users u ON u.id = m.user_id "+
			"WHERE m.workspace_id = ? ORDER BY m.joined_at, u.id", workspace)
	return allRows(query, func(r row) account.Member {
		m := r.Member
		return account.Member{User: m.UserID, Email: r.Email, Name: r.Name, Role: account.Role(m.Role), JoinedAt: instant(m.JoinedAt), TwoFactor: &r.TwoFactor}
	})
}

func addMember(tx *gorm.DB, workspace, user int64, role account.Role, now time.Time) error {
	err := tx.Create(&memberRow{WorkspaceID: workspace, UserID: user, Role: int(role), JoinedAt: millis(now)}).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return account.ErrMember
	}
	return err
}

// SetRole implements account.WorkspaceStore.
func (s *Store) SetRole(ctx context.Context, workspace, user int64, role account.Role) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var member memberRow
		if err := tx.Where("workspace_id = ? AND user_id = ?", workspace, user).Take(&member).Error; err != nil {
			return missing(err, "member")
		}
		return setRole(tx, member, role)
	})
}

func setRole(tx *gorm.DB, m memberRow, role account.Role) error {
	if account.Role(m.Role) == account.Owner && role != account.Owner {
		another, err := anyRow(tx.Table("members").Where("workspace_id = ? AND role = ? AND user_id <> ?", m.WorkspaceID, m.Role, m.UserID))
		if err != nil {
			return err
		}
		if !another {
			return account.ErrLastOwner
		}
		if err := tx.Exec("DELETE FROM invitations WHERE workspace_id = ? AND inviter_id = ?", m.WorkspaceID, m.UserID).Error; err != nil {
			return err
		}
	}
	if role == account.NoRole {
		if err := leaveFolders(tx, account.Actor{Workspace: m.WorkspaceID, User: m.UserID}); err != nil {
			return err
		}
		if err := noteFormerMember(tx, m); err != nil {
			return err
		}
		return tx.Exec("DELETE FROM members WHERE workspace_id = ? AND user_id = ?", m.WorkspaceID, m.UserID).Error
	}
	return tx.Exec("UPDATE members SET role = ? WHERE workspace_id = ? AND user_id = ?", int(role), m.WorkspaceID, m.UserID).Error
}
