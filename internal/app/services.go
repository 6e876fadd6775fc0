package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/instance"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/note"
	"github.com/hoptrail/hoptrail/internal/savedview"
	"github.com/hoptrail/hoptrail/internal/shop"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/verdict"
	"github.com/hoptrail/hoptrail/internal/webhook"
)

// Services hold the product's rules. The API and the commands call the same ones.
type Services struct {
	Accounts    *account.Service
	Links       *link.Service
	Conversions *conversion.Service
	Stats       *stats.Service
	Transfer    *transfer.Service
	Instance    *instance.Service
	Shops       *shop.Service
	Marks       *verdict.Service
	Views       *savedview.Service
	Notes       *note.Service
	Webhooks    *webhook.Service
	Brands      *brand.Service
}

// newServices builds the services on the open stores. Short URLs on the default domain start with base.
func (n *node) newServices(ctx context.Context, base link.Origin) (*Services, error) {
	links, err := n.newLinks(ctx, base)
	if err != nil {
		return nil, err
	}
	signer, err := n.newSigner(ctx)
	if err != nil {
		return nil, err
	}
	clicks := n.visibleClicks()
	conversions := &conversion.Service{Signer: signer, Links: links, Ledger: n.ledger(), Now: time.Now}
	statistics := stats.NewService(clicks, n.store, n.monitor, base)
	return &Services{
		Accounts:    n.newAccounts(),
		Links:       links,
		Conversions: conversions,
		Stats:       statistics,
		Shops:       &shop.Service{Store: n.store, Conversions: conversions, Now: time.Now},
		Marks:       &verdict.Service{Store: n.store, Stats: statistics, Clicks: clicks},
		Views:       &savedview.Service{Store: n.store, Stats: statistics},
		Brands:      brand.NewService(n.store, links, n.outbound, time.Now),
		Notes:       &note.Service{Store: n.store},
		Webhooks:    n.newWebhooks(links),
		Transfer:    transfer.NewService(links, n.store, clicks, enrich.New(n.places, n.store).Excluding(n.store)),
		Instance: instance.NewService(instance.Config{
			Store: n.store, Clicks: clicks, Pipeline: n.monitor, Jobs: n.jobs, Places: n.places, Updater: n.geoUpdater,
			Backup: backup.Source{Links: n.store, Clicks: n.clicks, AwaitClicks: n.awaitStored},
		}),
	}, nil
}

// visibleClicks is the click store without the purged links that upkeep has yet to erase.
func (n *node) visibleClicks() *clickstore.Store { return n.clicks.Hiding(n.store.Unerased) }

func (n *node) ledger() conversion.Ledger {
	return conversion.Ledger{Store: n.store, Clicks: n.visibleClicks()}
}

// newSigner returns what makes and reads the install's click ids.
func (n *node) newSigner(ctx context.Context) (conversion.Signer, error) {
	secret, err := n.store.Secret(ctx, conversion.SecretName)
	return conversion.Signer{Secret: secret}, err
}
