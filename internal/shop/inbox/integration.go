// Package inbox describes what the link store keeps of integrations and of the events that they receive.
package inbox

import "time"

// Kind names the sender of an integration's events.
type Kind string

// The kinds of integration.
const (
	Stripe  Kind = "stripe"
	Shopify Kind = "shopify"
)

// Integration is an address to which one Stripe endpoint or one Shopify store sends its events.
type Integration struct {
	ID        int64
	Workspace int64
	Kind      Kind
	// Token ends the address.
	Token string
	// Secret is empty until it is pasted, since Stripe shows it only once it has the address.
	Secret    string
	CreatedAt time.Time
	// RejectedAt is when a request last failed the check of its signature under the present secret, to the minute.
	RejectedAt time.Time
}
