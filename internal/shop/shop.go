// Package shop turns the webhooks of Stripe and Shopify into conversions. A request is checked, cut down to a few facts
// and stored. One job then applies the facts to the ledger, so that events which race or overtake each other meet in
// one place.
package shop

import (
	"context"
	"crypto/rand"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// MaxIntegrations is how many a workspace may have.
const MaxIntegrations = 20

// sender is how one kind signs and words its events.
type sender struct {
	// verify returns a fault unless the request was signed with the secret.
	verify func(secret string, header http.Header, body []byte, now time.Time) error
	// translate returns at least one event, or says why the body cannot be read.
	translate func(header http.Header, body []byte) ([]inbox.Event, error)
}

var senders = map[inbox.Kind]sender{inbox.Stripe: {verifyStripe, translateStripe}, inbox.Shopify: {verifyShopify, translateShopify}}

// Store is the link store.
type Store interface {
	// AddIntegration sets the id, or reports false if the workspace already has the limit.
	AddIntegration(ctx context.Context, i *inbox.Integration, limit int) (bool, error)
	Integrations(ctx context.Context, workspace int64) ([]inbox.Integration, error)
	Integration(ctx context.Context, workspace, id int64) (inbox.Integration, error)
	IntegrationByToken(ctx context.Context, token string) (inbox.Integration, error)
	SetIntegrationSecret(ctx context.Context, id int64, secret string) error
	NoteRejection(ctx context.Context, id int64, now time.Time) error
	// DeleteIntegration also deletes its events.
	DeleteIntegration(ctx context.Context, workspace, id int64) error

	// AddShopEvents stores events. One whose key its integration already has only counts as a further delivery.
	AddShopEvents(ctx context.Context, events []inbox.Event) error
	ShopEvents(ctx context.Context, integration int64, page inbox.Page) ([]inbox.Event, error)
	DueShopEvents(ctx context.Context, now time.Time, limit int) ([]inbox.Event, error)
	// RelatedShopEvents returns the events that name one of the sales or payments.
	RelatedShopEvents(ctx context.Context, workspace int64, sales, payments []string) ([]inbox.Event, error)
	CustomerShopEvents(ctx context.Context, workspace int64, customer string) ([]inbox.Event, error)
	ClearShopEventCustomer(ctx context.Context, id int64) error
	// SaveVerdict stores what became of an event, and makes other events due, in one write.
	SaveVerdict(ctx context.Context, id int64, v inbox.Verdict, now time.Time, wake []int64) error
	// WakeKnownCustomers makes the events due that wait for a customer whom the ledger now knows.
	WakeKnownCustomers(ctx context.Context, now time.Time) error
	// TrimShopEvents deletes the events with one of the outcomes that are older than a time, or not among the newest
	// of their integration.
	TrimShopEvents(ctx context.Context, outcomes []inbox.Outcome, before time.Time, newest int) error
}

// Service manages integrations, and receives and applies their events.
type Service struct {
	Store       Store
	Conversions *conversion.Service
	Now         func() time.Time
}

// Create adds an integration. The secret may be empty for now.
func (s *Service) Create(ctx context.Context, actor account.Actor, kind inbox.Kind, secret string) (inbox.Integration, error) {
	if err := actor.Require(account.Owners); err != nil {
		return inbox.Integration{}, err
	}
	if _, known := senders[kind]; !known {
		return inbox.Integration{}, fault.BadField("kind", "The kind must be stripe or shopify.")
	}
	i := inbox.Integration{
		Workspace: actor.Workspace, Kind: kind, Token: rand.Text(), Secret: strings.TrimSpace(secret), CreatedAt: s.Now().UTC().Truncate(time.Millisecond),
	}
	if err := checkSecret(i.Secret); err != nil && i.Secret != "" {
		return inbox.Integration{}, err
	}
	added, err := s.Store.AddIntegration(ctx, &i, MaxIntegrations)
	if err == nil && !added {
		err = fault.New(fault.Conflict, "too_many_integrations", "A workspace can have %d integrations. Delete one first.", MaxIntegrations)
	}
	return i, err
}

var (
	secretShape = regexp.MustCompile(`^[!-~]{1,255}$`)
	// An API key can move money or read customers, so one that is pasted by mistake is not stored.
	apiKey = regexp.MustCompile(`^([srp]k_(live|test)|shpat)_`)
)

func checkSecret(secret string) error {
	if apiKey.MatchString(secret) {
		return fault.BadField("secret", "This is an API key. Paste the webhook's signing secret instead. Stripe's starts with whsec_.")
	}
	if !secretShape.MatchString(secret) {
		return fault.BadField("secret", "A signing secret has 1 to 255 ASCII characters and no spaces.")
	}
	return nil
}

// List returns the workspace's integrations, oldest first.
func (s *Service) List(ctx context.Context, actor account.Actor) ([]inbox.Integration, error) {
	if err := actor.Require(account.Owners); err != nil {
		return nil, err
	}
	return s.Store.Integrations(ctx, actor.Workspace)
}

// Get returns one of the workspace's integrations.
func (s *Service) Get(ctx context.Context, actor account.Actor, id int64) (inbox.Integration, error) {
	if err := actor.Require(account.Owners); err != nil {
		return inbox.Integration{}, err
	}
	return s.Store.Integration(ctx, actor.Workspace, id)
}

// SetSecret replaces an integration's secret. Its address stays.
func (s *Service) SetSecret(ctx context.Context, actor account.Actor, id int64, secret string) (inbox.Integration, error) {
	i, err := s.Get(ctx, actor, id)
	if err != nil {
		return i, err
	}
	i.Secret, i.RejectedAt = strings.TrimSpace(secret), time.Time{}
	if err := checkSecret(i.Secret); err != nil {
		return i, err
	}
	return i, s.Store.SetIntegrationSecret(ctx, id, i.Secret)
}

// Delete removes an integration and its events. The conversions that they made stay.
func (s *Service) Delete(ctx context.Context, actor account.Actor, id int64) error {
	if err := actor.Require(account.Owners); err != nil {
		return err
	}
	return s.Store.DeleteIntegration(ctx, actor.Workspace, id)
}

// Events returns a page of an integration's events, and the Before of the next page, or 0 after the last.
func (s *Service) Events(ctx context.Context, actor account.Actor, id int64, page inbox.Page) (events []inbox.Event, next int64, err error) {
	if _, err := s.Get(ctx, actor, id); err != nil {
		return nil, 0, err
	}
	limit := page.Limit
	page.Limit++
	if events, err = s.Store.ShopEvents(ctx, id, page); len(events) > limit {
		events, next = events[:limit], events[limit-1].ID
	}
	return events, next, err
}
