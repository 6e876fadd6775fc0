// Package auditsuite holds the checks of the audit log, of moderation and of deleting a workspace that must pass in both sizes.
package auditsuite

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type (
	object = harness.Object
	thing  struct{ ID, URL, Key, Secret string }
	entry  struct {
		Action, Actor, Target, IP string
		Changes                   []struct {
			Field, From, To string
			Hidden          bool
		}
	}
	page struct {
		Items      []entry
		NextCursor string `json:"next_cursor"`
	}
	me struct {
		User       struct{ ID, Email string }
		Workspaces []struct{ ID, Name string }
	}
)

// Lines returns a log, oldest first, with a line for each entry.
func Lines(t *testing.T, c harness.Client, route string) (lines []string) {
	t.Helper()
	for cursor := ""; ; {
		p := harness.Get[page](t, c, route+"&limit=7&cursor="+cursor)
		for _, e := range p.Items {
			line := e.Action + " " + e.Target
			for _, change := range e.Changes {
				if change.Hidden {
					change.To = "*"
				}
				line += fmt.Sprintf(" %s:%s>%s", change.Field, change.From, change.To)
			}
			lines = append(lines, line)
		}
		if cursor = p.NextCursor; cursor == "" {
			slices.Reverse(lines)
			return lines
		}
	}
}

