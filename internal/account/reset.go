package account

import (
	"context"
	"crypto/rand"
	"math"
	"net/netip"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/throttle"
)

const (
	mailedLinkLifetime = time.Hour
	// adminLinkLifetime is longer, since someone has to pass the link on.
	adminLinkLifetime = 24 * time.Hour
	// rescueLifetime is how long a password from the command line works while passwords are off.
	rescueLifetime = 24 * time.Hour
	mailTimeout    = time.Minute
)

var errResetGone = fault.New(fault.NotFound, "not_found", "This link has been used or has expired. Ask for a new one.")

// ResetLink lets its bearer choose a user's password, once.
type ResetLink struct {
	URL       string
	ExpiresAt time.Time
}

// ResetMailer sends reset links.
type ResetMailer interface {
	// MailReset writes in the language, "en" or "zh". No request waits for it, and its error is logged.
	MailReset(ctx context.Context, to User, link ResetLink, language string) error
}

// ResetStore changes passwords for those who have lost them.
type ResetStore interface {
	// RedeemReset uses a ticket up, and does what SetPassword does. It also disconnects an identity that the provider did
	// not vouch for as the account's own address, since whoever had the old password may have connected theirs.
	RedeemReset(ctx context.Context, ticket []byte, u User) error
	// Rescue does what SetPassword does, and lets that password work until a time even if passwords are off.
	Rescue(ctx context.Context, user int64, hash string, until time.Time) error
}

// MakeResetLink makes a link for an admin to pass on. The user's earlier links stop working.
func (s *Service) MakeResetLink(ctx context.Context, by Actor, user int64) (ResetLink, error) {
	if err := by.Require(Admins); err != nil {
		return ResetLink{}, err
	}
	if _, err := s.store.User(ctx, user); err != nil {
		return ResetLink{}, err
	}
	if err := s.store.DeleteTickets(ctx, ResetTicket, user); err != nil {
		return ResetLink{}, err
	}
	return s.newResetLink(ctx, user, by.User, adminLinkLifetime)
}

func (s *Service) newResetLink(ctx context.Context, user, maker int64, lifetime time.Duration) (ResetLink, error) {
	expires := s.now().Add(lifetime)
	token, err := s.issue(ctx, Ticket{Kind: ResetTicket, User: user, Maker: maker, ExpiresAt: expires})
	return ResetLink{URL: s.AdminURL + "/reset/" + token, ExpiresAt: expires}, err
}

// RequestReset mails a link to an address, if that has an account with a password. It returns before it has looked, so
// neither its answer nor its speed tells who has one.
func (s *Service) RequestReset(ctx context.Context, email, language string, from netip.Addr) error {
	if s.Mailer == nil {
		return fault.New(fault.Conflict, "no_mail", "This Hoptrail sends no e-mail. Ask an admin for a reset link.")
	}
	if err := s.requirePasswords(ctx); err != nil {
		return err
	}
	email, err := cleanEmail(email)
	if err != nil {
		return err
	}
	if wait, _ := s.guesses.Take(guesser{network: throttle.Network(from)}, throttle.Rate{Burst: 20, Every: time.Minute}, s.now()); wait > 0 {
		return tooManyRequests(wait)
	}
	// Every address is counted, with or without an account, so that nobody's mailbox can be flooded.
	if wait, _ := s.guesses.Take(guesser{email: string(digest(email))}, throttle.Rate{Burst: 3, Every: 15 * time.Minute}, s.now()); wait > 0 {
		return tooManyRequests(wait)
	}
	s.mailing.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), mailTimeout)
		defer cancel()
		if err := s.mailReset(ctx, email, language); err != nil {
			s.log.Error("cannot mail a reset link", "error", err)
		}
	})
	return nil
}

func tooManyRequests(wait time.Duration) error {
	return throttled(wait, "asked_too_often", "This has been asked for too often. Try again in %.0f seconds.", math.Ceil(wait.Seconds()))
}

// mailReset leaves out those who have only the provider: a password would let them in after it has shut them out.
func (s *Service) mailReset(ctx context.Context, email, language string) error {
	user, err := s.store.UserByEmail(ctx, email)
	if fault.KindOf(err) == fault.NotFound || err == nil && user.PasswordHash == "" {
		return nil
	}
	if err != nil {
		return err
	}
	link, err := s.newResetLink(ctx, user.ID, 0, mailedLinkLifetime)
	if err != nil {
		return err
	}
	return s.Mailer.MailReset(ctx, user, link, language)
}

// AwaitMail returns once the reset links that were asked for have been handed over.
func (s *Service) AwaitMail() { s.mailing.Wait() }

// ResetOffer returns the user whom a reset link is for.
func (s *Service) ResetOffer(ctx context.Context, token string) (User, error) {
	return s.resetUser(ctx, digest(token))
}

func (s *Service) resetUser(ctx context.Context, hash []byte) (User, error) {
	ticket, err := s.store.Ticket(ctx, ResetTicket, hash, s.now())
	if err != nil {
		return User{}, ifMissing(err, errResetGone)
	}
	return s.store.User(ctx, ticket.User)
}

// RedeemReset sets a password by a reset link, and ends the user's sessions and other links. It signs nobody in, so
// two-factor codes are asked for as ever.
func (s *Service) RedeemReset(ctx context.Context, token, plain string) error {
	user, err := s.ResetOffer(ctx, token)
	if err != nil {
		return err
	}
	if err := s.requirePasswords(ctx); err != nil {
		return err
	}
	if user.PasswordHash, err = s.hashPassword(ctx, plain); err != nil {
		return err
	}
	if err := s.store.RedeemReset(ctx, digest(token), user); err != nil {
		return ifMissing(err, errResetGone)
	}
	s.recordAccount(ctx, user.actor(), "account.password_reset", user)
	return nil
}

// ResetPassword gives a user a random password, which it returns, and ends their sessions. It is the way back in when
// the provider fails, so that password works for a day even if passwords are off.
func (s *Service) ResetPassword(ctx context.Context, by Actor, email string) (string, error) {
	user, err := s.UserByEmail(ctx, by, email)
	if err != nil {
		return "", err
	}
	fresh := strings.ToLower(rand.Text())
	hash, err := s.hashPassword(ctx, fresh)
	if err != nil {
		return "", err
	}
	if err := s.store.Rescue(ctx, user.ID, hash, s.now().Add(rescueLifetime)); err != nil {
		return "", err
	}
	s.recordAccount(ctx, by, "account.password_reset", user)
	return fresh, nil
}

// ifMissing gives a failed look-up its own words, and leaves a failure of the store as it is.
func ifMissing(err, instead error) error {
	if fault.KindOf(err) == fault.NotFound {
		return instead
	}
	return err
}
