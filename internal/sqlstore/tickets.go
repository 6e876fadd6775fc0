package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

type ticketRow struct {
	TokenHash []byte
	Kind      string
	UserID    int64
	MakerID   int64
	Data      string
	ExpiresAt int64
}

func (ticketRow) TableName() string { return "tickets" }

// AddTicket implements account.TicketStore.
func (s *Store) AddTicket(ctx context.Context, hash []byte, t account.Ticket, now time.Time) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM tickets WHERE expires_at <= ?", millis(now)).Error; err != nil {
			return err
		}
		return tx.Create(&ticketRow{TokenHash: hash, Kind: string(t.Kind), UserID: t.User, MakerID: t.Maker, Data: t.Data, ExpiresAt: millis(t.ExpiresAt)}).Error
	})
}

// Ticket returns a ticket that has not expired.
func (s *Store) Ticket(ctx context.Context, kind account.TicketKind, hash []byte, now time.Time) (account.Ticket, error) {
	query := s.read(ctx).Where("token_hash = ? AND kind = ? AND expires_at > ?", hash, kind, millis(now))
	return oneRow(query, "ticket", func(r ticketRow) account.Ticket {
		return account.Ticket{Kind: kind, User: r.UserID, Maker: r.MakerID, Data: r.Data, ExpiresAt: instant(r.ExpiresAt)}
	})
}

// UseTicket implements account.TicketStore.
func (s *Store) UseTicket(ctx context.Context, hash []byte) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error { return useTicket(tx, hash) })
}

func useTicket(tx *gorm.DB, hash []byte) error {
	return matched(tx.Exec("DELETE FROM tickets WHERE token_hash = ?", hash), "ticket")
}

// DeleteTickets deletes a user's tickets of one kind.
func (s *Store) DeleteTickets(ctx context.Context, kind account.TicketKind, user int64) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		return tx.Exec("DELETE FROM tickets WHERE user_id = ? AND kind = ?", user, kind).Error
	})
}

// RedeemReset implements account.ResetStore.
func (s *Store) RedeemReset(ctx context.Context, ticket []byte, u account.User) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := useTicket(tx, ticket); err != nil {
			return err
		}
		if err := tx.Exec("DELETE FROM identities WHERE user_id = ? AND NOT (verified AND email = ?)", u.ID, u.Email).Error; err != nil {
			return err
		}
		return setPassword(tx, u.ID, u.PasswordHash)
	})
}

// Rescue implements account.ResetStore.
func (s *Store) Rescue(ctx context.Context, user int64, hash string, until time.Time) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := setPassword(tx, user, hash); err != nil {
			return err
		}
		return tx.Exec("UPDATE users SET rescued_until = ?, code_turns_at = 0 WHERE id = ?", millis(until), user).Error
	})
}
