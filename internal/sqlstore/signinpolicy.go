package sqlstore

import (
	"context"
	"crypto/sha256"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/account"
)

const passwordsOff = "passwords_off"

type mailDomainRow struct {
	ID          int64
	Domain      string
	WorkspaceID int64
	Role        int
}

func (mailDomainRow) TableName() string { return "mail_domains" }

// formerMemberRow keeps a mail domain from undoing a member's removal at their next sign-in.
type formerMemberRow struct {
	UserID      int64 `gorm:"primaryKey;autoIncrement:false"`
	WorkspaceID int64 `gorm:"primaryKey;autoIncrement:false"`
}

func (formerMemberRow) TableName() string { return "former_members" }

// formerIdentityRow does the same for a person who would come back under a new account.
type formerIdentityRow struct {
	IdentityHash []byte `gorm:"primaryKey"`
	WorkspaceID  int64  `gorm:"primaryKey;autoIncrement:false"`
}

func (formerIdentityRow) TableName() string { return "former_identities" }

// identityHash outlasts a deleted account, so it says nothing of the person.
func identityHash(issuer, subject string) []byte {
	sum := sha256.Sum256([]byte(issuer + " " + subject))
	return sum[:]
}

func noteFormerMember(tx *gorm.DB, m memberRow) error {
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&formerMemberRow{UserID: m.UserID, WorkspaceID: m.WorkspaceID}).Error; err != nil {
		return err
	}
	var identity identityRow
	if err := tx.Where("user_id = ?", m.UserID).Find(&identity).Error; err != nil || identity.UserID == 0 {
		return err
	}
	former := formerIdentityRow{IdentityHash: identityHash(identity.Issuer, identity.Subject), WorkspaceID: m.WorkspaceID}
	return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&former).Error
}

// PasswordsOff reports whether an admin has turned passwords off.
func (s *Store) PasswordsOff(ctx context.Context) (bool, error) {
	value, err := s.setting(ctx, passwordsOff)
	return value == "true", err
}

// SetPasswordsOff implements account.PolicyStore.
func (s *Store) SetPasswordsOff(ctx context.Context, off bool) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("UPDATE users SET rescued_until = 0 WHERE rescued_until <> 0").Error; err != nil {
			return err
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&settingRow{passwordsOff, strconv.FormatBool(off)}).Error
	})
}

// MailDomains returns the mail domains that are let in, oldest first.
func (s *Store) MailDomains(ctx context.Context) ([]account.MailDomain, error) {
	type row struct {
		Rule mailDomainRow `gorm:"embedded"`
		Name string
	}
	query := s.read(ctx).Raw("SELECT d.*, w.name FROM mail_domains d JOIN workspaces w ON w.id = d.workspace_id ORDER BY d.id")
	return allRows(query, func(r row) account.MailDomain {
		d := r.Rule
		return account.MailDomain{ID: d.ID, Domain: d.Domain, Workspace: account.Workspace{ID: d.WorkspaceID, Name: r.Name}, Role: account.Role(d.Role)}
	})
}

// PutMailDomain implements account.PolicyStore.
func (s *Store) PutMailDomain(ctx context.Context, d *account.MailDomain) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var old mailDomainRow
		if err := tx.Where("domain = ? AND workspace_id = ?", d.Domain, d.Workspace.ID).Find(&old).Error; err != nil {
			return err
		}
		row := mailDomainRow{ID: old.ID, Domain: d.Domain, WorkspaceID: d.Workspace.ID, Role: int(d.Role)}
		err := tx.Save(&row).Error
		d.ID = row.ID
		return err
	})
}

// DeleteMailDomain stops letting a mail domain in.
func (s *Store) DeleteMailDomain(ctx context.Context, id int64) error {
	return matched(s.write(ctx).Exec("DELETE FROM mail_domains WHERE id = ?", id), "mail domain")
}
