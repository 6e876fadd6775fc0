package webhooks

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// Delivery is an event, or a batch of clicks, in a webhook's log.
type Delivery struct {
	ID        string       `json:"id"`
	MessageID string       `json:"message_id" doc:"The webhook-id header, which is the same in every try."`
	Type      outbox.Type  `json:"type" doc:"An event's type, or test."`
	Timestamp time.Time    `json:"timestamp"`
	Events    int          `json:"events" doc:"1, or the clicks in a batch."`
	State     outbox.State `json:"state" enum:"pending,delivered,failed,dropped"`
	NextTryAt *time.Time   `json:"next_try_at" doc:"Set while it waits after a failed try."`
	Tries     []outbox.Try `json:"tries" doc:"The last 20, oldest first."`
}

// WholeDelivery is a delivery with what it carries.
type WholeDelivery struct {
	Delivery
	Event any `json:"event" doc:"The body of a json request. A chat's text is written from it."`
}

type logInput struct {
	ID     string       `path:"id"`
	State  outbox.State `query:"state" enum:"pending,delivered,failed,dropped"`
	Cursor string       `query:"cursor" maxLength:"20"`
	Limit  int          `query:"limit" default:"50" minimum:"1" maximum:"200"`
}

type byNumber struct {
	ID       string `path:"id"`
	Delivery string `path:"delivery"`
}

func showDelivery(m outbox.Message) Delivery {
	d := Delivery{ID: rest.ID(m.Number), MessageID: m.ID, Type: m.Type, Timestamp: m.Time, Events: m.Events, State: m.State, Tries: rest.OrEmpty(m.Tries)}
	if m.State == outbox.Pending && m.Failures > 0 {
		d.NextTryAt = &m.DueAt
	}
	return d
}

func (h routes) deliveries(ctx context.Context, caller rest.Caller, in *logInput) (*rest.Reply[rest.List[Delivery]], error) {
	var before int64
	if in.Cursor != "" {
		if before = rest.ParseID(in.Cursor); before <= 0 {
			return nil, fault.BadField("cursor", "cursor is not the next_cursor of a page of deliveries.")
		}
	}
	messages, err := h.service.Log(ctx, caller.Actor, rest.ParseID(in.ID), in.State, before, in.Limit+1)
	next := ""
	if len(messages) > in.Limit {
		messages, next = messages[:in.Limit], rest.ID(messages[in.Limit-1].Number)
	}
	return rest.ListOf(messages, next, showDelivery), err
}

func (h routes) delivery(ctx context.Context, caller rest.Caller, in *byNumber) (*rest.Reply[WholeDelivery], error) {
	m, event, err := h.service.Message(ctx, caller.Actor, rest.ParseID(in.ID), rest.ParseID(in.Delivery))
	return &rest.Reply[WholeDelivery]{Body: WholeDelivery{showDelivery(m), json.RawMessage(event)}}, err
}

func (h routes) test(ctx context.Context, caller rest.Caller, in *byID) (*rest.Reply[Delivery], error) {
	m, err := h.service.Test(ctx, caller.Actor, rest.ParseID(in.ID))
	return &rest.Reply[Delivery]{Body: showDelivery(m)}, err
}

func (h routes) sendAgain(ctx context.Context, caller rest.Caller, in *byNumber) (*rest.Reply[Delivery], error) {
	m, err := h.service.SendAgain(ctx, caller.Actor, rest.ParseID(in.ID), rest.ParseID(in.Delivery))
	return &rest.Reply[Delivery]{Body: showDelivery(m)}, err
}

func (h routes) retry(ctx context.Context, caller rest.Caller, in *byID) (*struct{}, error) {
	return nil, h.service.Retry(ctx, caller.Actor, rest.ParseID(in.ID))
}
