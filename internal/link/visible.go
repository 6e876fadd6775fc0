package link

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
)

// VisibleTo reports whether the link is in the actor's workspace, and in no folder that is hidden from them. Whatever
// reads links from the store for someone asks this, and treats any other link as one that does not exist.
func (l *Link) VisibleTo(actor account.Actor) bool {
	return l.Workspace == actor.Workspace && actor.Sees(l.Folder)
}

// Hidden returns those of some links that are in a folder which the actor does not see. It reads nothing for an actor
// who sees every folder.
func (s *Service) Hidden(ctx context.Context, actor account.Actor, ids ...int64) (map[int64]bool, error) {
	return HiddenAmong(ctx, s.store, actor, ids)
}

// Finder finds links by their ids.
type Finder interface {
	LinksByID(ctx context.Context, ids []int64) (map[int64]Link, error)
}

// HiddenAmong is Service.Hidden for a caller that has only the store.
func HiddenAmong(ctx context.Context, store Finder, actor account.Actor, ids []int64) (map[int64]bool, error) {
	hidden := map[int64]bool{}
	if len(actor.Hidden) == 0 {
		return hidden, nil
	}
	links, err := store.LinksByID(ctx, ids)
	for id, l := range links {
		if !actor.Sees(l.Folder) {
			hidden[id] = true
		}
	}
	return hidden, err
}
