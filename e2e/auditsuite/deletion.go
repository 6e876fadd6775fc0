package auditsuite

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const patience = time.Minute

// Moderation checks what the admin is told of a link, and what its visitors are told once it is down.
func Moderation(t *testing.T, key harness.Client) {
	cy := newOwner(t, key, "Spammer", "cy@example.com")
	l := cy.Create(t, object{"url": "https://example.com/prize", "slug": "prize"})
	type inspected struct {
		Workspace struct{ Name string }
		Creator   struct{ Email string }
		Takedown  struct{ Reason string }
	}
	route := "/admin/links/" + l.ID
	key.Call(t, "PATCH", route, object{"taken_down": true, "reason": strings.Repeat("x", 501)}).Expect(t, 422)
	for _, reason := range []string{"Phishing", "A second tap"} {
		key.Call(t, "PATCH", route, object{"taken_down": true, "reason": reason}).Expect(t, 200)
	}
	got := harness.Get[inspected](t, key, "/admin/links?short_url=prize")
	harness.Equal(t, "whose it is, and why it is down", got.Workspace.Name+" "+got.Creator.Email+" "+got.Takedown.Reason, "Spammer cy@example.com Phishing")
	harness.Eventually(t, patience, "the link's status", 404, func() int { return key.Visit(t, "/prize").Status })
	shown := string(key.Visit(t, "/prize").Body)
	if !strings.Contains(shown, "taken down") || strings.Contains(shown, "typing") || strings.Contains(shown, "Phishing") {
		t.Errorf("visitors read %s", shown)
	}
	key.Call(t, "PATCH", route, object{"taken_down": false}).Expect(t, 200)
	for c, log := range map[*harness.Client]string{&cy: "/audit", &key: "/admin/audit"} {
		expect(t, *c, log+"?action=link", "link.taken_down "+l.ShortURL+" reason:>Phishing", "link.reinstated "+l.ShortURL)
	}
}

// storedClicks counts through a backup, which has the clicks that no workspace could ask for any more too.
func storedClicks(t *testing.T, key harness.Client) int64 {
	t.Helper()
	output, _ := harness.Finish(t, nil, "backup", "--server", key.AdminURL, "--api-key", harness.Key, filepath.Join(t.TempDir(), "backup.zst"))
	count := regexp.MustCompile(`(\d+) clicks?`).FindStringSubmatch(output)
	if count == nil {
		t.Fatalf("the backup says %s", output)
	}
	clicks, err := strconv.ParseInt(count[1], 10, 64)
	harness.Must(t, err)
	return clicks
}

// Deletion deletes a workspace that has links, a domain and clicks. The visitors are clients of each redirector.
func Deletion(t *testing.T, key harness.Client, visitors ...harness.Client) {
	stored := func() int64 { return storedClicks(t, key) }
	di := newOwner(t, key, "Old  shop", "di@example.com")
	route := "/workspaces/" + harness.Get[me](t, di, "/me").Workspaces[0].ID
	editor, apiKey := di.Invite(t, "editor"), di.NewKey(t, false)
	di.Call(t, "POST", "/domains", object{"host": "go.old.example"}).Expect(t, 201)
	report := di.Share(t, object{"link_id": di.Create(t, object{"url": "https://example.com/flyer", "slug": "flyer", "aliases": []string{"leaflet"}}).ID})
	di.Create(t, object{"url": "https://example.com/menu", "slug": "menu", "domain": "go.old.example"})
	key.Create(t, object{"url": "https://example.com/stays", "slug": "stays"})
	statuses := func(flyer, menu int) {
		t.Helper()
		for _, v := range visitors {
			harness.Eventually(t, patience, "/flyer", flyer, func() int { return v.Visit(t, "/flyer").Status })
			harness.Eventually(t, patience, "/menu", menu, func() int { return v.Visit(t, "/menu", "Host", "go.old.example").Status })
		}
	}
	before := stored()
	statuses(302, 302)
	key.Visit(t, "/stays").Expect(t, 302)
	harness.Eventually(t, patience, "the stored clicks", before+int64(2*len(visitors))+1, stored)

	name := object{"name": "Old shop"}
	editor.Call(t, "DELETE", route, name).Expect(t, 403)
	key.Call(t, "DELETE", route, name).Expect(t, 403)
	di.Call(t, "DELETE", route, object{"name": "old shop"}).Expect(t, 422)
	di.Call(t, "DELETE", route, name).Expect(t, 204)
	di.Call(t, "DELETE", route, name).Expect(t, 403)

	statuses(404, 404)
	apiKey.Call(t, "GET", "/links", nil).Expect(t, 401)
	report.Call(t, "GET", "/report", nil).Expect(t, 401)
	harness.Equal(t, "the editor's workspaces", len(harness.Get[me](t, editor, "/me").Workspaces), 0)
	harness.Eventually(t, patience, "the stored clicks", before+1, stored)
	expect(t, key, "/admin/audit?action=workspace.deleted", "workspace.deleted Old  shop")
	harness.Equal(t, "the admin still sees it", strings.Contains(string(key.Call(t, "GET", "/admin/usage", nil).Body), "shop"), false)

	// Its domain is free for whoever owns the host now, and its slug on the shared domain for nobody.
	key.Call(t, "POST", "/domains", object{"host": "go.old.example"}).Expect(t, 201)
	harness.Eventually(t, patience, "a new link on the domain", 201, func() int {
		return key.Call(t, "POST", "/links", object{"url": "https://example.com/new", "slug": "menu", "domain": "go.old.example"}).Status
	})
	for _, slug := range []string{"flyer", "leaflet"} {
		key.Call(t, "POST", "/links", object{"url": "https://example.com/mine", "slug": slug}).Expect(t, 409)
		key.Visit(t, "/"+slug).Expect(t, 404)
	}
	statuses(404, 302)
}
