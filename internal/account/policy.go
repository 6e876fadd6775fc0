package account

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/hoptrail/hoptrail/internal/fault"
)

const maxMailDomains = 1000

var errPasswordsOff = fault.New(fault.Forbidden, "passwords_off", "Passwords are turned off here. Use single sign-on.")

var mailDomainNames = idna.New(idna.MapForLookup(), idna.VerifyDNSLength(true))

// MailDomain lets everyone with a verified address at a domain into a workspace.
type MailDomain struct {
	ID        int64
	Domain    string
	Workspace Workspace
	Role      Role
}

// PolicyStore keeps the instance's rules of sign-in.
type PolicyStore interface {
	PasswordsOff(ctx context.Context) (bool, error)
	// SetPasswordsOff also ends the exceptions that Rescue made.
	SetPasswordsOff(ctx context.Context, off bool) error
	MailDomains(ctx context.Context) ([]MailDomain, error)
	// PutMailDomain sets the id. If the domain is let into the workspace already, it changes the role.
	PutMailDomain(ctx context.Context, d *MailDomain) error
	DeleteMailDomain(ctx context.Context, id int64) error
}

// Policy is how people get into the instance.
type Policy struct {
	Passwords   bool
	MailDomains []MailDomain
	// Unconnected are the users who have no identity at the provider.
	Unconnected []User
}

// PasswordsOn reports whether people may sign in with a password. With no provider they always may.
func (s *Service) PasswordsOn(ctx context.Context) (bool, error) {
	if s.Provider == nil {
		return true, nil
	}
	off, err := s.store.PasswordsOff(ctx)
	return !off, err
}

func (s *Service) requirePasswords(ctx context.Context) error {
	on, err := s.PasswordsOn(ctx)
	if err == nil && !on {
		return errPasswordsOff
	}
	return err
}

// passwordCounts refuses every password alike while passwords are off, but for a right one from the command line.
func (s *Service) passwordCounts(ctx context.Context, user User, right bool) error {
	if right && s.now().Before(user.RescuedUntil) {
		return nil
	}
	return s.requirePasswords(ctx)
}

// Policy returns the instance's rules of sign-in.
func (s *Service) Policy(ctx context.Context, by Actor) (p Policy, err error) {
	if err := by.Require(Admins); err != nil {
		return p, err
	}
	if p.Passwords, err = s.PasswordsOn(ctx); err != nil {
		return p, err
	}
	if p.MailDomains, err = s.store.MailDomains(ctx); err != nil || s.Provider == nil {
		return p, err
	}
	_, p.Unconnected, err = s.usersByConnection(ctx)
	return p, err
}

func (s *Service) usersByConnection(ctx context.Context) (connected, unconnected []User, err error) {
	users, err := s.store.Users(ctx)
	if err != nil {
		return nil, nil, err
	}
	ids, err := s.store.ConnectedUsers(ctx, s.Provider.Issuer())
	slices.Sort(ids)
	for _, user := range users {
		if _, found := slices.BinarySearch(ids, user.ID); found {
			connected = append(connected, user)
		} else {
			unconnected = append(unconnected, user)
		}
	}
	return connected, unconnected, err
}

// SetPasswords turns sign-in by password on or off. To turn it off, the admin who asks must have been through the
// provider; for a key, any admin.
func (s *Service) SetPasswords(ctx context.Context, by Actor, on bool) error {
	if err := by.Require(Admins); err != nil {
		return err
	}
	if !on {
		if s.Provider == nil {
			return errNoProvider
		}
		connected, _, err := s.usersByConnection(ctx)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(connected, func(u User) bool { return u.Admin && (by.User == 0 || u.ID == by.User) }) {
			return fault.New(fault.Conflict, "would_lock_out", "Connect your own account to single sign-on first, or you could not sign in again.")
		}
	}
	return s.store.SetPasswordsOff(ctx, !on)
}

// AdmitMailDomain lets a domain into a workspace. The admin must own that, or they could let themselves into any.
func (s *Service) AdmitMailDomain(ctx context.Context, by Actor, domain string, workspace int64, role Role) (d MailDomain, err error) {
	if err := by.Require(Admins); err != nil {
		return d, err
	}
	if d.Role = role; role == NoRole {
		return d, errNoRole
	}
	d.Domain, err = mailDomainNames.ToASCII(strings.TrimPrefix(strings.TrimSpace(domain), "@"))
	if err != nil || !strings.Contains(d.Domain, ".") || strings.HasSuffix(d.Domain, ".") {
		return d, fault.BadField("mail_domain", "Enter what follows the @ in an address, such as example.com.")
	}
	if d.Workspace, err = s.ownedWorkspace(ctx, by, workspace); err != nil {
		return d, err
	}
	existing, err := s.store.MailDomains(ctx)
	if err != nil {
		return d, err
	}
	if len(existing) >= maxMailDomains {
		return d, fault.BadField("mail_domain", "At most %d mail domains can be let in. Remove one first.", maxMailDomains)
	}
	err = s.store.PutMailDomain(ctx, &d)
	return d, err
}

func (s *Service) ownedWorkspace(ctx context.Context, by Actor, id int64) (Workspace, error) {
	memberships, err := s.store.Memberships(ctx, by.User)
	if err != nil {
		return Workspace{}, err
	}
	owns := by.Workspace == id && by.Role == Owner || slices.ContainsFunc(memberships, func(m Membership) bool { return m.ID == id && m.Role == Owner })
	if !owns {
		return Workspace{}, fault.BadField("workspace_id", "Choose a workspace that you own.")
	}
	return s.store.Workspace(ctx, id)
}

// RemoveMailDomain stops letting a domain in. Those who came in stay members.
func (s *Service) RemoveMailDomain(ctx context.Context, by Actor, id int64) error {
	if err := by.Require(Admins); err != nil {
		return err
	}
	return s.store.DeleteMailDomain(ctx, id)
}
