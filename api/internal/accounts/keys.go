package accounts

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// APIKey is a key, without its secret.
type APIKey struct {
	ID              string     `json:"id"`
	Name            string     `json:"name"`
	Hint            string     `json:"hint" doc:"The start of the secret. Empty for the initial key."`
	ReadOnly        bool       `json:"read_only"`
	ConversionsOnly bool       `json:"conversions_only" doc:"May report conversions, and nothing else."`
	Admin           bool       `json:"admin" doc:"Has an owner's and the admin's rights. Only the initial key does."`
	RateLimit       int        `json:"rate_limit" doc:"Requests a minute, in each API process."`
	CreatedAt       time.Time  `json:"created_at"`
	LastUsedAt      *time.Time `json:"last_used_at" doc:"To the minute."`
	ExpiresAt       *time.Time `json:"expires_at" doc:"From then on the key is refused. Null for never."`
}

// NewAPIKey is a key that has just been made.
type NewAPIKey struct {
	APIKey
	Key string `json:"key" doc:"The secret. It is shown only now."`
}

// APIKeyRequest makes a key.
type APIKeyRequest struct {
	NameRequest
	ReadOnly        bool                      `json:"read_only,omitempty" doc:"Gives a viewer's rights instead of an editor's."`
	ConversionsOnly bool                      `json:"conversions_only,omitempty" doc:"Allows POST /conversions, and nothing else."`
	RateLimit       int                       `json:"rate_limit,omitempty" minimum:"1" doc:"Requests a minute; 600,000 if left out."`
	ExpiresAt       rest.Clearable[time.Time] `json:"expires_at,omitzero" required:"false" doc:"Never if left out."`
}

// APIKeyChange edits a key.
type APIKeyChange struct {
	Name      *string                   `json:"name,omitempty"`
	RateLimit *int                      `json:"rate_limit,omitempty" minimum:"1"`
	ExpiresAt rest.Clearable[time.Time] `json:"expires_at,omitzero" required:"false" doc:"Null for never."`
}

type keyChange struct {
	ID   string `path:"id"`
	Body APIKeyChange
}

func (h Routes) mountKeys(r *rest.Router) {
	const tag = "API keys"
	rest.Handle(r, rest.Owner, rest.Route(tag, "POST /keys", http.StatusCreated, "createKey", "Create an API key"), h.createKey)
	rest.Handle(r, rest.Owner, rest.Route(tag, "GET /keys", http.StatusOK, "listKeys", "List the API keys"), h.keys)
	rest.Handle(r, rest.Owner, rest.Route(tag, "PATCH /keys/{id}", http.StatusOK, "updateKey", "Change a key's name, rate limit or expiry"), h.updateKey)
	rest.Handle(r, rest.Owner, rest.Route(tag, "DELETE /keys/{id}", http.StatusNoContent, "revokeKey", "Revoke an API key"), h.revokeKey)
}

func showKey(k account.Key) APIKey {
	return APIKey{
		ID: rest.ID(k.ID), Name: k.Name, Hint: k.Hint, ReadOnly: k.Role == account.Viewer, ConversionsOnly: k.ConversionsOnly(), Admin: k.Admin,
		RateLimit: k.RateLimit, CreatedAt: k.CreatedAt, LastUsedAt: rest.OrNull(k.UsedAt), ExpiresAt: rest.OrNull(k.ExpiresAt),
	}
}

func (h Routes) createKey(ctx context.Context, caller rest.Caller, in *struct{ Body APIKeyRequest }) (*rest.Reply[NewAPIKey], error) {
	rights := account.KeyRights{ReadOnly: in.Body.ReadOnly, ConversionsOnly: in.Body.ConversionsOnly}
	if at := in.Body.ExpiresAt.Value; at != nil {
		rights.ExpiresAt = *at
	}
	k, secret, err := h.Accounts.CreateKey(ctx, caller.Actor, in.Body.Name, rights, cmp.Or(in.Body.RateLimit, account.DefaultRateLimit))
	return &rest.Reply[NewAPIKey]{Body: NewAPIKey{APIKey: showKey(k), Key: secret}}, err
}

func (h Routes) keys(ctx context.Context, caller rest.Caller, _ *nothing) (*rest.Reply[rest.List[APIKey]], error) {
	keys, err := h.Accounts.Keys(ctx, caller.Actor)
	return rest.ListOf(keys, "", showKey), err
}

func (h Routes) updateKey(ctx context.Context, caller rest.Caller, in *keyChange) (*rest.Reply[APIKey], error) {
	change := account.KeyChange{Name: in.Body.Name, RateLimit: in.Body.RateLimit, ExpiresAt: in.Body.ExpiresAt.Value}
	k, err := h.Accounts.UpdateKey(ctx, caller.Actor, rest.ParseID(in.ID), change)
	return &rest.Reply[APIKey]{Body: showKey(k)}, err
}

func (h Routes) revokeKey(ctx context.Context, caller rest.Caller, in *byID) (*nothing, error) {
	return nil, h.Accounts.RevokeKey(ctx, caller.Actor, rest.ParseID(in.ID))
}
