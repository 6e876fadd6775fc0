package account

import (
	"cmp"
	"context"
	"net/mail"
	"net/netip"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	maxEmailBytes     = 254
	minPasswordLength = 8
	maxPasswordLength = 256
)

// The refusals of a UserStore.
var (
	ErrEmailTaken = &fault.Error{
		Kind: fault.Conflict, Code: "email_taken", Field: "email", Message: "This e-mail address already has an account. Sign in with it.",
	}
	ErrLastAdmin = fault.New(fault.Conflict, "last_admin", "The instance needs an admin. Make someone else an admin first.")
)

// User is a person who can sign in.
type User struct {
	ID    int64
	Email string
	Name  string
	// PasswordHash is empty for someone who has only ever come through the provider.
	PasswordHash string
	Admin        bool
	CreatedAt    time.Time
	SignedInAt   time.Time
	// TOTPSecret is that of the user's authenticator app, and TOTPPending that of one which is being set up.
	TOTPSecret, TOTPPending string
	// RescuedUntil is how long the password works even if passwords are off.
	RescuedUntil time.Time
}

// SignUp is what a new user enters.
type SignUp struct{ Email, Name, Password string }

// UserStore keeps users.
type UserStore interface {
	User(ctx context.Context, id int64) (User, error)
	UserByEmail(ctx context.Context, email string) (User, error)
	Users(ctx context.Context) ([]User, error)
	HasUsers(ctx context.Context) (bool, error)
	// AddFirstUser adds the owner of the first workspace and sets their id, or returns ErrSetUp if there is any user.
	AddFirstUser(ctx context.Context, u *User) error
	RenameUser(ctx context.Context, id int64, name string) error
	// SetPassword also ends all of the user's sessions and tickets.
	SetPassword(ctx context.Context, id int64, hash string) error
	// SetAdmin returns ErrLastAdmin rather than leave no admin. A former admin's reset links stop working.
	SetAdmin(ctx context.Context, id int64, admin bool) error
	// DeleteUser returns ErrLastAdmin or ErrLastOwner rather than leave the instance or a workspace without one.
	DeleteUser(ctx context.Context, id int64) error
	// Secret returns a random secret that all processes share.
	Secret(ctx context.Context, name string) (string, error)
}

// Me returns the signed-in user and their workspaces, oldest first.
func (s *Service) Me(ctx context.Context, by Actor) (User, []Membership, error) {
	if err := by.Require(SignedIn); err != nil {
		return User{}, nil, err
	}
	user, err := s.store.User(ctx, by.User)
	if err != nil {
		return User{}, nil, err
	}
	memberships, err := s.store.Memberships(ctx, by.User)
	return user, memberships, err
}

// Users returns every user of the instance, oldest first.
func (s *Service) Users(ctx context.Context, by Actor) ([]User, error) {
	if err := by.Require(Admins); err != nil {
		return nil, err
	}
	return s.store.Users(ctx)
}

// UserByEmail returns the user who has an address.
func (s *Service) UserByEmail(ctx context.Context, by Actor, email string) (User, error) {
	if err := by.Require(Admins); err != nil {
		return User{}, err
	}
	return s.store.UserByEmail(ctx, foldEmail(email))
}

// RenameUser changes the name under which the signed-in user is shown.
func (s *Service) RenameUser(ctx context.Context, by Actor, name string) error {
	if err := by.Require(SignedIn); err != nil {
		return err
	}
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	return s.store.RenameUser(ctx, by.User, name)
}

// SetAdmin gives or takes the right to run the instance.
func (s *Service) SetAdmin(ctx context.Context, by Actor, id int64, admin bool) error {
	if err := by.Require(Admins); err != nil {
		return err
	}
	return s.store.SetAdmin(ctx, id, admin)
}

// DeleteUser removes a user from the instance. Their links stay with their workspaces.
func (s *Service) DeleteUser(ctx context.Context, by Actor, id int64) error {
	if err := by.Require(Admins); err != nil {
		return err
	}
	return s.store.DeleteUser(ctx, id)
}

// ChangePassword ends all of the signed-in user's sessions, and returns a new one for the browser that asked.
func (s *Service) ChangePassword(ctx context.Context, by Actor, current, next string, from netip.Addr) (Session, error) {
	if err := by.Require(SignedIn); err != nil {
		return Session{}, err
	}
	user, err := s.store.User(ctx, by.User)
	if err != nil {
		return Session{}, err
	}
	right, err := s.checkPassword(ctx, user, current, from)
	if err != nil {
		return Session{}, err
	}
	// The new session would otherwise keep someone in for ever whom the provider has shut out.
	if err := s.passwordCounts(ctx, user, right); err != nil {
		return Session{}, err
	}
	if !right {
		return Session{}, fault.BadField("current_password", "This is not your current password.")
	}
	if user.PasswordHash, err = s.hashPassword(ctx, next); err != nil {
		return Session{}, err
	}
	if err := s.store.SetPassword(ctx, user.ID, user.PasswordHash); err != nil {
		return Session{}, err
	}
	s.recordAccount(ctx, by, "account.password_changed", user)
	return s.addSession(ctx, user, ByPassword)
}

func (s *Service) hashPassword(ctx context.Context, plain string) (string, error) {
	if length := utf8.RuneCountInString(plain); length < minPasswordLength || length > maxPasswordLength {
		return "", fault.BadField("password", "A password needs %d to %d characters.", minPasswordLength, maxPasswordLength)
	}
	return s.passwords.Hash(ctx, plain)
}

// newUser checks a sign-up. Someone who gives no name is called by the first part of their address.
func (s *Service) newUser(ctx context.Context, form SignUp) (User, error) {
	email, err := cleanEmail(form.Email)
	if err != nil {
		return User{}, err
	}
	name, err := cleanText("name", form.Name)
	if err != nil {
		return User{}, err
	}
	mailbox, _, _ := strings.Cut(email, "@")
	hash, err := s.hashPassword(ctx, form.Password)
	return User{Email: email, Name: cmp.Or(name, mailbox), PasswordHash: hash, CreatedAt: s.now()}, err
}

func cleanEmail(email string) (string, error) {
	email = foldEmail(email)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmailBytes {
		return "", fault.BadField("email", "Enter an e-mail address such as name@example.com, of at most %d bytes.", maxEmailBytes)
	}
	return email, nil
}

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }
