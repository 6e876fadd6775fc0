package app

import (
	"context"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/backup"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/enrich"
	"github.com/hoptrail/hoptrail/internal/instance"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

// Services hold the product's rules. The API and the commands call the same ones.
type Services struct {
	Accounts    *account.Service
	Links       *link.Service
	Conversions *conversion.Service
	Stats       *stats.Service
	Transfer    *transfer.Service
	Instance    *instance.Service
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
	return &Services{
		Accounts:    n.newAccounts(),
		Links:       links,
		Conversions: &conversion.Service{Signer: signer, Links: links, Clicks: n.clicks, Horizon: n.store.Horizon, Now: time.Now},
		Stats:       stats.NewService(n.clicks, n.store, n.monitor, base),
		Transfer:    transfer.NewService(links, n.store, n.clicks, enrich.New(n.places, n.store)),
		Instance: instance.NewService(instance.Config{
			Store: n.store, Clicks: n.clicks, Pipeline: n.monitor, Jobs: n.jobs, Places: n.places, Updater: n.settings.GeoUpdater(),
			Backup: backup.Source{Links: n.store, Clicks: n.clicks, Settle: n.awaitStored},
		}),
	}, nil
}

// newSigner returns what makes and reads the install's click ids.
func (n *node) newSigner(ctx context.Context) (conversion.Signer, error) {
	secret, err := n.store.Secret(ctx, conversion.SecretName)
	return conversion.Signer{Secret: secret}, err
}
