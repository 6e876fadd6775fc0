package account_test

import (
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/audit"
)

// unknown is an id that nothing has, so that a call which is let through changes nothing that a later one needs.
const unknown = 9999

func TestEveryMethodRefusesWhoeverLacksItsAccess(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	type actor = account.Actor
	actors := map[string]actor{
		"nobody":   {},
		"reader":   {Workspace: 1, Share: unknown, Report: &account.Scope{Tag: "spring"}},
		"outsider": {User: unknown},
		"viewer":   {Workspace: 1, User: unknown, Role: account.Viewer},
		"editor":   {Workspace: 1, User: unknown, Role: account.Editor},
		"key":      {Workspace: 1, Key: unknown, Role: account.Editor},
		"till":     {Workspace: 1, Key: unknown, ConversionsOnly: true},
		"owner":    {Workspace: 1, User: unknown, Role: account.Owner},
		"admin":    {User: unknown, Admin: true},
	}
	const (
		users   = "outsider viewer editor owner admin"
		members = "viewer editor key owner"
		editors = "editor key owner"
	)
	methods := map[string]struct {
		allowed string
		call    func(actor) error
	}{
		"Me":                 {users, func(by actor) error { return third(m.Me(ctx, by)) }},
		"RenameUser":         {users, func(by actor) error { return m.RenameUser(ctx, by, "Bo") }},
		"ChangePassword":     {users, func(by actor) error { return second(m.ChangePassword(ctx, by, "", "", netip.Addr{})) }},
		"Security":           {users, func(by actor) error { return second(m.Security(ctx, by)) }},
		"SignIns":            {users, func(by actor) error { return second(m.SignIns(ctx, by)) }},
		"EndSignIn":          {users, func(by actor) error { return m.EndSignIn(ctx, by, "") }},
		"EndOtherSignIns":    {users, func(by actor) error { return m.EndOtherSignIns(ctx, by) }},
		"BeginTwoFactor":     {users, func(by actor) error { return second(m.BeginTwoFactor(ctx, by, account.Proof{})) }},
		"ConfirmTwoFactor":   {users, func(by actor) error { return second(m.ConfirmTwoFactor(ctx, by, "")) }},
		"EndTwoFactor":       {users, func(by actor) error { return m.EndTwoFactor(ctx, by, account.Proof{}) }},
		"RenewRecoveryCodes": {users, func(by actor) error { return second(m.RenewRecoveryCodes(ctx, by, account.Proof{})) }},
		"BeginConnect":       {users, func(by actor) error { return second(m.BeginConnect(ctx, by, account.Proof{}, "")) }},
		"Disconnect":         {users, func(by actor) error { return m.Disconnect(ctx, by) }},
		"Join":               {users, func(by actor) error { return m.Join(ctx, by, "token") }},
		"Leave":              {users, func(by actor) error { return m.Leave(ctx, by, unknown) }},
		"DeleteWorkspace":    {users, func(by actor) error { return m.DeleteWorkspace(ctx, by, unknown, "") }},
		"AuditLog":           {"owner", func(by actor) error { return second(m.AuditLog(ctx, by, audit.Filter{}, 1)) }},
		"InstanceAuditLog":   {"admin", func(by actor) error { return second(m.InstanceAuditLog(ctx, by, audit.Filter{}, 1)) }},
		"OpenReport":         {"reader " + members, func(by actor) error { return third(m.OpenReport(ctx, by)) }},
		"Workspace":          {members, func(by actor) error { return second(m.Workspace(ctx, by)) }},
		"Currency":           {members, func(by actor) error { return third(m.Currency(ctx, by)) }},
		"Members":            {members, func(by actor) error { return second(m.Members(ctx, by)) }},
		"Share":              {editors, func(by actor) error { return second(m.Share(ctx, by, account.Scope{}, "", account.Protection{})) }},
		"Reports":            {editors, func(by actor) error { return second(m.Reports(ctx, by)) }},
		"ProtectReport":      {editors, func(by actor) error { return second(m.ProtectReport(ctx, by, unknown, account.ProtectionChange{})) }},
		"RevokeReport":       {editors, func(by actor) error { return m.RevokeReport(ctx, by, unknown) }},
		"ChangeWorkspace":    {"owner", func(by actor) error { return m.ChangeWorkspace(ctx, by, account.WorkspaceChange{Name: new("Shop")}) }},
		"ExcludedNetworks":   {members, func(by actor) error { return second(m.ExcludedNetworks(ctx, by)) }},
		"SetRole":            {"owner", func(by actor) error { return m.SetRole(ctx, by, unknown, account.Owner) }},
		"RemoveMember":       {"owner", func(by actor) error { return m.RemoveMember(ctx, by, unknown) }},
		"InviteByMail":       {"owner", func(by actor) error { return third(m.InviteByMail(ctx, by, account.Viewer, "", "new@example.com")) }},
		"Invite":             {"owner", func(by actor) error { return third(m.Invite(ctx, by, account.Viewer, "")) }},
		"Invitations":        {"owner", func(by actor) error { return second(m.Invitations(ctx, by)) }},
		"RevokeInvitation":   {"owner", func(by actor) error { return m.RevokeInvitation(ctx, by, unknown) }},
		"CreateKey":          {"owner", func(by actor) error { return third(m.CreateKey(ctx, by, "CRM", account.KeyRights{ReadOnly: true}, 1)) }},
		"UpdateKey":          {"owner", func(by actor) error { return second(m.UpdateKey(ctx, by, unknown, account.KeyChange{})) }},
		"Keys":               {"owner", func(by actor) error { return second(m.Keys(ctx, by)) }},
		"RevokeKey":          {"owner", func(by actor) error { return m.RevokeKey(ctx, by, unknown) }},
		"CreateWorkspace":    {"admin", func(by actor) error { return third(m.CreateWorkspace(ctx, by, "")) }},
		"Users":              {"admin", func(by actor) error { return second(m.Users(ctx, by)) }},
		"SetAdmin":           {"admin", func(by actor) error { return m.SetAdmin(ctx, by, unknown, true) }},
		"DeleteUser":         {"admin", func(by actor) error { return m.DeleteUser(ctx, by, unknown) }},
		"ResetPassword":      {"admin", func(by actor) error { return second(m.ResetPassword(ctx, by, "no@example.com")) }},
		"UserByEmail":        {"admin", func(by actor) error { return second(m.UserByEmail(ctx, by, "no@example.com")) }},
		"MakeResetLink":      {"admin", func(by actor) error { return second(m.MakeResetLink(ctx, by, unknown)) }},
		"RemoveTwoFactor":    {"admin", func(by actor) error { return m.RemoveTwoFactor(ctx, by, unknown) }},
		"Policy":             {"admin", func(by actor) error { return second(m.Policy(ctx, by)) }},
		"SetPasswords":       {"admin", func(by actor) error { return m.SetPasswords(ctx, by, true) }},
		"AdmitMailDomain":    {"admin", func(by actor) error { return second(m.AdmitMailDomain(ctx, by, "", 1, account.Viewer)) }},
		"RemoveMailDomain":   {"admin", func(by actor) error { return m.RemoveMailDomain(ctx, by, unknown) }},
		"SetupToken":         {"admin", func(by actor) error { return second(m.SetupToken(ctx, by)) }},
	}
	for name, method := range methods {
		for who, by := range actors {
			err := method.call(by)
			if refused, allowed := code(err) == "forbidden", slices.Contains(strings.Fields(method.allowed), who); refused == allowed {
				t.Errorf("%s by %s: got %v", name, who, err)
			}
		}
	}

	// These go by a secret that the caller presents, or tell what anyone may know, or are called as a process starts.
	open := []string{"Authenticate", "SignIn", "SignOut", "SignUp", "SetUp", "Invitation", "Offer", "SetupNeeded", "Start", "Confine", "ActorOf"}
	open = append(open, "PasswordsOn", "BeginProviderSignIn", "FinishProviderSignIn", "FinishWithCode", "RequestReset", "ResetOffer", "RedeemReset", "AwaitMail", "UnlockReport")
	// These only write to the audit log what another method has allowed.
	open = append(open, "Record", "LogsOf")
	for method := range reflect.TypeOf(m.Service).Methods() {
		if _, tried := methods[method.Name]; !tried && !slices.Contains(open, method.Name) {
			t.Errorf("say in this test who may call %s", method.Name)
		}
	}
}

