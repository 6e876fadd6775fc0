package sqlstore

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

type userRow struct {
	ID           int64
	Email        string
	Name         string
	PasswordHash string
	Admin        bool
	CreatedAt    int64 `gorm:"autoCreateTime:false"`
	SignedInAt   int64
	TOTPSecret   string `gorm:"column:totp_secret"`
	TOTPPending  string `gorm:"column:totp_pending"`
	RescuedUntil int64
}

func (userRow) TableName() string { return "users" }

func (r userRow) user() account.User {
	return account.User{
		ID: r.ID, Email: r.Email, Name: r.Name, PasswordHash: r.PasswordHash, Admin: r.Admin,
		CreatedAt: instant(r.CreatedAt), SignedInAt: instant(r.SignedInAt),
		TOTPSecret: r.TOTPSecret, TOTPPending: r.TOTPPending, RescuedUntil: instant(r.RescuedUntil),
	}
}

// changeAccounts runs a transaction while no other changes users or members, so that what it has checked still holds
// when it commits. Such changes are rare, so one lock serves the instance: the row of the first workspace.
func (s *Store) changeAccounts(ctx context.Context, change func(tx *gorm.DB) error) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := lockWorkspace(tx, account.FirstWorkspace); err != nil {
			return err
		}
		return change(tx)
	})
}

// lockWorkspace makes the transactions that call it for one workspace take turns.
func lockWorkspace(tx *gorm.DB, id int64) error {
	return tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Take(&workspaceRow{}, id).Error
}

// oneRow returns what a query's first row stands for, or a fault that names the missing thing.
func oneRow[Row, T any](query *gorm.DB, thing string, each func(Row) T) (T, error) {
	var row Row
	err := query.Take(&row).Error
	return each(row), missing(err, thing)
}

// allRows returns what a query's rows stand for.
func allRows[Row, T any](query *gorm.DB, each func(Row) T) ([]T, error) {
	var rows []Row
	err := query.Find(&rows).Error
	return convert(rows, each), err
}

// anyRow reports whether a query has a row.
func anyRow(query *gorm.DB) (bool, error) {
	var found []int
	err := query.Select("1").Limit(1).Scan(&found).Error
	return len(found) > 0, err
}

// matched returns a statement's error, or a fault that names the missing thing if it matched no row.
func matched(result *gorm.DB, thing string) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return fault.Missing(thing)
	}
	return result.Error
}

// User returns a user.
func (s *Store) User(ctx context.Context, id int64) (account.User, error) {
	return oneRow(s.read(ctx).Where("id = ?", id), "user", userRow.user)
}

// UserByEmail returns the user with exactly that address.
func (s *Store) UserByEmail(ctx context.Context, email string) (account.User, error) {
	return oneRow(s.read(ctx).Where("email = ?", email), "user", userRow.user)
}

// Users returns all users, oldest first.
func (s *Store) Users(ctx context.Context) ([]account.User, error) {
	return allRows(s.read(ctx).Order("id"), userRow.user)
}

// HasUsers reports whether there is any user.
func (s *Store) HasUsers(ctx context.Context) (bool, error) {
	return anyRow(s.read(ctx).Table("users"))
}

// AddFirstUser implements account.UserStore.
func (s *Store) AddFirstUser(ctx context.Context, u *account.User) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		taken, err := anyRow(tx.Table("users"))
		if err != nil {
			return err
		}
		if taken {
			return account.ErrSetUp
		}
		if err := addUser(tx, u); err != nil {
			return err
		}
		return addMember(tx, account.FirstWorkspace, u.ID, account.Owner, u.CreatedAt)
	})
}

func addUser(tx *gorm.DB, u *account.User) error {
	row := userRow{Email: u.Email, Name: u.Name, PasswordHash: u.PasswordHash, Admin: u.Admin, CreatedAt: millis(u.CreatedAt)}
	err := tx.Create(&row).Error
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return account.ErrEmailTaken
	}
	u.ID = row.ID
	return err
}

// RenameUser changes a user's name.
func (s *Store) RenameUser(ctx context.Context, id int64, name string) error {
	return matched(s.write(ctx).Exec("UPDATE users SET name = ? WHERE id = ?", name, id), "user")
}

// SetPassword implements account.UserStore.
func (s *Store) SetPassword(ctx context.Context, id int64, hash string) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return setPassword(tx, id, hash) })
}

func setPassword(tx *gorm.DB, id int64, hash string) error {
	if err := matched(tx.Exec("UPDATE users SET password_hash = ?, totp_pending = '' WHERE id = ?", hash, id), "user"); err != nil {
		return err
	}
	return shutOut(tx, id)
}

// shutOut ends a user's sessions and tickets, and the reset links that they made for others.
func shutOut(tx *gorm.DB, id int64) error {
	if err := signOut(tx, id, nil); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM tickets WHERE user_id = ? OR maker_id = ?", id, id).Error
}

// SetAdmin implements account.UserStore.
func (s *Store) SetAdmin(ctx context.Context, id int64, admin bool) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("UPDATE users SET admin = ? WHERE id = ?", admin, id), "user"); err != nil {
			return err
		}
		if admin {
			return nil
		}
		if err := tx.Exec("DELETE FROM tickets WHERE maker_id = ?", id).Error; err != nil {
			return err
		}
		return requireAdmin(tx)
	})
}

// DeleteUser implements account.UserStore.
func (s *Store) DeleteUser(ctx context.Context, id int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("DELETE FROM users WHERE id = ?", id), "user"); err != nil {
			return err
		}
		if err := requireAdmin(tx); err != nil {
			return err
		}
		var memberships []memberRow
		if err := tx.Where("user_id = ?", id).Find(&memberships).Error; err != nil {
			return err
		}
		for _, m := range memberships {
			if err := setRole(tx, m, account.NoRole); err != nil {
				return err
			}
		}
		for _, table := range []string{"identities", "recovery_codes", "former_members"} {
			if err := tx.Exec("DELETE FROM "+table+" WHERE user_id = ?", id).Error; err != nil {
				return err
			}
		}
		return shutOut(tx, id)
	})
}

func requireAdmin(tx *gorm.DB) error {
	found, err := anyRow(tx.Table("users").Where("admin = ?", true))
	if err == nil && !found {
		return account.ErrLastAdmin
	}
	return err
}
