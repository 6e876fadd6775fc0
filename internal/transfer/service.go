// Package transfer imports links and clicks from files, our own and other shorteners', and exports them.
package transfer

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	booked "github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
)

// Store is what a transfer reads from the link store. Links are written only through link.Service.
type Store interface {
	conversion.Store
	LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error)
	LinksAt(ctx context.Context, addresses []link.Address) (map[link.Address]link.Link, error)
	LinksFormerlyOn(ctx context.Context, workspace int64, host string) ([]int64, error)
	EachLink(ctx context.Context, workspace int64, visit func(*link.Link) error) error
	Secret(ctx context.Context, name string) (string, error)
	Lease(ctx context.Context, name, holder string, term time.Duration) (bool, error)

	CursorSecret(ctx context.Context) (string, error)
	LastLinkID(ctx context.Context) (int64, error)
	LastCorrection(ctx context.Context) (int64, error)
	LinksMoved(ctx context.Context, workspace, after int64) ([]int64, error)
	EachCorrected(ctx context.Context, workspace, after int64, visit func([]booked.Entry) error) error
}

// Service imports and exports.
type Service struct {
	links    *link.Service
	store    Store
	clicks   *clickstore.Store
	enricher *enrich.Enricher
	hasher   *password.Hasher
}

// NewService returns a Service.
func NewService(links *link.Service, store Store, clicks *clickstore.Store, enricher *enrich.Enricher) *Service {
	return &Service{links: links, store: store, clicks: clicks, enricher: enricher, hasher: password.NewHasher()}
}
