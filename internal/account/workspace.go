package account

import (
	"context"
	"net/netip"
	"time"

	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/currency"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// ErrLastOwner refuses to leave a workspace without an owner.
var ErrLastOwner = fault.New(fault.Conflict, "last_owner", "A workspace needs an owner. Make someone else an owner first.")

var errNoRole = fault.BadField("role", "The role must be viewer, editor or owner.")

// The languages of a workspace.
const (
	English = "en"
	Chinese = "zh"
)

// Workspace holds links, domains, keys and members apart from all others.
type Workspace struct {
	ID        int64
	Name      string
	CreatedAt time.Time
	// TrackConversions is whether a new link passes a click id when its request does not say.
	TrackConversions bool
	// Language is that of what Hoptrail writes to the workspace, such as chat messages.
	Language string
	// RequireTwoFactor keeps members out until they have turned two-factor codes on.
	RequireTwoFactor bool
}

// Membership is a workspace as one of its members sees it.
type Membership struct {
	Workspace
	Role Role
	// LimitedFolders says whether the workspace has any.
	LimitedFolders bool
}

// Member is a user as their workspace sees them.
type Member struct {
	User     int64
	Email    string
	Name     string
	Role     Role
	JoinedAt time.Time
	// TwoFactor is told only to owners, since it shows whose password would be enough.
	TwoFactor *bool
}

// WorkspaceStore keeps workspaces and their members.
type WorkspaceStore interface {
	CurrencyStore
	Workspace(ctx context.Context, id int64) (Workspace, error)
	// AddWorkspace sets the workspace's id. An owner of 0 leaves it without members.
	AddWorkspace(ctx context.Context, w *Workspace, owner int64) error
	// DeleteWorkspace finds no workspace unless the user owns it. It removes every way in, and leaves the rest to be erased.
	DeleteWorkspace(ctx context.Context, id, owner int64, now time.Time) error
	RenameWorkspace(ctx context.Context, id int64, name string) error
	SetTrackConversions(ctx context.Context, workspace int64, on bool) error
	SetLanguage(ctx context.Context, workspace int64, language string) error
	// ExcludedNetworks returns the networks of the workspaces with ids in a range, by workspace.
	ExcludedNetworks(ctx context.Context, least, greatest int64) (map[int64][]netip.Prefix, error)
	ExcludeNetworks(ctx context.Context, workspace int64, networks []netip.Prefix) error
	// Memberships returns a user's workspaces, oldest first.
	Memberships(ctx context.Context, user int64) ([]Membership, error)
	Members(ctx context.Context, workspace int64) ([]Member, error)
	// SetRole changes a member's role, or removes them given NoRole. It returns ErrLastOwner rather than leave no
	// owner, also among parallel calls. A former owner's open invitations are revoked, or they could let themselves back in.
	SetRole(ctx context.Context, workspace, user int64, role Role) error
}

// Workspace returns the actor's workspace.
func (s *Service) Workspace(ctx context.Context, by Actor) (Workspace, error) {
	if err := by.Require(Members); err != nil {
		return Workspace{}, err
	}
	return s.store.Workspace(ctx, by.Workspace)
}

// CreateWorkspace adds a workspace that the actor owns. A key cannot own one, so it gets the token of an invitation
// for the first owner instead.
func (s *Service) CreateWorkspace(ctx context.Context, by Actor, name string) (w Workspace, invitation string, err error) {
	if err := by.Require(Admins); err != nil {
		return w, "", err
	}
	if name, err = cleanName(name); err != nil {
		return w, "", err
	}
	w = Workspace{Name: name, CreatedAt: s.now()}
	if err := s.store.AddWorkspace(ctx, &w, by.User); err != nil {
		return w, "", err
	}
	s.Record(ctx, by, w.event("workspace.created"), audit.Instance, w.ID)
	if by.User != 0 {
		return w, "", nil
	}
	_, invitation, err = s.Invite(ctx, Actor{Workspace: w.ID, Role: Owner}, Owner, "")
	return w, invitation, err
}

// WorkspaceChange holds the settings to change. Those that are nil stay as they are.
type WorkspaceChange struct {
	Name             *string
	ExcludedNetworks *[]string
	Currency         currency.Change
	TrackConversions *bool
	Language         *string
	RequireTwoFactor *bool
}

// ChangeWorkspace changes a workspace's settings, or none of them if one is not valid.
func (s *Service) ChangeWorkspace(ctx context.Context, by Actor, change WorkspaceChange) (err error) {
	if err := by.Require(Owners); err != nil {
		return err
	}
	if change.Language != nil && *change.Language != English && *change.Language != Chinese {
		return fault.BadField("language", "The language must be en or zh.")
	}
	var networks []netip.Prefix
	if change.ExcludedNetworks != nil {
		if networks, err = cleanNetworks(*change.ExcludedNetworks); err != nil {
			return err
		}
	}
	if err := s.checkCurrency(ctx, by.Workspace, change.Currency); err != nil {
		return err
	}
	if change.RequireTwoFactor != nil && *change.RequireTwoFactor {
		if err := s.mayRequireTwoFactor(ctx, by); err != nil {
			return err
		}
	}
	if change.Name != nil {
		name, err := cleanName(*change.Name)
		if err != nil {
			return err
		}
		if err := s.store.RenameWorkspace(ctx, by.Workspace, name); err != nil {
			return err
		}
	}
	if change.Language != nil {
		if err := s.store.SetLanguage(ctx, by.Workspace, *change.Language); err != nil {
			return err
		}
	}
	if change.TrackConversions != nil {
		if err := s.store.SetTrackConversions(ctx, by.Workspace, *change.TrackConversions); err != nil {
			return err
		}
	}
	if change.RequireTwoFactor != nil {
		if err := s.store.RequireTwoFactor(ctx, by.Workspace, *change.RequireTwoFactor); err != nil {
			return err
		}
	}
	if !change.Currency.Empty() {
		if err := s.store.ChangeCurrency(ctx, by.Workspace, change.Currency); err != nil {
			return err
		}
	}
	if change.ExcludedNetworks == nil {
		return nil
	}
	return s.store.ExcludeNetworks(ctx, by.Workspace, networks)
}

// Members returns the members of a workspace, in the order in which they joined.
func (s *Service) Members(ctx context.Context, by Actor) ([]Member, error) {
	if err := by.Require(Members); err != nil {
		return nil, err
	}
	members, err := s.store.Members(ctx, by.Workspace)
	if by.Role < Owner {
		for i := range members {
			members[i].TwoFactor = nil
		}
	}
	return members, err
}

// SetRole changes a member's role.
func (s *Service) SetRole(ctx context.Context, by Actor, user int64, role Role) error {
	if err := by.Require(Owners); err != nil {
		return err
	}
	if role == NoRole {
		return errNoRole
	}
	return s.store.SetRole(ctx, by.Workspace, user, role)
}

// RemoveMember takes a user out of a workspace. They keep their account.
func (s *Service) RemoveMember(ctx context.Context, by Actor, user int64) error {
	if err := by.Require(Owners); err != nil {
		return err
	}
	return s.store.SetRole(ctx, by.Workspace, user, NoRole)
}

// Leave takes the signed-in user out of one of their workspaces.
func (s *Service) Leave(ctx context.Context, by Actor, workspace int64) error {
	if err := by.Require(SignedIn); err != nil {
		return err
	}
	if err := s.store.SetRole(ctx, workspace, by.User, NoRole); err != nil {
		return err
	}
	s.recordMember(ctx, by.User, workspace, "member.left")
	return nil
}
