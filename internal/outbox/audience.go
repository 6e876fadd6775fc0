package outbox

import (
	"slices"

	"github.com/hoptrail/hoptrail/internal/link"
)

// Audience decides which of a workspace's webhooks get an event.
type Audience struct {
	// Webhooks are those that are on, and Limited the ids of the workspace's limited folders.
	Webhooks []Webhook
	Limited  []int64
}

// Wants reports whether an event goes to one of the webhooks.
func (a Audience) Wants(w *Webhook, e *Event) bool {
	switch {
	case a.hides(w, e.Link):
		return false
	case e.Webhook != 0:
		return e.Webhook == w.ID
	}
	return slices.Contains(w.Events, e.Type) && (e.Link == nil || w.covers(e.Link) || e.Former != nil && w.covers(e.Former))
}

// Messages returns a message for each webhook that an event goes to.
func (a Audience) Messages(e *Event) (messages []Message, err error) {
	for i := range a.Webhooks {
		w, shown := &a.Webhooks[i], *e
		if !a.Wants(w, e) {
			continue
		}
		// The edit that takes a link out of a limited folder must not tell what the link was like in there.
		if change, is := e.Data.(LinkChange); is && a.hides(w, e.Former) {
			change.Edits = nil
			shown.Data = change
		}
		m, err := shown.Message(w.Queue())
		if err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

func (a Audience) hides(w *Webhook, l *link.Link) bool {
	return l != nil && !w.LimitedFolders && slices.Contains(a.Limited, l.Folder)
}

// covers leaves out the sample data unless it was asked for by name, since its clicks and sales are made up.
func (w *Webhook) covers(l *link.Link) bool {
	if len(w.Tags)+len(w.Links) == 0 {
		return !l.Sample
	}
	return slices.Contains(w.Links, l.ID) || slices.ContainsFunc(l.Tags, func(tag string) bool { return slices.Contains(w.Tags, tag) })
}
