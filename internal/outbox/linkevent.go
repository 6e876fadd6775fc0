package outbox

import (
	"strings"

	"github.com/hoptrail/hoptrail/internal/link"
)

// LinkChange is the Data of link.created, link.updated and link.deleted.
type LinkChange struct {
	Action link.Action `json:"action"`
	Actor  string      `json:"actor,omitempty"`
	Edits  []link.Edit `json:"changes,omitempty"`
}

// Purged is the action of a link that was removed for good without passing through the bin.
const Purged link.Action = "purged"

// LinkEvent returns the event of a step in a link's history. Before is nil unless the link was changed.
func LinkEvent(before, after *link.Link, step link.Entry) Event {
	e := Event{
		Workspace: after.Workspace, Type: LinkUpdated, Time: step.At, Subject: Subject{Link: after}, Former: before,
		Data: LinkChange{Action: step.Action, Actor: step.Actor, Edits: step.Edits},
	}
	switch step.Action {
	case link.Created, link.Imported:
		e.Type = LinkCreated
	case link.Deleted, Purged:
		e.Type = LinkDeleted
	}
	return e
}

// OfLink reports whether the type is that of something which happened to a link itself.
func (t Type) OfLink() bool { return strings.HasPrefix(string(t), "link.") }
