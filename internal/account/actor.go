// Package account holds users, workspaces and everything that grants access to them.
package account

import (
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// FirstWorkspace exists in every install.
const FirstWorkspace int64 = 1

// Role is what a member or key may do in a workspace. A greater role can do all that a lesser one can.
type Role int

// The roles, least first.
const (
	NoRole Role = iota
	Viewer
	Editor
	Owner
)

var roleNames = []string{"", "viewer", "editor", "owner"}

func (r Role) String() string { return roleNames[r] }

// ParseRole returns the role of that name, or NoRole.
func ParseRole(name string) Role { return Role(max(slices.Index(roleNames, name), 0)) }

// Actor is whoever makes a request: a user, an API key or the reader of a shared report.
type Actor struct {
	// Workspace is the one that the request works in, and Role what the actor may do there.
	Workspace int64
	Role      Role
	// ConversionsOnly is set for a key that has no role, and may report conversions.
	ConversionsOnly bool
	// Admin runs the instance.
	Admin bool
	// User, Key or Share, a report's id, is set according to how the actor signed in.
	User  int64
	Key   int64
	Share int64
	// Session is the id of the sign-in that a user came with.
	Session string
	// LacksTwoFactor says that a user's rights are withheld until they turn two-factor codes on.
	LacksTwoFactor bool
	// Name stands for the actor in a link's history.
	Name string
	// Report is set for the reader of a shared report, who has no role.
	Report *Scope
	// Hidden lists the limited folders that the actor may not see. Authenticate, ActorOf and Confine fill it in.
	Hidden []int64
}

// MayEdit refuses an actor who cannot change the workspace's links and clicks.
func (a Actor) MayEdit() error { return a.Require(Editors) }

// Scope is all that a shared report shows: one link, one tag, one saved view or the whole workspace.
type Scope struct {
	Link  int64
	Tag   string
	View  int64
	Whole bool
	// Filters are the view's, as they are now. The store fills them in.
	Filters []clickstore.Filter
}

// Credentials are the secrets that came with a request. Any of them may be empty.
type Credentials struct {
	Key     string
	Session string
	Report  string
	// Workspace is the one that a signed-in user asks for, or 0 for their first.
	Workspace int64
}
