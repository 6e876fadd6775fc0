package account

import "github.com/hoptrail/hoptrail/internal/fault"

// Access is who may do something. Services and routes both ask for one of these levels.
type Access string

// The levels of access. Passing one says nothing of which things are the actor's: a service still keeps to the actor's
// workspace, and to a report's scope.
const (
	// Anyone needs no credentials.
	Anyone Access = "public"
	// SignedIn is any user, in a workspace or not. A key is no user.
	SignedIn Access = "user"
	// Readers are Members, and the readers of a shared report.
	Readers Access = "report"
	Members Access = "viewer"
	// ConversionSenders are Editors, and the keys that may only report conversions.
	ConversionSenders Access = "conversions"
	Editors           Access = "editor"
	Owners            Access = "owner"
	Admins            Access = "admin"
)

// Require returns a Forbidden fault unless the actor has the access.
func (a Actor) Require(access Access) error {
	var allowed bool
	var needs string
	switch access {
	case Anyone:
		allowed = true
	case SignedIn:
		allowed, needs = a.User != 0, "a signed-in user"
	case Readers:
		allowed, needs = a.Report != nil || a.Role >= Viewer, "a member of the workspace"
	case Members:
		allowed, needs = a.Role >= Viewer, "a member of the workspace"
	case ConversionSenders:
		allowed, needs = a.Role >= Editor || a.ConversionsOnly, "an editor, or a key that is not read-only"
	case Editors:
		allowed, needs = a.Role >= Editor, "an editor, or a key that is not read-only"
	case Owners:
		allowed, needs = a.Role >= Owner, "an owner of the workspace"
	case Admins:
		allowed, needs = a.Admin, "the instance's admin"
	}
	if !allowed && a.LacksTwoFactor {
		return fault.New(fault.Forbidden, "two_factor_required", "One of your workspaces requires two-factor codes. Turn them on for your account first.")
	}
	if !allowed && a.ConversionsOnly {
		return fault.New(fault.Forbidden, "forbidden", "This API key may only report conversions.")
	}
	if !allowed && a.Key != 0 && (access == Owners || access == Admins) {
		return fault.New(fault.Forbidden, "forbidden", "This needs %s, and this API key has at most an editor's rights. "+
			"Have them do it in the dashboard, or use the key from --initial-api-key, which is the admin and owns the first workspace.", needs)
	}
	if !allowed {
		return fault.New(fault.Forbidden, "forbidden", "This needs %s.", needs)
	}
	return nil
}

// Operator is whoever runs a command on the stores themselves, and so has every right in the first workspace.
func Operator(name string) Actor {
	return Actor{Workspace: FirstWorkspace, Role: Owner, Admin: true, Name: name}
}
