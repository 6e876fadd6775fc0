package api

import (
	"github.com/hoptrail/hoptrail/api/internal/accounts"
	"github.com/hoptrail/hoptrail/api/internal/admin"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
)

// AccountsConfig is this area's part of Config.
type AccountsConfig struct {
	Accounts *account.Service
	Instance admin.Store
}

func mountAccounts(r *rest.Router, c Config) {
	accounts.Routes{Accounts: c.Accounts, Settings: c.Instance, Base: c.Base, AdminURL: c.AdminURL}.Mount(r)
	admin.Routes{Accounts: c.Accounts, Store: c.Instance, Clicks: c.Clicks, Pipeline: c.Pipeline}.Mount(r)
}
