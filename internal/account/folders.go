package account

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// This file alone decides who sees a limited folder: the workspace's owners, and the users and keys that it names.
// The decision travels in Actor.Hidden, and the link and statistics services keep to it.

const keyMark = "key-"

// FolderStore knows which folders are limited, and to whom.
type FolderStore interface {
	// HiddenFolders returns, in order, the workspace's limited folders that do not name an Actor.ID.
	HiddenFolders(ctx context.Context, workspace int64, actor string) ([]int64, error)
	// LinkFolder returns the folder of one of the workspace's links, or 0.
	LinkFolder(ctx context.Context, workspace, link int64) (int64, error)
	// TagHidden reports whether a tag is on some links, and all of them are in the hidden folders.
	TagHidden(ctx context.Context, workspace int64, tag string, hidden []int64) (bool, error)
}

// ID names the user or key wherever one is stored or shown: "7" is a user, and "key-7" a key. It is empty for anyone else.
func (a Actor) ID() string {
	switch {
	case a.User != 0:
		return strconv.FormatInt(a.User, 10)
	case a.Key != 0:
		return keyMark + strconv.FormatInt(a.Key, 10)
	}
	return ""
}

// Sees reports whether the actor may know of a folder of their workspace, and of the links and clicks in it.
func (a Actor) Sees(folder int64) bool { return !slices.Contains(a.Hidden, folder) }

// Confine returns the actor with the folders that are hidden from them now. An actor with only a workspace stands for
// an audience outside it, and sees no limited folder.
func (s *Service) Confine(ctx context.Context, a Actor) (Actor, error) {
	if a.Role == Owner {
		return a, nil
	}
	var err error
	if a.Hidden, err = s.store.HiddenFolders(ctx, a.Workspace, a.ID()); err != nil {
		return Actor{}, err
	}
	return a, nil
}

// ActorOf returns the user or key of an Actor.ID with the rights that they have now, for work that is done in their name
// while they are away. It answers NotFound once the user has left the workspace, or the key is revoked or expired.
func (s *Service) ActorOf(ctx context.Context, workspace int64, id string) (Actor, error) {
	number, isKey := strings.CutPrefix(id, keyMark)
	n, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return Actor{}, fault.Missing("member")
	}
	if isKey {
		k, err := s.store.Key(ctx, workspace, n)
		if err != nil {
			return Actor{}, err
		}
		if k.expired(s.now()) {
			return Actor{}, fault.Missing("API key")
		}
		return s.Confine(ctx, k.Actor())
	}
	members, err := s.store.Members(ctx, workspace)
	if err != nil {
		return Actor{}, err
	}
	at := slices.IndexFunc(members, func(m Member) bool { return m.User == n })
	if at < 0 {
		return Actor{}, fault.Missing("member")
	}
	return s.Confine(ctx, Actor{Workspace: workspace, Role: members[at].Role, User: n, Name: members[at].Name})
}

// checkShareable refuses a report of what the actor does not see, or of a link that its readers could not.
func (s *Service) checkShareable(ctx context.Context, by Actor, scope Scope) error {
	if scope.Whole {
		return nil
	}
	if scope.View != 0 {
		return s.checkViewShareable(ctx, by, scope.View)
	}
	if scope.Tag != "" {
		if visible, err := s.reportVisible(ctx, by, Report{Scope: scope}); err != nil || !visible {
			return cmp.Or[error](err, fault.Missing("tag"))
		}
		return nil
	}
	folder, err := s.store.LinkFolder(ctx, by.Workspace, scope.Link)
	if err != nil {
		return err
	}
	if !by.Sees(folder) {
		return fault.Missing("link")
	}
	reader, err := s.Confine(ctx, Actor{Workspace: by.Workspace})
	if err == nil && !reader.Sees(folder) {
		return fault.BadField("link_id", "The link is in a limited folder, and anyone who has a report's address can read it. Move the link out first.")
	}
	return err
}

func (s *Service) checkViewShareable(ctx context.Context, by Actor, view int64) error {
	if hidden, err := s.Views.Hidden(ctx, by, view); err != nil || hidden {
		return cmp.Or[error](err, fault.Missing("saved view"))
	}
	reader, err := s.Confine(ctx, Actor{Workspace: by.Workspace})
	if err != nil {
		return err
	}
	hidden, err := s.Views.Hidden(ctx, reader, view)
	if hidden {
		return fault.BadField("view_id", "The view names something in a limited folder, and anyone who has a report's address can read it.")
	}
	return err
}

// reportVisible reports whether the actor may know of a report, which names its link, its tag or its view.
func (s *Service) reportVisible(ctx context.Context, by Actor, r Report) (bool, error) {
	if r.View != 0 {
		hidden, err := s.Views.Hidden(ctx, by, r.View)
		return !hidden, err
	}
	if r.Tag == "" || len(by.Hidden) == 0 {
		return r.Subject == nil || by.Sees(r.Subject.Folder), nil
	}
	hidden, err := s.store.TagHidden(ctx, by.Workspace, r.Tag, by.Hidden)
	return !hidden, err
}
