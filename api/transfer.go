package api

import (
	"github.com/hoptrail/hoptrail/api/internal/compat"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/api/internal/transfers"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

// TransferConfig is the part of Config for imports, exports and the endpoints of other shorteners.
type TransferConfig struct {
	Transfer   *transfer.Service
	LinkTotals compat.Totals
}

func mountTransfer(r *rest.Router, c Config) {
	transfers.Mount(r, c.Transfer, c.Stats)
	compat.Mount(r, c.Links, c.Stats, c.LinkTotals)
}