func TestAnOwnerReachesNothingInAnotherWorkspace(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	ann, next := m.member("ann@example.com", account.Owner), m.neighbour("bo@example.com")
	key, secret, err := m.CreateKey(ctx, ann, "CRM", account.KeyRights{}, 10)
	m.expect("", err)
	invitation, token, err := m.Invite(ctx, ann, account.Viewer, "")
	m.expect("", err)

	m.expect("not_found", second(m.UpdateKey(ctx, next, key.ID, account.KeyChange{Name: new("Mine")})))
	m.expect("not_found", m.RevokeKey(ctx, next, key.ID))
	m.expect("not_found", m.RevokeInvitation(ctx, next, invitation.ID))
	m.expect("not_found", m.SetRole(ctx, next, ann.User, account.Viewer))
	m.expect("not_found", m.RemoveMember(ctx, next, ann.User))
	m.expect("not_found", m.Leave(ctx, next, ann.Workspace))
	m.expect("forbidden", second(m.Authenticate(ctx, account.Credentials{Key: secret, Workspace: next.Workspace})))
	m.expect("", m.ChangeWorkspace(ctx, next, account.WorkspaceChange{Name: new("Renamed")}))

	if keys, err := m.Keys(ctx, next); len(keys) != 0 || err != nil {
		t.Errorf("the neighbour sees the keys %+v (%v)", keys, err)
	}
	if members, err := m.Members(ctx, next); len(members) != 1 || members[0].User != next.User {
		t.Errorf("the neighbour sees the members %+v (%v)", members, err)
	}
	if _, w, err := m.Offer(ctx, token); w.Name != "My workspace" {
		t.Errorf("the invitation is to %+v (%v)", w, err)
	}
}
