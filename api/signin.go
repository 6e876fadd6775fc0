package api

import "github.com/hoptrail/hoptrail/api/internal/accounts"

// OIDCCallbackPath is where, under the dashboard's address, an OpenID Connect provider sends people back to.
const OIDCCallbackPath = accounts.CallbackPath
