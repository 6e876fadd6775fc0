package api

import (
	"github.com/hoptrail/hoptrail/api/internal/accounts"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/pkg/account"
)

// AccountsConfig is this area's part of Config.
type AccountsConfig struct {
	Accounts *account.Service
	Instance accounts.Settings
}

func mountAccounts(r *rest.Router, c Config) {
	accounts.Routes{Accounts: c.Accounts, Settings: c.Instance, Base: c.Base, AdminURL: c.AdminURL}.Mount(r)
}
