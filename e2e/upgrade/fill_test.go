//go:build cluster

package upgrade

import (
	"database/sql"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// addAccounts makes three users in two workspaces, keys and an open invitation.
func addAccounts(t *testing.T, api *harness.Process, h *handouts) {
	h.Owner, h.Editor, h.Agency = api.SetUp(t).Headers, api.Invite(t, "editor").Headers, api.NewWorkspace(t, "Agency").Headers
	h.ReadOnlyKey = api.NewKey(t, true).Key
	invitation := api.Call(t, http.MethodPost, "/invitations", harness.Object{"role": "viewer", "note": "For Zoë"})
	h.Invitation = path.Base(harness.Decode[struct{ URL string }](t, invitation, http.StatusCreated).URL)
	key := harness.Decode[struct{ ID, Key string }](t, api.Call(t, http.MethodPost, "/keys", harness.Object{"name": "Revoked"}), http.StatusCreated)
	api.Call(t, http.MethodDelete, "/keys/"+key.ID, nil).Expect(t, http.StatusNoContent)
	h.RevokedKey = key.Key
	api.Call(t, http.MethodPut, "/admin/retention", harness.Object{"days": 20_000}).Expect(t, http.StatusOK)
}

// addLinks makes a link of each kind, and in each state, and shares a report of two.
func addLinks(t *testing.T, c harness.Client, h *handouts) {
	domain := harness.Decode[struct{ ID string }](t, c.Call(t, http.MethodPost, "/domains", harness.Object{"host": ownDomain}), http.StatusCreated)
	c.Call(t, http.MethodPost, "/imports/links", strings.NewReader(menuFile)).Expect(t, http.StatusOK)
	h.Links = map[string]string{"menu": harness.Get[harness.List[harness.Link]](t, c, "/links").Items[0].ID}
	for _, fields := range []harness.Object{
		{"slug": saleSlug, "url": "https://example.com/old", "title": "Two\nlines\t\\N 🍋", "tags": []string{"spring"}, "pass_click_id": true},
		{"slug": "Kq7", "url": "https://example.com/upper", "domain": ownDomain, "forward_query": false},
		{"slug": "twice", "url": "https://example.com/twice", "max_clicks": 2},
		{"slug": "locked", "url": "https://example.com/locked", "password": harness.Password},
		{"slug": "shelved", "url": "https://example.com/shelved", "archived": true, "redirect_status": 301},
		{"slug": "over", "url": "https://example.com/over", "expires_at": "2020-01-01T00:00:00Z", "expired_url": "https://example.com/sorry"},
		{"slug": "early", "url": "https://example.com/early", "starts_at": "2190-01-01T00:00:00Z"},
		{
			"slug": "routed", "url": "https://example.com/routed",
			"rules":    []harness.Object{{"name": "German", "countries": []string{"DE"}, "url": "https://example.com/de"}},
			"variants": []harness.Object{{"name": "A", "url": "https://example.com/a", "weight": 1}, {"name": "B", "url": "https://example.com/b", "weight": 0}},
		},
		{"slug": "blocked", "url": "https://bad.example/"},
		{"slug": "binned", "url": "https://example.com/binned"},
		{"slug": "purged", "url": "https://example.com/purged"},
	} {
		l := c.Create(t, fields)
		h.Links[l.Slug] = l.ID
	}
	h.Report = c.Share(t, harness.Object{"tag": "spring"}).Headers
	h.GeneratedSlug = c.Create(t, generatedLink).Slug
	c.Anonymous().With(h.Agency...).Create(t, harness.Object{"slug": "theirs", "url": "https://example.com/theirs"})
	c.Call(t, http.MethodPatch, "/links/"+h.Links[saleSlug], harness.Object{"url": "https://example.com/sale?utm_source=news"}).Expect(t, http.StatusOK)
	c.Call(t, http.MethodDelete, "/links/"+h.Links["binned"], nil).Expect(t, http.StatusNoContent)
	c.Call(t, http.MethodPost, "/admin/blocked-hosts", harness.Object{"host": "bad.example"}).Expect(t, http.StatusOK)

	// Once the redirector has this last edit, it has all the others. A visit to a root is no click.
	c.Call(t, http.MethodPatch, "/domains/"+domain.ID, harness.Object{"root_url": "https://example.com/home"}).Expect(t, http.StatusOK)
	harness.Eventually(t, time.Minute, "the domain's root", http.StatusFound, func() int { return c.Visit(t, "/", "Host", ownDomain).Status })
}

// addClicks stores the clicks, and a purchase of 19.99 EUR by the first visitor.
func addClicks(t *testing.T, c harness.Client, h *handouts) {
	clickIDs := follow(t, c, storedVisits...)
	h.ConvertedClick, h.OpenClick = clickIDs[0], clickIDs[2]
	c.Call(t, http.MethodPost, "/imports/clicks", strings.NewReader(clickFile)).Expect(t, http.StatusOK)
	c.Call(t, http.MethodPost, "/conversions", purchase(h.ConvertedClick, "order-1", 19.99, "EUR")).Expect(t, http.StatusCreated)
	c.AwaitSummary(t, allTime, harness.Summary{Clicks: 9, Visitors: 7, Bots: 2})
	c.Call(t, http.MethodDelete, "/links/"+h.Links["purged"]+"?purge=true", nil).Expect(t, http.StatusNoContent)
}

// convertPastClick gives the rollups some revenue. Only days that are over are rolled up, and an imported click was
// never given a hop_id, so this signs one with the install's secret.
func convertPastClick(t *testing.T, c harness.Client, links *sql.DB) {
	last := harness.Get[harness.List[struct {
		ID   string
		Link int64 `json:",string"`
		Time time.Time
	}]](t, c, "/stats/clicks?from=2024-03-02&to=2024-03-02").Items[0]
	id, err := strconv.ParseUint(last.ID, 10, 64)
	harness.Must(t, err)
	var signer conversion.Signer
	harness.Must(t, links.QueryRow("SELECT value FROM settings WHERE name = ?", "secret."+conversion.SecretName).Scan(&signer.Secret))
	clickID := signer.Sign(&click.Event{Workspace: 1, Link: last.Link, Time: last.Time, ID: id})
	c.Call(t, http.MethodPost, "/conversions", purchase(clickID, "order-2", 5, "USD")).Expect(t, http.StatusCreated)
}
