package outbox

import "time"

// Off says why a webhook is sent nothing. It is empty for one that is on.
type Off string

// A webhook is paused by an owner, and gone once its receiver has answered 410.
const (
	Paused Off = "paused"
	Gone   Off = "gone"
)

// Webhook is a URL that is sent a workspace's events.
type Webhook struct {
	ID, Workspace int64
	Name, Format  string
	// URL and Secret are never logged. A chat's URL is itself a secret.
	URL, Secret string
	Choice
	Off       Off
	CreatedAt time.Time
	// ClicksFrom is when it began to ask for clicks, or zero while it does not.
	ClicksFrom time.Time

	// DeliveredAt is the last success, and FailingSince the first failure after it.
	DeliveredAt, FailingSince time.Time
	// Dropped counts the events that did not fit in its backlog, the last of them at DroppedAt.
	Dropped   int64
	DroppedAt time.Time
}

// Choice is what a webhook asks for. It is stored as JSON, so the names never change.
type Choice struct {
	Events []Type `json:"events"`
	// Tags and Links keep the events of the links that have one of the tags or ids. With neither, all are kept.
	Tags  []string `json:"tags,omitempty"`
	Links []int64  `json:"links,omitempty"`
	// Bots adds the clicks of bots, and Batch puts many clicks in one message.
	Bots  bool `json:"bots,omitempty"`
	Batch bool `json:"batch,omitempty"`
	// LimitedFolders adds the links in limited folders. Whoever reads the receiver is not known to be allowed to see them.
	LimitedFolders bool `json:"limited_folders,omitempty"`
}

// Queue returns the queue of the webhook's messages.
func (w *Webhook) Queue() Queue { return Queue{Webhook: w.ID, Format: w.Format} }
