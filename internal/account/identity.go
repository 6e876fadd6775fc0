package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// maxSubjectBytes is OpenID Connect's own limit.
const maxSubjectBytes = 255

// The refusals of an IdentityStore.
var (
	ErrIdentityTaken = fault.New(fault.Conflict, "identity_taken", "This identity is connected to another account.")
	ErrNotAdmitted   = fault.New(fault.Forbidden, "not_admitted", "You have no account here. Ask for an invitation.")
)

// Identity is a person as a provider knows them. Only Issuer and Subject say who it is: an address can change hands,
// and invited people type any address for their account.
type Identity struct {
	Issuer, Subject string
	Name, Email     string
	// Verified says that the provider vouches for the address.
	Verified bool
}

// Admission is someone who comes through the provider, and all that may let them in.
type Admission struct {
	Identity Identity
	// Invitation is used up, unless it is nil or the user is a member already.
	Invitation *Invitation
	// MailDomain is that of a verified address, or "". Its workspaces take the user in, but for those that they once left.
	MailDomain string
	// Newcomer is added if no user has the identity. It has no address if the provider gave none.
	Newcomer User
}

// IdentityStore keeps who is who at the provider. A user has at most one identity.
type IdentityStore interface {
	Identity(ctx context.Context, user int64) (Identity, error)
	// Connect replaces the user's identity, or returns ErrIdentityTaken. Given a reset ticket, it uses that up and ends
	// the user's sessions.
	Connect(ctx context.Context, user int64, i Identity, reset []byte) error
	Disconnect(ctx context.Context, user int64) error
	// AdmitIdentity returns the identity's user, and their roles in the workspaces that they have just joined.
	// For a newcomer it returns ErrNotAdmitted if no workspace takes them in,
	// ErrNoAddress or ErrEmailTaken, and then nothing has changed.
	AdmitIdentity(ctx context.Context, a Admission, now time.Time) (User, map[int64]Role, error)
	// ConnectedUsers returns the users who have an identity at the issuer.
	ConnectedUsers(ctx context.Context, issuer string) ([]int64, error)
}

// ErrNoAddress refuses to make an account without an address.
var ErrNoAddress = fault.New(fault.Invalid, "oidc_no_email", "The provider gave no e-mail address for you, and an account needs one.")

// cleaned drops what an account could not hold.
func (i Identity) cleaned() (Identity, error) {
	if i.Subject == "" || len(i.Subject) > maxSubjectBytes {
		return i, fmt.Errorf("the ID token's subject has %d bytes, and needs 1 to %d", len(i.Subject), maxSubjectBytes)
	}
	// Some letters outside ASCII have an ASCII letter as their lower case, and would pass for another address.
	plain := !strings.ContainsFunc(i.Email, func(r rune) bool { return r > unicode.MaxASCII })
	email, err := cleanEmail(i.Email)
	i.Email, i.Verified, i.Name = email, i.Verified && plain && err == nil, clip(i.Name, maxNameLength)
	return i, nil
}

// clip makes one short line of a text that nobody can be asked to correct.
func clip(text string, length int) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	return strings.TrimSpace(string(letters[:min(len(letters), length)]))
}

// admit finds or makes the user of an identity, and does their errand.
func (s *Service) admit(ctx context.Context, i Identity, t trip) (User, error) {
	if t.Reset != nil {
		user, err := s.resetUser(ctx, t.Reset)
		if err != nil {
			return User{}, err
		}
		if err := s.store.Connect(ctx, user.ID, i, t.Reset); err != nil {
			return User{}, ifMissing(err, errResetGone)
		}
		s.recordAccount(ctx, user.actor(), "account.provider_connected", user)
	}
	mailbox, domain, _ := strings.Cut(i.Email, "@")
	a := Admission{Identity: i, Newcomer: User{Email: i.Email, Name: cmp.Or(i.Name, clip(mailbox, maxNameLength)), CreatedAt: s.now()}}
	if i.Verified {
		a.MailDomain = domain
	}
	if t.Invitation != nil {
		invitation, err := s.store.InvitationByHash(ctx, t.Invitation, s.now())
		if err != nil {
			return User{}, err
		}
		a.Invitation = &invitation
	}
	user, joined, err := s.store.AdmitIdentity(ctx, a, s.now())
	for workspace, role := range joined {
		s.recordJoining(ctx, user.ID, workspace, role)
	}
	if errors.Is(err, ErrNotAdmitted) {
		s.log.Info("nothing admits someone who came through the provider", "mail_domain", domain, "verified", i.Verified)
	}
	return user, err
}

// connect asks for the session again, since it may have been ended while the browser was away.
func (s *Service) connect(ctx context.Context, user int64, session string, i Identity) error {
	holder, _, err := s.session(ctx, digest(session))
	if err != nil {
		return ifMissing(err, errStaleTrip)
	}
	if holder.ID != user {
		return errStaleTrip
	}
	if err := s.store.Connect(ctx, user, i, nil); err != nil {
		return err
	}
	s.recordAccount(ctx, holder.actor(), "account.provider_connected", holder)
	return nil
}

// Disconnect takes the signed-in user's identity away, unless they could then not sign in.
func (s *Service) Disconnect(ctx context.Context, by Actor) error {
	user, _, err := s.Me(ctx, by)
	if err != nil {
		return err
	}
	passwords, err := s.PasswordsOn(ctx)
	if err != nil {
		return err
	}
	if !passwords || user.PasswordHash == "" {
		return fault.New(fault.Conflict, "only_way_in", "Single sign-on is your only way to sign in, so it stays connected.")
	}
	return s.store.Disconnect(ctx, by.User)
}

// Security is how a user signs in.
type Security struct {
	HasPassword   bool
	RecoveryCodes int
	// Identity is nil unless the user has one at the present provider.
	Identity *Identity
}

// Security returns how the signed-in user signs in.
func (s *Service) Security(ctx context.Context, by Actor) (Security, error) {
	user, _, err := s.Me(ctx, by)
	if err != nil {
		return Security{}, err
	}
	security := Security{HasPassword: user.PasswordHash != ""}
	if security.RecoveryCodes, err = s.store.CountRecoveryCodes(ctx, user.ID); err != nil || s.Provider == nil {
		return security, err
	}
	identity, err := s.store.Identity(ctx, user.ID)
	if err == nil && identity.Issuer == s.Provider.Issuer() {
		security.Identity = &identity
	}
	return security, ifMissing(err, nil)
}
