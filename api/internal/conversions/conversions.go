// Package conversions serves the route through which a destination reports what a click led to.
package conversions

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/conversion"
)

// NewConversion reports something that a click led to.
type NewConversion struct {
	ClickID    string   `json:"click_id" maxLength:"200" doc:"The hop_id parameter that the link passed to its destination."`
	Name       string   `json:"name" maxLength:"100" example:"purchase"`
	Amount     *float64 `json:"amount,omitempty" doc:"In whole units of the currency, such as 19.99. Four decimals are kept."`
	Currency   string   `json:"currency,omitempty" maxLength:"3" example:"EUR" doc:"An ISO 4217 code. Needed with an amount."`
	ExternalID string   `json:"external_id,omitempty" maxLength:"255" doc:"Your own id, such as an order number. A retry with the same name and external id adds nothing."`
}

// Conversion is a stored conversion.
type Conversion struct {
	ID         string    `json:"id"`
	LinkID     string    `json:"link_id"`
	Name       string    `json:"name"`
	Amount     *float64  `json:"amount"`
	Currency   *string   `json:"currency"`
	ExternalID *string   `json:"external_id"`
	ClickedAt  time.Time `json:"clicked_at" doc:"The statistics report the conversion at this time."`
	CreatedAt  time.Time `json:"created_at"`
}

// Mount adds the route.
func Mount(r *rest.Router, service *conversion.Service) {
	op := huma.Operation{
		Method: http.MethodPost, Path: "/conversions", OperationID: "record-conversion", Summary: "Report a conversion", Tags: []string{"Conversions"},
	}
	rest.Handle(r, rest.Editor, rest.CreatedOrFound[Conversion](r, op),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body NewConversion }) (*rest.Made[Conversion], error) {
			c, created, err := service.Record(ctx, caller.Actor, conversion.Request{
				ClickID: in.Body.ClickID, Name: in.Body.Name, ExternalID: in.Body.ExternalID, Amount: in.Body.Amount, Currency: in.Body.Currency,
			})
			shown := Conversion{
				ID: strconv.FormatUint(c.ID, 10), LinkID: rest.ID(c.Link), Name: c.Name, Currency: rest.OrNull(c.Currency),
				ExternalID: rest.OrNull(c.ExternalID), ClickedAt: c.ClickTime, CreatedAt: c.Time,
			}
			if c.Currency != "" {
				shown.Amount = new(float64(c.Amount) / conversion.Scale)
			}
			return &rest.Made[Conversion]{Status: rest.MadeStatus(created), Body: shown}, err
		})
}
