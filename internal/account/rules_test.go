package account_test

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/account"
)

func TestAChangeOfRoleHoldsFromTheNextRequest(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann := m.member("ann@example.com", account.Owner)
	bo := account.Credentials{Session: m.signUp(m.invite(ann, account.Editor), "bo@example.com")}
	id := m.actor(bo).User
	m.expect("", second(m.Reports(ctx, m.actor(bo))))

	m.expect("", m.SetRole(ctx, ann, id, account.Viewer))
	m.expect("forbidden", second(m.Reports(ctx, m.actor(bo))))
	m.expect("", second(m.Members(ctx, m.actor(bo))))

	m.expect("", m.Leave(ctx, m.actor(bo), account.FirstWorkspace))
	m.expect("forbidden", second(m.Members(ctx, m.actor(bo))))
	m.expect("last_owner", m.Leave(ctx, ann, account.FirstWorkspace))
}

func TestARoleThatDoesNotExistNeitherInvitesNorRemoves(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	bo := m.member("bo@example.com", account.Viewer)
	m.expect("invalid_role", third(m.Invite(ctx, operator, account.ParseRole("boss"), "")))
	m.expect("invalid_role", m.SetRole(ctx, operator, bo.User, account.ParseRole("boss")))
	if members, err := m.Members(ctx, bo); len(members) != 1 {
		t.Errorf("members: %+v (%v)", members, err)
	}
}

func TestAUserWorksInTheWorkspaceTheyAskForWithTheRoleTheyHaveThere(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	session := m.signUp(m.invite(operator, account.Editor), "ann@example.com")
	next := m.neighbour("bo@example.com")
	there := account.Credentials{Session: session, Workspace: next.Workspace}
	if before := m.actor(there); before.Workspace != 0 || before.Role != account.NoRole {
		t.Errorf("before joining: %+v", before)
	}
	m.expect("", m.Join(ctx, m.actor(there), m.invite(next, account.Viewer)))
	if after := m.actor(there); after.Workspace != next.Workspace || after.Role != account.Viewer {
		t.Errorf("after joining: %+v", after)
	}
	if first := m.actor(account.Credentials{Session: session}); first.Workspace != account.FirstWorkspace || first.Role != account.Editor {
		t.Errorf("naming no workspace: %+v", first)
	}
}

func TestAKeyIsNeverMoreThanAnEditorAndStopsWhenRevoked(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	for readOnly, role := range map[bool]account.Role{true: account.Viewer, false: account.Editor} {
		key, secret, err := m.CreateKey(ctx, operator, " CRM ", account.KeyRights{ReadOnly: readOnly}, 10)
		m.expect("", err)
		holder := m.actor(account.Credentials{Key: secret})
		if holder.Role != role || holder.Admin || holder.Name != "CRM (API key)" || !strings.HasPrefix(secret, key.Hint) {
			t.Errorf("the key %+v acts as %+v", key, holder)
		}
		m.expect("", m.RevokeKey(ctx, operator, key.ID))
		m.expect("unauthenticated", second(m.Authenticate(ctx, account.Credentials{Key: secret})))
	}
}

func TestABadKeyOrReportNamesItsField(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	m.expect("invalid_name", third(m.CreateKey(ctx, operator, " ", account.KeyRights{}, 10)))
	m.expect("invalid_name", third(m.CreateKey(ctx, operator, strings.Repeat("x", 101), account.KeyRights{}, 10)))
	m.expect("invalid_rate_limit", third(m.CreateKey(ctx, operator, "CRM", account.KeyRights{}, 0)))
	m.expect("invalid_link_id", second(m.Share(ctx, operator, account.Scope{}, "", account.Protection{})))
	m.expect("invalid_link_id", second(m.Share(ctx, operator, account.Scope{Link: 1, Tag: "spring"}, "", account.Protection{})))
	m.expect("not_found", second(m.Share(ctx, operator, account.Scope{Link: unknown}, "", account.Protection{})))
}

func TestAWrongKeyIsRefusedEvenBesideAGoodSession(t *testing.T) {
	m := newTeam(t)
	session := m.signUp(m.invite(operator, account.Owner), "ann@example.com")
	for _, c := range []account.Credentials{{}, {Key: "wrong", Session: session}, {Report: "wrong", Session: session}} {
		m.expect("unauthenticated", second(m.Authenticate(t.Context(), c)))
	}
}
