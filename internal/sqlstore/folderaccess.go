package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
)

// hasLimitedFolders is a column for the queries that authenticate, so that a workspace with no limited folder needs no
// further query.
func hasLimitedFolders(workspaceColumn string) string {
	return "EXISTS (SELECT 1 FROM folders f WHERE f.workspace_id = " + workspaceColumn + " AND f.limited = 1) AS limited_folders"
}

// HiddenFolders implements account.FolderStore.
func (s *Store) HiddenFolders(ctx context.Context, workspace int64, actor string) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Raw(`SELECT id FROM folders WHERE workspace_id = ? AND limited = 1
		AND id NOT IN (SELECT folder_id FROM folder_members WHERE workspace_id = ? AND actor = ?) ORDER BY id`, workspace, workspace, actor).Scan(&ids).Error
	return ids, err
}

// LinkFolder implements account.FolderStore.
func (s *Store) LinkFolder(ctx context.Context, workspace, link int64) (int64, error) {
	query := s.read(ctx).Select("folder_id").Where("id = ? AND workspace_id = ?", link, workspace)
	return oneRow(query, "link", func(r linkRow) int64 { return r.FolderID })
}

// TagHidden implements account.FolderStore.
func (s *Store) TagHidden(ctx context.Context, workspace int64, tag string, hidden []int64) (bool, error) {
	if seen, err := anyRow(outside(s.tagged(ctx, workspace, tag), hidden)); err != nil || seen {
		return false, err
	}
	return anyRow(s.tagged(ctx, workspace, tag))
}

// tagged is a query of the links that carry a tag. It reads the tag's index first.
func (s *Store) tagged(ctx context.Context, workspace int64, tag string) *gorm.DB {
	return s.read(ctx).Table("link_tags t "+s.joinInOrder()+" links ON links.id = t.link_id").Where("t.workspace_id = ? AND t.tag = ?", workspace, tag)
}

// joinInOrder is a join that reads its left side first, whatever the planner thinks.
func (s *Store) joinInOrder() string {
	if s.mysql {
		return "STRAIGHT_JOIN"
	}
	return "CROSS JOIN"
}

// LinkIDsInFolders returns the links in any of the folders, in order and deleted ones included.
func (s *Store) LinkIDsInFolders(ctx context.Context, workspace int64, folders []int64) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Table(s.linksBy("links_in_folder_by_age")).Where("workspace_id = ? AND folder_id IN ?", workspace, folders).Order("id").Pluck("id", &ids).Error
	return ids, err
}

// linksBy names the links table so that the planner must use an index.
func (s *Store) linksBy(index string) string {
	if s.mysql {
		return "links FORCE INDEX (" + index + ")"
	}
	return "links INDEXED BY " + index
}

// outside leaves the links of some folders out of a query.
func outside(query *gorm.DB, hidden []int64) *gorm.DB {
	if len(hidden) == 0 {
		return query
	}
	return query.Where("folder_id NOT IN ?", hidden)
}

// leaveFolders takes a user or a key out of a workspace's limited folders, so that coming back gives no access.
func leaveFolders(tx *gorm.DB, who account.Actor) error {
	return tx.Exec("DELETE FROM folder_members WHERE workspace_id = ? AND actor = ?", who.Workspace, who.ID()).Error
}
