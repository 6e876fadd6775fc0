package link

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

const (
	// MaxCounted is where the counting of links stops, so that it costs the same in a workspace of any size.
	MaxCounted = 20_000
	// MaxRenamed is how many links one request to rename tags may change.
	MaxRenamed = 5000
)

// Count is a number of links. Unless it is Exact, there may be more.
type Count struct {
	Links int
	Exact bool
}

// TagQuery asks for the tags that are on a link outside the hidden folders, in order.
type TagQuery struct {
	Workspace int64
	Hidden    []int64
	// After is the last tag of the page before.
	After string
	Limit int
}

// TagStore finds tags, and the links that carry them.
type TagStore interface {
	Tags(ctx context.Context, q TagQuery) ([]string, error)
	// CountTagged counts up to MaxCounted of a tag's links that are not deleted.
	CountTagged(ctx context.Context, workspace int64, hidden []int64, tag string) (Count, error)
	// SomeTagged returns the ids of up to limit of a tag's links, deleted ones included.
	SomeTagged(ctx context.Context, workspace int64, hidden []int64, tag string, limit int) ([]int64, error)
	// TagHidden reports whether a tag is on some links, and all of them are in the hidden folders.
	TagHidden(ctx context.Context, workspace int64, tag string, hidden []int64) (bool, error)
	// FollowTags points whatever is kept by the name of one of some tags, such as a shared report, at another.
	FollowTags(ctx context.Context, workspace int64, from []string, to string) error
}

// Renaming says which tags have become one.
type Renaming struct {
	From []string
	// Left are those of From that are still on some links, which were hidden from whoever renamed them.
	Left []string
	To   string
}

// Follow returns a choice of tags that covers the same links after the renaming, and whether the renaming touched it.
func (r Renaming) Follow(tags []string) (followed []string, touched bool) {
	for _, tag := range tags {
		renamed := slices.Contains(r.From, CleanTag(tag))
		if touched = touched || renamed; !renamed || slices.Contains(r.Left, CleanTag(tag)) {
			followed = append(followed, tag)
		}
	}
	if touched && !slices.Contains(followed, r.To) {
		followed = append(followed, r.To)
	}
	return followed, touched
}

// CountedTag is a tag, and how many links that are not deleted carry it.
type CountedTag struct {
	Name string
	Count
}

// CountTags returns a page of tags in order, and the tag that the next page comes after, if there is one.
func (s *Service) CountTags(ctx context.Context, actor account.Actor, after string, limit int) (page []CountedTag, next string, err error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, "", err
	}
	tags, err := s.store.Tags(ctx, TagQuery{Workspace: actor.Workspace, Hidden: actor.Hidden, After: after, Limit: limit + 1})
	if err != nil {
		return nil, "", err
	}
	if len(tags) > limit {
		tags, next = tags[:limit], tags[limit-1]
	}
	for _, tag := range tags {
		count, err := s.store.CountTagged(ctx, actor.Workspace, actor.Hidden, tag)
		if err != nil {
			return nil, "", err
		}
		page = append(page, CountedTag{tag, count})
	}
	return page, next, nil
}

// RenameTags replaces tags with one, on the links that the actor sees, deleted ones included. If that tag is in use, this
// merges them. It changes up to MaxRenamed links; unless it is done, the same call goes on from there.
func (s *Service) RenameTags(ctx context.Context, actor account.Actor, from []string, to string) (changed int, done bool, err error) {
	if err := actor.MayEdit(); err != nil {
		return 0, false, err
	}
	if from, to, err = cleanRenaming(from, to); err != nil {
		return 0, false, err
	}
	var followers []string
	for _, tag := range from {
		// Whatever names a tag that is only in hidden folders is not this actor's to change.
		if hidden, err := s.tagHidden(ctx, actor, tag); err != nil {
			return 0, false, err
		} else if !hidden {
			followers = append(followers, tag)
		}
	}
	for _, tag := range from {
		for {
			ids, err := s.store.SomeTagged(ctx, actor.Workspace, actor.Hidden, tag, max(1, min(MaxBatch, MaxRenamed-changed)))
			if err != nil || (len(ids) > 0 && changed >= MaxRenamed) {
				return changed, false, err
			}
			if len(ids) == 0 {
				break
			}
			n, err := s.renameOn(ctx, actor, ids, from, to)
			if changed += n; err != nil {
				return changed, false, err
			}
		}
	}
	// This comes last, so that a call which failed or stopped before it is made good by the next.
	return changed, true, s.store.FollowTags(ctx, actor.Workspace, followers, to)
}

func (s *Service) tagHidden(ctx context.Context, actor account.Actor, tag string) (bool, error) {
	if len(actor.Hidden) == 0 {
		return false, nil
	}
	return s.store.TagHidden(ctx, actor.Workspace, tag, actor.Hidden)
}

func (s *Service) renameOn(ctx context.Context, actor account.Actor, ids []int64, from []string, to string) (int, error) {
	changed := changes{}
	_, err := s.changeOwn(ctx, actor, ids, func(l *Link) (entry Entry, err error) {
		before, renamed := l.Tags, slices.Clone(l.Tags)
		for i, tag := range renamed {
			if slices.Contains(from, tag) {
				renamed[i] = to
			}
		}
		l.Tags, err = cleanTags(renamed)
		if changed[l.ID] = !slices.Equal(before, l.Tags); changed[l.ID] {
			entry = Entry{Action: Edited, Edits: []Edit{{Field: "tags", From: showList(before), To: showList(l.Tags)}}}
		}
		return entry, err
	})
	if fault.KindOf(err) == fault.NotFound {
		return 0, fault.New(fault.Unavailable, "busy", "A link with the tag was purged or moved meanwhile. Try again.")
	}
	ids, err = changed.ids(err)
	return len(ids), err
}

func cleanRenaming(from []string, to string) ([]string, string, error) {
	named, err := cleanTags([]string{to})
	if err != nil {
		return nil, "", err
	}
	if len(named) == 0 {
		return nil, "", fault.BadField("to", "Enter the tag's new name.")
	}
	if from, err = cleanTags(from); err == nil && len(from) == 0 {
		err = fault.BadField("from", "Name at least one tag to rename.")
	}
	return slices.DeleteFunc(from, func(tag string) bool { return tag == named[0] }), named[0], err
}
