package account

import (
	"context"
	"crypto/rand"
	"time"
)

// TicketKind says what a ticket is good for.
type TicketKind string

// The kinds of ticket.
const (
	// ResetTicket is the secret in a reset link.
	ResetTicket TicketKind = "reset"
	// tripTicket is held by a browser while it is away at the provider.
	tripTicket TicketKind = "trip"
	// codeTicket is held by a browser that the provider has vouched for, until it gives a two-factor code.
	codeTicket TicketKind = "code"
)

// Ticket is a short-lived secret that is good once. It is in the store, so any API process can take it.
type Ticket struct {
	Kind TicketKind
	User int64
	// Maker is the admin who made a reset link, or 0.
	Maker     int64
	Data      string
	ExpiresAt time.Time
}

// TicketStore keeps tickets.
type TicketStore interface {
	// AddTicket also forgets the expired ones.
	AddTicket(ctx context.Context, hash []byte, t Ticket, now time.Time) error
	Ticket(ctx context.Context, kind TicketKind, hash []byte, now time.Time) (Ticket, error)
	// UseTicket deletes a ticket. Of parallel calls, only one finds it.
	UseTicket(ctx context.Context, hash []byte) error
	DeleteTickets(ctx context.Context, kind TicketKind, user int64) error
}

func (s *Service) issue(ctx context.Context, t Ticket) (token string, err error) {
	token = rand.Text()
	return token, s.store.AddTicket(ctx, digest(token), t, s.now())
}
