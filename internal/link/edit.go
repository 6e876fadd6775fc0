package link

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Update changes the fields that were sent.
func (s *Service) Update(ctx context.Context, actor account.Actor, id int64, f Fields) (Link, error) {
	hash, err := s.hashPassword(ctx, f.Password)
	if err != nil {
		return Link{}, err
	}
	return one(s.edit(ctx, actor, []int64{id}, func(l *Link, p Policy) error {
		address := l.Address()
		set(&l.PasswordHash, hash)
		if err := f.apply(l, p, actor.Admin); err != nil || l.Address() == address {
			return err
		}
		return mayFreeSlug(actor, l)
	}))
}

// PickWinner ends an A/B test, and sends everyone to one of its variants.
func (s *Service) PickWinner(ctx context.Context, actor account.Actor, id int64, variant string) (Link, error) {
	return one(s.edit(ctx, actor, []int64{id}, func(l *Link, _ Policy) error {
		i := slices.IndexFunc(l.Variants, func(v Variant) bool { return v.Name == variant })
		if i < 0 {
			return fault.BadField("variant", "The link has no variant named %.60q.", variant)
		}
		l.URL, l.Variants = l.Variants[i].URL, nil
		return nil
	}))
}

// Archive moves links to the archive or out of it.
func (s *Service) Archive(ctx context.Context, actor account.Actor, ids []int64, archived bool) ([]Link, error) {
	return s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		l.Archived = archived
		return nil
	})
}

// Retag adds tags to links and removes others.
func (s *Service) Retag(ctx context.Context, actor account.Actor, ids []int64, add, remove []string) ([]Link, error) {
	remove, err := cleanTags(remove)
	if err != nil {
		return nil, err
	}
	return s.edit(ctx, actor, ids, func(l *Link, _ Policy) (err error) {
		kept := slices.DeleteFunc(slices.Clone(l.Tags), func(tag string) bool { return slices.Contains(remove, tag) })
		l.Tags, err = cleanTags(append(kept, add...))
		return err
	})
}

// Delete moves links to the bin, where they keep their slugs and clicks.
func (s *Service) Delete(ctx context.Context, actor account.Actor, ids []int64) ([]Link, error) {
	return s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if l.Shelf() == Bin {
			return Entry{}, nil
		}
		l.DeletedAt = s.now()
		return Entry{Action: Deleted}, nil
	})
}

// Restore takes links out of the bin.
func (s *Service) Restore(ctx context.Context, actor account.Actor, ids []int64) ([]Link, error) {
	return s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if l.Shelf() != Bin {
			return Entry{}, nil
		}
		l.DeletedAt = time.Time{}
		return Entry{Action: Restored}, nil
	})
}

// Purge removes links for good, frees their slugs and erases their clicks.
func (s *Service) Purge(ctx context.Context, actor account.Actor, ids []int64) error {
	// This only checks.
	_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) { return Entry{}, mayFreeSlug(actor, l) })
	if err != nil {
		return err
	}
	purged, err := s.store.PurgeLinks(ctx, actor.Workspace, ids, s.now())
	if err == nil {
		s.options.Purged(ctx, purged)
	}
	return err
}

// edit changes undeleted links, and records which fields differ afterwards.
func (s *Service) edit(ctx context.Context, actor account.Actor, ids []int64, change func(*Link, Policy) error) ([]Link, error) {
	policy, err := s.policy(ctx)
	if err != nil {
		return nil, err
	}
	var slug string
	links, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if l.Shelf() == Bin {
			return Entry{}, fault.New(fault.Conflict, "deleted", "The link %s is deleted. Restore it to change it.", l.Slug)
		}
		before := *l
		if err := change(l, policy); err != nil {
			return Entry{}, err
		}
		slug = l.Slug
		if changed := edits(&before, l, policy.Directory); len(changed) > 0 {
			return Entry{Action: Edited, Edits: changed}, nil
		}
		return Entry{}, nil
	})
	if errors.Is(err, ErrTaken) {
		return nil, slugTaken(slug, false)
	}
	return links, err
}

// changeOwn changes links of the actor's workspace: all of them, or none.
func (s *Service) changeOwn(ctx context.Context, actor account.Actor, ids []int64, change func(*Link) (Entry, error)) ([]Link, error) {
	if err := actor.MayEdit(); err != nil {
		return nil, err
	}
	if len(ids) > MaxBatch {
		return nil, fault.BadField("ids", "There are %d links; the limit is %d.", len(ids), MaxBatch)
	}
	return s.change(ctx, actor, ids, func(l *Link) (Entry, error) {
		if l.Workspace != actor.Workspace {
			return Entry{}, fault.Missing("link")
		}
		return change(l)
	})
}

// change stamps each link for which change returns an action. Its request can no longer get it again, unless it was imported.
func (s *Service) change(ctx context.Context, actor account.Actor, ids []int64, change func(*Link) (Entry, error)) ([]Link, error) {
	return s.store.UpdateLinks(ctx, ids, func(l *Link) (Entry, error) {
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
