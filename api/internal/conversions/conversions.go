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
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// NewConversion reports something that a click led to.
type NewConversion struct {
	ClickID    string   `json:"click_id,omitempty" maxLength:"200" doc:"The hop_id parameter that the link passed to its destination. Needed unless customer_id or refund_of stands in for it."`
	CustomerID string   `json:"customer_id,omitempty" maxLength:"255" doc:"Your own id for the buyer. It is bound to the click of their first conversion, and from then on stands in for click_id."`
	RefundOf   string   `json:"refund_of,omitempty" maxLength:"20" doc:"For a refund: the id of the conversion that it gives money back for. It stands in for click_id."`
	Name       string   `json:"name" maxLength:"100" example:"purchase"`
	Amount     *float64 `json:"amount,omitempty" doc:"In whole units of the currency, such as 19.99. Four decimals are kept. A negative amount is a refund: it lowers revenue and is no conversion."`
	Currency   string   `json:"currency,omitempty" maxLength:"3" example:"EUR" doc:"An ISO 4217 code. Needed with an amount."`
	ExternalID string   `json:"external_id,omitempty" maxLength:"255" doc:"Your own id, such as an order number. A retry with the same name and external id adds nothing."`
}

// Conversion is a stored conversion.
type Conversion struct {
	ID         string    `json:"id"`
	LinkID     string    `json:"link_id" doc:"Empty if the link is in a folder that the caller does not see."`
	Name       string    `json:"name"`
	Amount     *float64  `json:"amount"`
	Currency   *string   `json:"currency"`
	ExternalID *string   `json:"external_id"`
	CustomerID *string   `json:"customer_id"`
	ClickedAt  time.Time `json:"clicked_at" doc:"The statistics report the conversion at this time."`
	CreatedAt  time.Time `json:"created_at"`
}

// Mount adds the route.
func Mount(r *rest.Router, service *conversion.Service) {
	op := huma.Operation{
		Method: http.MethodPost, Path: "/conversions", OperationID: "record-conversion", Summary: "Report a conversion", Tags: []string{"Conversions"},
	}
	rest.Handle(r, rest.ConversionSender, rest.CreatedOrFound[Conversion](r, op),
		func(ctx context.Context, caller rest.Caller, in *struct{ Body NewConversion }) (*rest.Made[Conversion], error) {
			request := conversion.Request{
				ClickID: in.Body.ClickID, CustomerID: in.Body.CustomerID, Name: in.Body.Name, ExternalID: in.Body.ExternalID,
				Amount: in.Body.Amount, Currency: in.Body.Currency,
			}
			if in.Body.RefundOf != "" {
				var err error
				if request.RefundOf, err = strconv.ParseUint(in.Body.RefundOf, 10, 64); err != nil {
					return nil, fault.BadField("refund_of", "There is no conversion with this id.")
				}
			}
			e, created, err := service.Record(ctx, caller.Actor, request)
			return &rest.Made[Conversion]{Status: rest.MadeStatus(created), Body: show(e)}, err
		})
}

func show(e record.Entry) Conversion {
	shown := Conversion{
		ID: strconv.FormatUint(e.ID, 10), Name: e.Name, Currency: rest.OrNull(e.Currency),
		ExternalID: rest.OrNull(e.ExternalID), CustomerID: rest.OrNull(e.Customer), ClickedAt: e.ClickTime, CreatedAt: e.Time,
	}
	if e.Link != 0 {
		shown.LinkID = rest.ID(e.Link)
	}
	if e.Currency != "" {
		shown.Amount = new(float64(e.Amount) / conversion.Scale)
	}
	return shown
}
