package shops

import (
	"context"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/shop/inbox"
)

// IntegrationEvent is a received event, and what became of it.
type IntegrationEvent struct {
	ID           string        `json:"id"`
	Type         string        `json:"type" example:"invoice.paid" doc:"Empty if the event could not be read."`
	ReceivedAt   time.Time     `json:"received_at" doc:"The time of its first delivery."`
	Deliveries   int           `json:"deliveries"`
	Reference    *string       `json:"reference" doc:"The sender's id for the sale or refund, which is the conversion's external id."`
	CustomerID   *string       `json:"customer_id"`
	Amount       *float64      `json:"amount" doc:"As the sender gave it, in whole units. Negative for a refund."`
	Currency     *string       `json:"currency"`
	Outcome      inbox.Outcome `json:"outcome" enum:"received,counted,repeat,noted,waiting,ignored,refused"`
	Reason       inbox.Reason  `json:"reason,omitempty" enum:"unknown_customer,unknown_sale,awaits_checkout,ties_payment,refund_failed,no_click,before_click,unpaid,no_money,deleted,test,test_with_click,repeats_refunds,unused_type" doc:"Why it waits, or was noted or ignored."`
	Refusal      string        `json:"refusal,omitempty" doc:"Why it was refused."`
	ConversionID *string       `json:"conversion_id"`
}

type eventsQuery struct {
	ID      string `path:"id"`
	Outcome string `query:"outcome" enum:"received,counted,repeat,noted,waiting,ignored,refused"`
	Limit   int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
	Cursor  string `query:"cursor"`
}

func (h Routes) events(ctx context.Context, caller rest.Caller, in *eventsQuery) (*rest.Reply[rest.List[IntegrationEvent]], error) {
	page := inbox.Page{Outcome: inbox.Outcome(in.Outcome), Limit: in.Limit}
	if in.Cursor != "" {
		if page.Before = rest.ParseID(in.Cursor); page.Before < 0 {
			return nil, fault.BadField("cursor", "The cursor must be the next_cursor of an earlier page.")
		}
	}
	events, before, err := h.Shops.Events(ctx, caller.Actor, rest.ParseID(in.ID), page)
	var next string
	if before != 0 {
		next = rest.ID(before)
	}
	return rest.ListOf(events, next, showEvent), err
}

func showEvent(e inbox.Event) IntegrationEvent {
	shown := IntegrationEvent{
		ID: rest.ID(e.ID), Type: e.Type, ReceivedAt: e.ReceivedAt, Deliveries: e.Deliveries, Reference: rest.OrNull(e.Reference),
		CustomerID: rest.OrNull(e.Customer), Currency: rest.OrNull(e.Amount.Currency), Outcome: e.Outcome, Reason: e.Reason, Refusal: e.Refusal,
	}
	if e.Amount.Currency != "" {
		shown.Amount = new(float64(e.Amount.Units) / conversion.Scale)
	}
	if e.Conversion != 0 {
		shown.ConversionID = new(strconv.FormatUint(e.Conversion, 10))
	}
	return shown
}
