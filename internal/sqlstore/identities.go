package sqlstore

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

type identityRow struct {
	UserID   int64
	Issuer   string
	Subject  string
	Email    string
	Verified bool
}

func (identityRow) TableName() string { return "identities" }

// Identity returns a user's identity.
func (s *Store) Identity(ctx context.Context, user int64) (account.Identity, error) {
	return oneRow(s.read(ctx).Where("user_id = ?", user), "identity", func(r identityRow) account.Identity {
		return account.Identity{Issuer: r.Issuer, Subject: r.Subject, Email: r.Email, Verified: r.Verified}
	})
}

// ConnectedUsers implements account.IdentityStore.
func (s *Store) ConnectedUsers(ctx context.Context, issuer string) (users []int64, err error) {
	err = s.read(ctx).Raw("SELECT user_id FROM identities WHERE issuer = ?", issuer).Scan(&users).Error
	return users, err
}

// Connect implements account.IdentityStore.
func (s *Store) Connect(ctx context.Context, user int64, i account.Identity, reset []byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if reset != nil {
			if err := useTicket(tx, reset); err != nil {
				return err
			}
			if err := shutOut(tx, user); err != nil {
				return err
			}
		}
		return connect(tx, user, i)
	})
}

func connect(tx *gorm.DB, user int64, i account.Identity) error {
	if err := tx.Exec("DELETE FROM identities WHERE user_id = ?", user).Error; err != nil {
		return err
	}
	err := tx.Create(&identityRow{UserID: user, Issuer: i.Issuer, Subject: i.Subject, Email: i.Email, Verified: i.Verified}).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return account.ErrIdentityTaken
	}
	return err
}

// Disconnect deletes a user's identity, if they have one.
func (s *Store) Disconnect(ctx context.Context, user int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return tx.Exec("DELETE FROM identities WHERE user_id = ?", user).Error })
}

// AdmitIdentity implements account.IdentityStore.
func (s *Store) AdmitIdentity(ctx context.Context, a account.Admission, now time.Time) (user account.User, joined map[int64]account.Role, err error) {
	joined = map[int64]account.Role{}
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var known userRow
		if err := tx.Where("id = (SELECT user_id FROM identities WHERE issuer = ? AND subject = ?)", a.Identity.Issuer, a.Identity.Subject).Find(&known).Error; err != nil {
			return err
		}
		var open []mailDomainRow
		err := tx.Where("domain = ? AND workspace_id NOT IN (SELECT workspace_id FROM former_members WHERE user_id = ?)", a.MailDomain, known.ID).
			Where("workspace_id NOT IN (SELECT workspace_id FROM former_identities WHERE identity_hash = ?)", identityHash(a.Identity.Issuer, a.Identity.Subject)).
			Find(&open).Error
		if err != nil {
			return err
		}
		if user = known.user(); known.ID == 0 {
			user = a.Newcomer
			if err := addNewcomer(tx, &user, a.Invitation != nil || len(open) > 0); err != nil {
				return err
			}
		}
		// This also keeps the identity's address up to date.
		if err := connect(tx, user.ID, a.Identity); err != nil {
			return err
		}
		return join(tx, user.ID, a.Invitation, open, now, joined)
	})
	if err != nil {
		return user, nil, err
	}
	return user, joined, nil
}

func addNewcomer(tx *gorm.DB, u *account.User, welcome bool) error {
	switch {
	case !welcome:
		return account.ErrNotAdmitted
	case u.Email == "":
		return account.ErrNoAddress
	}
	return addUser(tx, u)
}

// join takes the invitation first, since its role was chosen for this person. A member keeps the role that they have.
// It notes each new role in joined.
func join(tx *gorm.DB, user int64, i *account.Invitation, open []mailDomainRow, now time.Time, joined map[int64]account.Role) error {
	if i != nil {
		if err := redeem(tx, *i, user, now); err == nil {
			joined[i.Workspace] = i.Role
		} else if !errors.Is(err, account.ErrMember) {
			return err
		}
	}
	for _, d := range open {
		if err := addMember(tx, d.WorkspaceID, user, account.Role(d.Role), now); err == nil {
			joined[d.WorkspaceID] = account.Role(d.Role)
		} else if !errors.Is(err, account.ErrMember) {
			return err
		}
	}
	return nil
}
