package stats

import (
	"context"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
)

// ByFolder stands for the links that are in a folder now. Its values are ids, and the click store knows nothing of it.
const ByFolder clickstore.Dimension = "folder"

// Folders is what statistics need to know of folders.
type Folders interface {
	Folders(ctx context.Context, workspace int64) ([]link.Folder, error)
	LinkIDsInFolders(ctx context.Context, workspace int64, folders []int64) ([]int64, error)
	// Filings has the id of each link's folder in place of a tag.
	Filings(ctx context.Context, workspace int64) ([]clickstore.Tagged, error)
}

// NameHidden reports whether stored filters name a link or a folder that may be hidden from an actor, who must then not
// be shown them. It cannot tell a hidden one from one that is gone, and reads nothing for an actor who sees every folder.
func (s *Service) NameHidden(ctx context.Context, actor account.Actor, filters []clickstore.Filter) (bool, error) {
	if len(actor.Hidden) == 0 {
		return false, nil
	}
	for _, f := range filters {
		isHidden := func(folder int64) bool { return slices.Contains(f.Values, decimal(folder)) }
		if f.Dimension == ByFolder && slices.ContainsFunc(actor.Hidden, isHidden) {
			return true, nil
		}
		if f.Dimension != clickstore.ByLink {
			continue
		}
		if _, err := s.ownLinks(ctx, actor, f.Values); err != nil {
			if fault.KindOf(err) == fault.Internal {
				return false, err
			}
			return true, nil
		}
	}
	return false, nil
}

// withoutHidden takes the links of the folders that an actor does not see out of a query.
func (s *Service) withoutHidden(ctx context.Context, q clickstore.Query, actor account.Actor) (clickstore.Query, error) {
	if len(actor.Hidden) == 0 {
		return q, nil
	}
	hidden, err := s.links.LinkIDsInFolders(ctx, actor.Workspace, actor.Hidden)
	if len(hidden) > 0 {
		q.Links = append(slices.Clip(q.Links), clickstore.LinkSet{IDs: hidden, Exclude: true})
	}
	return q, err
}

// filedLinks resolves a filter on folders, in which the empty value stands for the links that are in none.
func (s *Service) filedLinks(ctx context.Context, actor account.Actor, f clickstore.Filter) (clickstore.LinkSet, error) {
	folders, err := s.links.Folders(ctx, actor.Workspace)
	if err != nil {
		return clickstore.LinkSet{}, err
	}
	for _, value := range f.Values {
		if value != "" && !slices.ContainsFunc(folders, func(f link.Folder) bool { return decimal(f.ID) == value && actor.Sees(f.ID) }) {
			missing := fault.New(fault.NotFound, "not_found", "There is no folder with the id %.60q.", value)
			missing.Field = string(ByFolder)
			return clickstore.LinkSet{}, missing
		}
	}
	// The links in no folder may be millions, so they are named as all but those of the other folders.
	unfiled := slices.Contains(f.Values, "")
	var listed []int64
	for _, folder := range folders {
		if slices.Contains(f.Values, decimal(folder.ID)) != unfiled {
			listed = append(listed, folder.ID)
		}
	}
	ids, err := s.links.LinkIDsInFolders(ctx, actor.Workspace, listed)
	return clickstore.LinkSet{IDs: ids, Exclude: f.Exclude != unfiled}, err
}

// groupLinks tells a grouping by tag or folder which links belong to each. To the store, a folder is a tag of which a
// link has at most one.
func (s *Service) groupLinks(ctx context.Context, workspace int64, g *clickstore.Grouping) (err error) {
	switch g.By {
	case clickstore.ByTag:
		g.Tags, err = s.links.Taggings(ctx, workspace)
	case ByFolder:
		g.By = clickstore.ByTag
		g.Tags, err = s.links.Filings(ctx, workspace)
	}
	return err
}

// labelFolders gives rows their folders' names.
func (s *Service) labelFolders(ctx context.Context, workspace int64, rows []Row) error {
	folders, err := s.links.Folders(ctx, workspace)
	names := make(map[string]string, len(folders))
	for _, f := range folders {
		names[decimal(f.ID)] = f.Name
	}
	for i := range rows {
		rows[i].Label = names[rows[i].Value]
	}
	return err
}