func expect(t *testing.T, c harness.Client, route string, want ...string) {
	t.Helper()
	if got := Lines(t, c, route); !slices.Equal(got, want) {
		t.Errorf("%s has\n%s\nand should have\n%s", route, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// newOwner makes a workspace with the admin's key, and signs its owner up.
func newOwner(t *testing.T, key harness.Client, name, email string) harness.Client {
	t.Helper()
	made := harness.Decode[struct {
		URL string `json:"invitation_url"`
	}](t, key.Call(t, "POST", "/workspaces", object{"name": name}), 201)
	return signUp(t, key, made.URL, email)
}

func signUp(t *testing.T, c harness.Client, invitation, email string) harness.Client {
	t.Helper()
	form := object{"token": path.Base(invitation), "email": email, "password": "long enough"}
	return c.Session(t, c.Anonymous().Call(t, "POST", "/invitation/sign-up", form).Expect(t, 201))
}

// Log checks what the logs record, and returns the owner of the workspace that it made. key is the initial key, of a
// process that may send to loopback.
func Log(t *testing.T, key harness.Client) harness.Client {
	ann := newOwner(t, key, "Shop", "ann@example.com")
	do := func(method, route string, body any, status int) (made thing) {
		t.Helper()
		reply := ann.Call(t, method, route, body).Expect(t, status)
		if status < 204 {
			made = harness.Decode[thing](t, reply, status)
		}
		return made
	}
	key.Anonymous().Call(t, "POST", "/session", object{"email": "ann@example.com", "password": "a wrong guess"}).Expect(t, 401)
	invitation := do("POST", "/invitations", object{"role": "viewer", "note": "For Bo"}, 201)
	bo := signUp(t, key, invitation.URL, "bo@example.com")
	boID := harness.Get[me](t, bo, "/me").User.ID
	bo.Call(t, "GET", "/audit", nil).Expect(t, 403)

	// Neither a refusal nor a change to what is there already has happened.
	bo.Call(t, "PATCH", "/workspace", object{"name": "Mine"}).Expect(t, 403)
	do("PATCH", "/workspace", object{"name": " "}, 422)
	do("PATCH", "/workspace", object{"name": "Shop"}, 200)
	do("PATCH", "/workspace", object{"name": "Shop", "language": "zh", "excluded_networks": []string{"203.0.113.0/24"}}, 200)
	for range 2 {
		do("PATCH", "/members/"+boID, object{"role": "editor"}, 204)
	}
	apiKey := do("POST", "/keys", object{"name": "=1+1", "read_only": true, "rate_limit": 5}, 201)
	do("DELETE", "/keys/"+apiKey.ID, nil, 204)
	do("DELETE", "/keys/"+apiKey.ID, nil, 404)
	domain := do("POST", "/domains", object{"host": "Go.Shop.example"}, 201)
	do("PATCH", "/domains/"+domain.ID, object{"root_url": "https://shop.example/"}, 200)
	folder := do("POST", "/folders", object{"name": "Spring"}, 201)
	do("PATCH", "/folders/"+folder.ID, object{"limited": true}, 200)
	for _, field := range []string{"add_members", "add_members", "remove_members"} {
		do("PATCH", "/folders/"+folder.ID, object{field: []string{boID}}, 200)
	}
	hook := do("POST", "/webhooks", object{"name": "CRM", "url": "http://127.0.0.1:9/path-secret", "events": []string{"alert"}, "enabled": false}, 201)
	do("PATCH", "/webhooks/"+hook.ID, object{"url": "http://127.0.0.1:9/other-secret"}, 200)
	renewed := do("POST", "/webhooks/"+hook.ID+"/secret", nil, 200)
	shop := do("POST", "/integrations", object{"kind": "stripe", "secret": "whsec_first"}, 201)
	do("PATCH", "/integrations/"+shop.ID, object{"secret": "whsec_second"}, 200)
	do("DELETE", "/me/identity", nil, 204)
	reset := harness.Decode[thing](t, key.Call(t, "POST", "/admin/users/"+boID+"/reset-link", nil), 201)
	key.Anonymous().Call(t, "PUT", "/password-reset", object{"token": path.Base(reset.URL), "password": "long enough too"}).Expect(t, 204)
	do("DELETE", "/members/"+boID, nil, 204)
	for range 2 {
		key.Call(t, "PUT", "/admin/retention", object{"days": 900}).Expect(t, 200)
		key.Call(t, "POST", "/admin/blocked-hosts", object{"host": "Spam.example"}).Expect(t, 200)
	}
	key.Call(t, "DELETE", "/admin/blocked-hosts/never.example", nil).Expect(t, 204)

	expect(t, ann, "/audit?",
		"workspace.created Shop",
		"member.joined ann@example.com role:>owner",
		"sign_in.succeeded ann@example.com method:>password",
		"sign_in.failed ann@example.com method:>password reason:>wrong_credentials",
		"invitation.created For Bo note:>For Bo role:>viewer",
		"member.joined bo@example.com role:>viewer",
		"sign_in.succeeded bo@example.com method:>password",
		`workspace.updated Shop excluded_networks:>["203.0.113.0/24"] language:en>zh`,
		"member.updated bo@example.com role:viewer>editor",
		"key.created =1+1 name:>=1+1 rate_limit:>5 read_only:>true",
		"key.deleted =1+1",
		"domain.created go.shop.example host:>go.shop.example",
		"domain.updated go.shop.example root_url:>https://shop.example/",
		"folder.created Spring name:>Spring",
		"folder.updated Spring limited:false>true",
		`folder.updated Spring members:>["`+boID+`"]`,
		`folder.updated Spring members:["`+boID+`"]>`,
		`webhook.created CRM events:>["alert"] format:>json name:>CRM url:>127.0.0.1:9`,
		"webhook.updated CRM url:127.0.0.1:9>127.0.0.1:9",
		"webhook.secret_renewed CRM",
		"integration.created stripe kind:>stripe secret:>*",
		"integration.updated stripe secret:>*",
		"user.reset_link_made bo@example.com",
		"account.password_reset bo@example.com",
		"member.deleted bo@example.com",
	)
	expect(t, ann, "/audit?action=member&search=BO%40", "member.joined bo@example.com role:>viewer", "member.updated bo@example.com role:viewer>editor", "member.deleted bo@example.com")
	expect(t, ann, "/audit?to=2020-01-01T00:00:00Z")
	expect(t, ann, "/audit?search=%25")
	expect(t, key, "/audit?")
	expect(t, key, "/admin/audit?action=retention.updated", "retention.updated  days:0>900")
	expect(t, key, "/admin/audit?action=blocked_host", "blocked_host.created spam.example host:>spam.example")
	expect(t, key, "/admin/audit?action=key")
	last := harness.Get[page](t, ann, "/audit").Items[0]
	harness.Equal(t, "who and from where", last.Actor+" "+last.IP, "ann@example.com 127.0.0.1")

	file := string(ann.Call(t, "GET", "/exports/audit", nil).Expect(t, 200).Body)
	harness.Equal(t, "the export's lines", strings.Count(file, "\n"), 26)
	harness.Equal(t, "a formula is text", strings.Contains(file, ",'=1+1,") && !strings.Contains(file, ",=1+1"), true)
	file += string(key.Call(t, "GET", "/admin/exports/audit?format=ndjson", nil).Expect(t, 200).Body)
	for _, secret := range []string{
		apiKey.Key, hook.Secret, renewed.Secret, "-secret", "whsec_", "long enough", "wrong guess", path.Base(invitation.URL), path.Base(reset.URL), path.Base(shop.URL),
	} {
		if strings.Contains(file, secret) {
			t.Errorf("the logs hold the secret %q", secret)
		}
	}
	return ann
}
