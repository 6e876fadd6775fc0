package link

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// changes notes, by id, whether each link differs after an action. The store may run an action on a link again.
type changes map[int64]bool

func (c changes) ids(err error) ([]int64, error) {
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(c, func(_ int64, changed bool) bool { return !changed })
	return slices.Sorted(maps.Keys(c)), nil
}

// Archive moves links to the archive or out of it, and returns the ids of those that moved.
func (s *Service) Archive(ctx context.Context, actor account.Actor, ids []int64, archived bool) ([]int64, error) {
	changed := changes{}
	_, err := s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		changed[l.ID], l.Archived = l.Archived != archived, archived
		return nil
	})
	return changed.ids(err)
}

// Track turns the passing of click ids on or off for links, and returns the ids of those that changed.
func (s *Service) Track(ctx context.Context, actor account.Actor, ids []int64, on bool) ([]int64, error) {
	changed := changes{}
	_, err := s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		changed[l.ID], l.PassClickID = l.PassClickID != on, on
		return nil
	})
	return changed.ids(err)
}

// Retag adds tags to links and removes others, and returns the ids of the links whose tags changed.
func (s *Service) Retag(ctx context.Context, actor account.Actor, ids []int64, add, remove []string) ([]int64, error) {
	changed := changes{}
	_, err := s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		before := l.Tags
		err := l.retag(add, remove)
		changed[l.ID] = !slices.Equal(before, l.Tags)
		return err
	})
	return changed.ids(err)
}

// Move puts links in a folder, or with 0 in none, and returns the ids of those that moved.
func (s *Service) Move(ctx context.Context, actor account.Actor, ids []int64, folder int64) ([]int64, error) {
	if err := s.CheckFolder(ctx, actor, &folder); err != nil {
		return nil, err
	}
	changed := changes{}
	_, err := s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		changed[l.ID], l.Folder = l.Folder != folder, folder
		return nil
	})
	return changed.ids(err)
}

// Expire gives links an expiry, or with the zero time none, and returns the ids of those that changed.
func (s *Service) Expire(ctx context.Context, actor account.Actor, ids []int64, at time.Time) ([]int64, error) {
	at, err := cleanTime("expires_at")(at)
	if err != nil {
		return nil, err
	}
	changed := changes{}
	_, err = s.edit(ctx, actor, ids, func(l *Link, _ Policy) error {
		changed[l.ID], l.ExpiresAt = !l.ExpiresAt.Equal(at), at
		return naming(l, l.check())
	})
	return changed.ids(err)
}

// naming says which of many links a refusal is about.
func naming(l *Link, err error) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	named := *refusal
	named.Message = fmt.Sprintf("Nothing was changed, because of the link %s. %s", l.Slug, refusal.Message)
	return &named
}

// Delete moves links to the bin, where they keep their slugs and clicks. It returns the ids of those that moved.
func (s *Service) Delete(ctx context.Context, actor account.Actor, ids []int64) ([]int64, error) {
	changed := changes{}
	_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if changed[l.ID] = l.Shelf() != Bin; !changed[l.ID] {
			return Entry{}, nil
		}
		l.DeletedAt = s.now()
		return Entry{Action: Deleted}, nil
	})
	return changed.ids(err)
}

// Restore takes links out of the bin, and returns the ids of those that were in it.
func (s *Service) Restore(ctx context.Context, actor account.Actor, ids []int64) ([]int64, error) {
	changed := changes{}
	_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (Entry, error) {
		if changed[l.ID] = l.Shelf() == Bin; !changed[l.ID] {
			return Entry{}, nil
		}
		l.DeletedAt = time.Time{}
		return Entry{Action: Restored}, nil
	})
	return changed.ids(err)
}
