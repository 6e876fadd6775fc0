package account

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/audit"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// NoWorkspace holds what must outlast a deleted workspace: the slugs that it had on the default domain, and its domains' ids.
const NoWorkspace int64 = 0

// DeleteWorkspace deletes a workspace that the signed-in user owns, given its name. Its links, keys and members stop
// working at once, and package erasure then removes its data. No key may do this, since it would delete itself.
func (s *Service) DeleteWorkspace(ctx context.Context, by Actor, id int64, name string) error {
	user, memberships, err := s.Me(ctx, by)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(memberships, func(m Membership) bool { return m.ID == id })
	if i < 0 {
		// As on any route, a caller with no role where they ask is refused, and another finds nothing.
		return cmp.Or(by.Require(Members), error(fault.Missing("workspace")))
	}
	m := memberships[i]
	inside := Actor{User: user.ID, Role: m.Role}
	if m.RequireTwoFactor && !user.TwoFactor() {
		inside = Actor{User: user.ID, LacksTwoFactor: true}
	}
	if err := inside.Require(Owners); err != nil {
		return err
	}
	if asSeen(name) != asSeen(m.Name) {
		return &fault.Error{Kind: fault.Invalid, Code: "wrong_name", Field: "name", Message: "This is not the workspace's name, so nothing was deleted."}
	}
	if err := s.store.DeleteWorkspace(ctx, id, user.ID, s.now()); err != nil {
		return err
	}
	s.Record(ctx, by, m.event("workspace.deleted"), audit.Instance)
	return nil
}

// asSeen drops the differences between two names that a page does not show.
func asSeen(name string) string { return strings.Join(strings.Fields(norm.NFC.String(name)), " ") }
