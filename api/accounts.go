package api

import (
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/pkg/account"
)

// AccountsConfig is this area's part of Config.
type AccountsConfig struct{ Accounts *account.Service }

func mountAccounts(_ *rest.Router, _ Config) {}
