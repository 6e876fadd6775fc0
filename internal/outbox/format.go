package outbox

import (
	"context"
	"errors"
	"time"
)

// Format is a way of delivering messages, such as signed JSON, a chat service or mail.
type Format struct {
	// Name is that of Webhook.Format, or of Address.Format.
	Name string
	// Direct is true if it sends to the addresses of Event.To, and not to webhooks.
	Direct bool
	// Gap, if set, is the least time between two requests to one webhook's URL. Send is then given all the messages that
	// have gathered, oldest first. Otherwise it is given one.
	Gap time.Duration
	// Send makes one try, and is called from several goroutines. Its context ends after TryLimit.
	Send func(ctx context.Context, to Receiver, messages []Message) Outcome
}

// Receiver is where a queue's messages go.
type Receiver struct {
	// Webhook has only its Format for a direct format, whose messages carry their addresses.
	Webhook
	// Language is that of the webhook's workspace: "en" or "zh".
	Language string
}

// Outcome is what came of a try. The zero value is a success.
type Outcome struct {
	// Err is why it failed. Like Answer it is shown in the log, so it must hold no secret.
	Err    error
	Status int
	Answer string
	// Left is how many of the last messages did not fit in the request. They wait for the next one.
	Left int
	// Final says that another try cannot succeed, and Gone that the receiver wants nothing more, which turns a webhook off.
	Final, Gone bool
	// Rest is how long the receiver has asked to be left alone.
	Rest time.Duration
}

// ErrOurs is the failure of a try that could not read what it needed. The cause is not for a workspace to see.
var ErrOurs = errors.New("the request could not be prepared, since Hoptrail's own database did not answer")
