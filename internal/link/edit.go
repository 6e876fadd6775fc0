package link

import (
	"context"
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Update changes the fields that were sent. If that gives the link a click limit, it waits a few seconds for the earlier
// clicks to be counted.
func (s *Service) Update(ctx context.Context, actor account.Actor, id int64, f Fields) (Link, error) {
	saved, err := s.update(ctx, actor, id, f, func(*Link) error { return nil })
	if err == nil && f.MaxClicks != nil && saved.Counting() {
		// The edit is saved however the wait ends, and the link itself says whether it is still being counted.
		if counted, err := AwaitCount(ctx, func(ctx context.Context) (Link, error) { return s.Get(ctx, actor, id) }); err == nil {
			return counted, nil
		}
	}
	return saved, err
}

// update changes the fields that were sent, unless check refuses the link as it is once it is locked.
func (s *Service) update(ctx context.Context, actor account.Actor, id int64, f Fields, check func(*Link) error) (Link, error) {
	if err := s.CheckFolder(ctx, actor, f.Folder); err != nil {
		return Link{}, err
	}
	hash, err := s.hashPassword(ctx, f.Password)
	if err != nil {
		return Link{}, err
	}
	return one(s.edit(ctx, actor, []int64{id}, func(l *Link, p Policy) error {
		if err := check(l); err != nil {
			return err
		}
		before := *l
		set(&l.PasswordHash, hash)
		if err := f.apply(l, p, actor.Admin); err != nil {
			return err
		}
		l.noteLimit(before.MaxClicks, s.now())
		if l.Address() == before.Address() && len(before.AddressesBeyond(l)) == 0 {
			return nil
		}
		return mayFreeSlug(actor, l)
	}))
}

// Purge removes links for good, and frees their slugs. Their clicks are hidden at once, and upkeep erases them.
func (s *Service) Purge(ctx context.Context, actor account.Actor, ids []int64) error {
	return s.purge(ctx, actor, ids, s.store.PurgeLinks)
}

// PurgeDeleted is Purge for links that the caller saw in the bin. If one has been restored since, it purges none.
func (s *Service) PurgeDeleted(ctx context.Context, actor account.Actor, ids []int64) error {
	return s.purge(ctx, actor, ids, s.store.PurgeDeletedLinks)
}

// NotDeleted is the refusal to purge a link that is no longer in the bin.
func NotDeleted(l *Link) error {
	return fault.New(fault.Conflict, "not_deleted", "The link %s is not in the bin, so nothing was purged.", l.Slug)
}

func (s *Service) purge(ctx context.Context, actor account.Actor, ids []int64, remove func(context.Context, int64, []int64, time.Time) ([]int64, error)) error {
	// An entry with no action saves nothing, so this only checks that the actor may purge each link.
	_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) { return Entry{}, mayFreeSlug(actor, l) })
	if err != nil {
		return err
	}
	_, err = remove(ctx, actor.Workspace, ids, s.now())
	return err
}

// edit changes undeleted links, and records which fields differ afterwards, followed by the notes.
func (s *Service) edit(ctx context.Context, actor account.Actor, ids []int64, change func(*Link, Policy) error, notes ...Edit) ([]Link, error) {
	policy, err := s.policy(ctx, actor)
	if err != nil {
		return nil, err
	}
	var last Link
	links, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if l.Shelf() == Bin {
			return Entry{}, inBin(l)
		}
		before := *l
		if err := change(l, policy); err != nil {
			return Entry{}, err
		}
		last = *l
		if changed := edits(&before, l, policy.Directory); len(changed) > 0 {
			return Entry{Action: Edited, Edits: append(changed, notes...)}, nil
		}
		return Entry{}, nil
	})
	if errors.Is(err, ErrTaken) {
		return nil, s.whatIsTaken(ctx, actor, &last)
	}
	return links, err
}

func inBin(l *Link) error {
	return fault.New(fault.Conflict, "deleted", "The link %s is deleted. Restore it to change it.", l.Slug)
}

func mayChangeMany(actor account.Actor, ids []int64) error {
	if err := actor.MayEdit(); err != nil || len(ids) <= MaxBatch {
		return err
	}
	return fault.BadField("ids", "There are %d links; the limit is %d.", len(ids), MaxBatch)
}

// changeOwn changes links of the actor's workspace: all of them, or none.
func (s *Service) changeOwn(ctx context.Context, actor account.Actor, ids []int64, change func(*Link) (Entry, error)) ([]Link, error) {
	if err := mayChangeMany(actor, ids); err != nil {
		return nil, err
	}
	return s.change(ctx, actor, ids, func(l *Link) (Entry, error) {
		if !l.VisibleTo(actor) {
			return Entry{}, fault.Missing("link")
		}
		return change(l)
	})
}

// change saves each link for which the function returns an action, and notes who did it and when. Repeating the request
// that made such a link makes a new one from then on, unless the link was imported.
func (s *Service) change(ctx context.Context, actor account.Actor, ids []int64, change func(*Link) (Entry, error)) ([]Link, error) {
	return s.store.UpdateLinks(ctx, ids, func(l *Link) (Entry, error) {
		url := l.URL
		entry, err := change(l)
		if err != nil || entry.Action == "" {
			return Entry{}, err
		}
		if l.hasLastingHash() {
			l.markHash(lastingHash)
		} else {
			l.RequestHash = nil
		}
		l.UpdatedAt = s.now()
		l.forgetBreakage(url, l.UpdatedAt)
		entry.At, entry.Actor = l.UpdatedAt, actor.Name
		return entry, nil
	})
}

func one(links []Link, err error) (Link, error) {
	if err != nil {
		return Link{}, err
	}
	return links[0], nil
}
