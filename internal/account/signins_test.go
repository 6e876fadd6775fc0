package account_test

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func TestUsersSeeAndEndOnlyTheirOwnSignIns(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	here := account.Credentials{Session: m.signUp(m.invite(operator, account.Viewer), "ann@example.com")}
	ann, bo, began, device := m.actor(here), m.member("bo@example.com", account.Owner), m.now, account.Device{IP: office, Agent: "Phone"}
	session, err := m.SignIn(account.WithDevice(ctx, device), "ann@example.com", password, "", office)
	m.expect("", err)
	away, third := account.Credentials{Session: session.Token}, m.signIn("", "ann@example.com", password, "")
	m.now = m.now.Add(time.Hour)
	id := m.actor(away).Session

	all, err := m.SignIns(ctx, ann)
	if len(all) != 3 || all[0].ID() != id || all[0].Device != device || !all[0].UsedAt.Equal(m.now) || !all[0].CreatedAt().Equal(began) {
		t.Fatalf("Ann's sign-ins are %+v (%v)", all, err)
	}
	m.expect("unauthenticated", second(m.Authenticate(ctx, account.Credentials{Session: id})))
	m.expect("not_found", m.EndSignIn(ctx, bo, id))
	m.expect("", m.EndSignIn(ctx, ann, id))
	m.expect("unauthenticated", second(m.Authenticate(ctx, away)))
	m.actor(third)
	m.expect("", m.EndOtherSignIns(ctx, ann))
	m.expect("unauthenticated", second(m.Authenticate(ctx, third)))
	m.actor(here)
}

func TestAKeyWorksUntilItExpires(t *testing.T) {
	m, ctx := newTeam(t), t.Context()
	for _, at := range []time.Time{m.now, time.Unix(0, 0), m.now.AddDate(101, 0, 0)} {
		m.expect("invalid_expires_at", third(m.CreateKey(ctx, operator, "CRM", account.KeyRights{ExpiresAt: at}, 10)))
	}
	key, secret, err := m.CreateKey(ctx, operator, "CRM", account.KeyRights{ExpiresAt: m.now.Add(time.Hour)}, 10)
	m.expect("", err)
	m.now = m.now.Add(time.Hour - time.Millisecond)
	holder := m.actor(account.Credentials{Key: secret})
	m.now = m.now.Add(time.Millisecond)
	m.expect("", second(m.UpdateKey(ctx, operator, key.ID, account.KeyChange{Name: new("Old CRM")})))
	m.expect("key_expired", second(m.Authenticate(ctx, account.Credentials{Key: secret})))
	m.expect("not_found", second(m.ActorOf(ctx, holder.Workspace, holder.ID())))
	m.expect("", second(m.UpdateKey(ctx, operator, key.ID, account.KeyChange{ExpiresAt: &time.Time{}})))
	m.actor(account.Credentials{Key: secret})
}
