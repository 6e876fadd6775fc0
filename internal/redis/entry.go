package redis

import (
	"encoding/json"
	"time"

	"github.com/hoptrail/hoptrail/internal/link"
)

// version is part of each key. Raise it with any change to entry: during an upgrade, a release that misread another's
// entry could skip a password or a limit.
const version = 4

// entry is what a redirector needs of a link.
type entry struct {
	ReadAt       int64          `json:"stamp"` // The key keeps its name, so that entries already in Redis stay readable.
	ID           int64          `json:"id"`
	Workspace    int64          `json:"workspace"`
	URL          string         `json:"url"`
	Status       int            `json:"status"`
	ForwardQuery bool           `json:"forward_query,omitzero"`
	PassClickID  bool           `json:"pass_click_id,omitzero"`
	TakenDown    bool           `json:"taken_down,omitzero"`
	DeletedAt    time.Time      `json:"deleted_at,omitzero"`
	StartsAt     time.Time      `json:"starts_at,omitzero"`
	ExpiresAt    time.Time      `json:"expires_at,omitzero"`
	ExpiredURL   string         `json:"expired_url,omitzero"`
	MaxClicks    int64          `json:"max_clicks,omitzero"`
	PasswordHash string         `json:"password_hash,omitzero"`
	Rules        []link.Rule    `json:"rules,omitempty"`
	Variants     []link.Variant `json:"variants,omitempty"`
	Breakage     link.Breakage  `json:"breakage,omitzero"`
	FallbackURL  string         `json:"fallback_url,omitzero"`
	ForwardPath  bool           `json:"forward_path,omitzero"`
	InheritUTM   bool           `json:"inherit_utm,omitzero"`
	OpenApp      link.OpenApp   `json:"open_app,omitzero"`
	Preview      link.Card      `json:"preview,omitzero"`
}

func encode(l *link.Link, readAt int64) ([]byte, error) {
	return json.Marshal(entry{
		ReadAt: readAt, ID: l.ID, Workspace: l.Workspace, URL: l.URL, Status: l.RedirectStatus,
		ForwardQuery: l.ForwardQuery, PassClickID: l.PassClickID, TakenDown: l.TakenDown,
		DeletedAt: l.DeletedAt, StartsAt: l.StartsAt, ExpiresAt: l.ExpiresAt, ExpiredURL: l.ExpiredURL,
		MaxClicks: l.MaxClicks, PasswordHash: l.PasswordHash, Rules: l.Rules, Variants: l.Variants,
		Breakage: l.Breakage, FallbackURL: l.FallbackURL,
		ForwardPath: l.ForwardPath, InheritUTM: l.InheritUTM, OpenApp: l.OpenApp, Preview: l.Preview,
	})
}

func decode(a link.Address, value []byte) (link.Link, int64, error) {
	var e entry
	err := json.Unmarshal(value, &e)
	return link.Link{
		ID: e.ID, Workspace: e.Workspace, Domain: a.Domain, Slug: a.Slug, TakenDown: e.TakenDown, DeletedAt: e.DeletedAt, Breakage: e.Breakage,
		Settings: link.Settings{
			URL: e.URL, RedirectStatus: e.Status, ForwardQuery: e.ForwardQuery, PassClickID: e.PassClickID,
			StartsAt: e.StartsAt, ExpiresAt: e.ExpiresAt, ExpiredURL: e.ExpiredURL,
			MaxClicks: e.MaxClicks, PasswordHash: e.PasswordHash, Rules: e.Rules, Variants: e.Variants,
			Extras: link.Extras{FallbackURL: e.FallbackURL, ForwardPath: e.ForwardPath, InheritUTM: e.InheritUTM, OpenApp: e.OpenApp, Preview: e.Preview},
		},
	}, e.ReadAt, err
}
