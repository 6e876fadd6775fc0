package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

type recoveryCodeRow struct {
	UserID   int64
	CodeHash []byte
}

func (recoveryCodeRow) TableName() string { return "recovery_codes" }

// SetPendingTOTP keeps a secret until its user confirms it.
func (s *Store) SetPendingTOTP(ctx context.Context, user int64, secret string) error {
	return matched(s.write(ctx).Exec("UPDATE users SET totp_pending = ? WHERE id = ?", secret, user), "user")
}

// ConfirmTOTP implements account.TwoFactorStore.
func (s *Store) ConfirmTOTP(ctx context.Context, u account.User, step int64, recovery [][]byte, keep []byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		confirm := tx.Exec("UPDATE users SET totp_secret = ?, totp_pending = '', totp_step = ?, code_turns_at = 0 WHERE id = ? AND totp_pending = ?",
			u.TOTPPending, step, u.ID, u.TOTPPending)
		if err := matched(confirm, "app being set up"); err != nil {
			return err
		}
		if err := setRecoveryCodes(tx, u.ID, recovery); err != nil {
			return err
		}
		return signOut(tx, u.ID, keep)
	})
}

// RemoveTOTP implements account.TwoFactorStore.
func (s *Store) RemoveTOTP(ctx context.Context, user int64, keep []byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := matched(tx.Exec("UPDATE users SET totp_secret = '', totp_pending = '', code_turns_at = 0 WHERE id = ?", user), "user"); err != nil {
			return err
		}
		if err := setRecoveryCodes(tx, user, nil); err != nil {
			return err
		}
		return signOut(tx, user, keep)
	})
}

// TakeCodeTurn implements account.TwoFactorStore. Each try moves the time at which all tries are back.
func (s *Store) TakeCodeTurn(ctx context.Context, user int64, rate throttle.Rate, now time.Time) (wait time.Duration, err error) {
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var allBack int64
		if err := tx.Raw("SELECT code_turns_at FROM users WHERE id = ?", user).Scan(&allBack).Error; err != nil {
			return err
		}
		next := instant(max(allBack, millis(now))).Add(rate.Every)
		if wait = max(next.Sub(now)-time.Duration(rate.Burst)*rate.Every, 0); wait > 0 {
			return nil
		}
		return tx.Exec("UPDATE users SET code_turns_at = ? WHERE id = ?", millis(next), user).Error
	})
	return wait, err
}

// UseTOTPStep implements account.TwoFactorStore.
func (s *Store) UseTOTPStep(ctx context.Context, user, step int64) (bool, error) {
	used := s.write(ctx).Exec("UPDATE users SET totp_step = ?, code_turns_at = 0 WHERE id = ? AND totp_step < ?", step, user, step)
	return used.RowsAffected > 0, used.Error
}

// UseRecoveryCode deletes a recovery code, and reports whether the user had it.
func (s *Store) UseRecoveryCode(ctx context.Context, user int64, hash []byte) (had bool, err error) {
	err = s.changeAccounts(ctx, func(tx *gorm.DB) error {
		used := tx.Exec("DELETE FROM recovery_codes WHERE user_id = ? AND code_hash = ?", user, hash)
		if had = used.RowsAffected > 0; !had {
			return used.Error
		}
		return tx.Exec("UPDATE users SET code_turns_at = 0 WHERE id = ?", user).Error
	})
	return had && err == nil, err
}

// SetRecoveryCodes replaces a user's recovery codes.
func (s *Store) SetRecoveryCodes(ctx context.Context, user int64, hashes [][]byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return setRecoveryCodes(tx, user, hashes) })
}

func setRecoveryCodes(tx *gorm.DB, user int64, hashes [][]byte) error {
	if err := tx.Exec("DELETE FROM recovery_codes WHERE user_id = ?", user).Error; err != nil || len(hashes) == 0 {
		return err
	}
	return tx.Create(convert(hashes, func(hash []byte) recoveryCodeRow { return recoveryCodeRow{user, hash} })).Error
}

// CountRecoveryCodes returns how many recovery codes a user has left.
func (s *Store) CountRecoveryCodes(ctx context.Context, user int64) (count int, err error) {
	err = s.read(ctx).Raw("SELECT COUNT(*) FROM recovery_codes WHERE user_id = ?", user).Scan(&count).Error
	return count, err
}

// RequireTwoFactor sets whether a workspace's members need two-factor codes.
func (s *Store) RequireTwoFactor(ctx context.Context, workspace int64, on bool) error {
	return matched(s.write(ctx).Exec("UPDATE workspaces SET require_two_factor = ? WHERE id = ?", on, workspace), "workspace")
}
