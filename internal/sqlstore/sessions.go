package sqlstore

import (
	"context"
	"net/netip"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

type sessionRow struct {
	TokenHash []byte
	UserID    int64
	ExpiresAt int64
	UsedAt    int64
	Method    string
	IP        string
	Agent     string
}

func (sessionRow) TableName() string { return "sessions" }

func (r sessionRow) signIn() account.SignIn {
	ip, _ := netip.ParseAddr(r.IP) // An unknown address is stored as none.
	return account.SignIn{
		Hash: r.TokenHash, Method: account.Method(r.Method), Device: account.Device{IP: ip, Agent: r.Agent},
		UsedAt: instant(r.UsedAt), ExpiresAt: instant(r.ExpiresAt),
	}
}

// AddSession implements account.SessionStore.
func (s *Store) AddSession(ctx context.Context, u account.User, in account.SignIn) error {
	row := sessionRow{TokenHash: in.Hash, UserID: u.ID, ExpiresAt: millis(in.ExpiresAt), UsedAt: millis(in.UsedAt), Method: string(in.Method), Agent: in.Agent}
	if in.IP.IsValid() {
		row.IP = in.IP.WithZone("").String()
	}
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		signIn := tx.Exec("UPDATE users SET signed_in_at = ? WHERE id = ? AND password_hash = ? AND totp_secret = ?", row.UsedAt, u.ID, u.PasswordHash, u.TOTPSecret)
		if err := matched(signIn, "user"); err != nil {
			return err
		}
		if err := tx.Exec("DELETE FROM sessions WHERE user_id = ? AND expires_at <= ?", u.ID, row.UsedAt).Error; err != nil {
			return err
		}
		return tx.Create(&row).Error
	})
}

// Session returns a session that has not expired, and its user.
func (s *Store) Session(ctx context.Context, hash []byte, now time.Time) (account.User, account.SignIn, error) {
	var row struct {
		User    userRow    `gorm:"embedded"`
		Session sessionRow `gorm:"embedded"`
	}
	err := s.read(ctx).Raw("SELECT u.*, s.* FROM sessions s JOIN users u ON u.id = s.user_id WHERE s.token_hash = ? AND s.expires_at > ?", hash, millis(now)).Scan(&row).Error
	if err == nil && row.User.ID == 0 {
		err = fault.Missing("session")
	}
	return row.User.user(), row.Session.signIn(), err
}

// Sessions returns a user's sessions that have not expired, the last used first.
func (s *Store) Sessions(ctx context.Context, user int64, now time.Time, limit int) ([]account.SignIn, error) {
	query := s.read(ctx).Where("user_id = ? AND expires_at > ?", user, millis(now)).Order("used_at DESC, expires_at DESC").Limit(limit)
	return allRows(query, sessionRow.signIn)
}

// TouchSession records a session's use.
func (s *Store) TouchSession(ctx context.Context, hash []byte, now time.Time) error {
	return s.write(ctx).Exec("UPDATE sessions SET used_at = ? WHERE token_hash = ?", millis(now), hash).Error
}

// DeleteSession ends a session, if there is one.
func (s *Store) DeleteSession(ctx context.Context, hash []byte) error {
	return s.write(ctx).Exec("DELETE FROM sessions WHERE token_hash = ?", hash).Error
}

// DeleteOtherSessions ends all of a user's sessions but one.
func (s *Store) DeleteOtherSessions(ctx context.Context, user int64, keep []byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return signOut(tx, user, keep) })
}

// signOut ends a user's sessions, but for keep, and their sign-ins that are under way.
func signOut(tx *gorm.DB, user int64, keep []byte) error {
	sessions := tx.Where("user_id = ?", user)
	if len(keep) > 0 {
		sessions = sessions.Where("token_hash <> ?", keep)
	}
	if err := sessions.Delete(&sessionRow{}).Error; err != nil {
		return err
	}
	return tx.Exec("DELETE FROM tickets WHERE user_id = ? AND kind <> ?", user, account.ResetTicket).Error
}
