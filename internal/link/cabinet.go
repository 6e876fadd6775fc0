package link

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// cabinet is a workspace's folders at one moment, as one actor may use them.
type cabinet struct {
	actor account.Actor
	ids   map[int64]bool
	// byName is keyed by the folded name. It also has, with no id, the folders that an import is yet to make.
	byName map[string]*Folder
}

func (s *Service) cabinet(ctx context.Context, actor account.Actor) (*cabinet, error) {
	folders, err := s.store.Folders(ctx, actor.Workspace)
	c := &cabinet{actor: actor, ids: map[int64]bool{}, byName: map[string]*Folder{}}
	for _, f := range folders {
		c.ids[f.ID], c.byName[Fold(f.Name)] = true, &f
	}
	return c, err
}

func (c *cabinet) check(id int64) error {
	if id != 0 && (!c.ids[id] || !c.actor.Sees(id)) {
		return NoSuchFolder()
	}
	return nil
}

// named returns the folder that an imported row names. It has no id if it is yet to be made.
func (c *cabinet) named(from *Import) (*Folder, error) {
	name, err := cleanLabel("folder", from.Folder)
	if err != nil {
		return nil, err
	}
	f := c.byName[Fold(name)]
	switch {
	case f != nil && !c.actor.Sees(f.ID):
		return nil, fault.BadField("folder", "The folder %q is limited to other members.", name)
	case f != nil:
		return f, nil
	case from.FolderLimited && c.actor.Role < account.Owner:
		return nil, fault.BadField("folder", "The folder %q was limited, and only an owner can make such a folder. Ask one to make it first.", name)
	case len(c.byName) >= MaxFolders:
		return nil, tooManyFolders()
	}
	f = &Folder{Workspace: c.actor.Workspace, Name: name, Limited: from.FolderLimited}
	c.byName[Fold(name)] = f
	return f, nil
}

// file checks the folder of each draft, and looks up those that are named. A batch with no folder reads nothing.
func (s *Service) file(ctx context.Context, b *batch) (err error) {
	var c *cabinet
	for i := range b.drafts {
		draft, from := &b.drafts[i], b.requests[i].Import
		named := from != nil && from.Folder != ""
		if draft.err != nil || (draft.link.Folder == 0 && !named) {
			continue
		}
		if c == nil {
			if c, err = s.cabinet(ctx, b.actor); err != nil {
				return err
			}
		}
		if !named {
			draft.err = c.check(draft.link.Folder)
		} else if draft.folder, draft.err = c.named(from); draft.err == nil {
			draft.link.Folder = draft.folder.ID
		}
	}
	return nil
}

// makeFolders makes the folders that a plan's new links name, so that a row which makes no link makes no folder either.
func (s *Service) makeFolders(ctx context.Context, b *batch, p *plan) error {
	for i, o := range p.outcomes {
		f := b.drafts[i].folder
		if !o.created || f == nil {
			continue
		}
		if f.ID == 0 {
			if err := s.makeFolder(ctx, b, f); err != nil {
				return err
			}
		}
		o.link.Folder, b.drafts[i].link.Folder = f.ID, f.ID
	}
	return nil
}

func (s *Service) makeFolder(ctx context.Context, b *batch, f *Folder) error {
	f.CreatedAt = b.now
	refusal := s.store.AddFolder(ctx, f)
	if fault.KindOf(refusal) != fault.Conflict {
		return refusal
	}
	// Someone else has just made it. If they limited it, it is not known whether this actor is among its members.
	c, err := s.cabinet(ctx, b.actor)
	if err != nil {
		return err
	}
	made := c.byName[Fold(f.Name)]
	if made == nil || (made.Limited && b.actor.Role < account.Owner) {
		return refusal
	}
	f.ID = made.ID
	return nil
}
