package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/link"
)

// WorkspaceUsage counts the members and links of every workspace, oldest first.
func (s *Store) WorkspaceUsage(ctx context.Context) ([]account.WorkspaceUsage, error) {
	type row struct {
		Workspace      workspaceRow `gorm:"embedded"`
		Members, Links int64
	}
	query := s.read(ctx).Raw(`SELECT w.*,
		(SELECT COUNT(*) FROM members WHERE workspace_id = w.id) AS members,
		(SELECT COUNT(*) FROM links WHERE workspace_id = w.id AND shelf < ?) AS links
		FROM workspaces w WHERE w.deleted_at = 0 ORDER BY w.id`, int(link.Bin))
	return allRows(query, func(r row) account.WorkspaceUsage {
		return account.WorkspaceUsage{Workspace: r.Workspace.workspace(), Members: r.Members, Links: r.Links}
	})
}

// Bytes returns the size of the store. MySQL's is an estimate that it refreshes about once a day.
func (s *Store) Bytes(ctx context.Context) (int64, error) {
	query := "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
	if s.mysql {
		query = "SELECT COALESCE(SUM(data_length + index_length), 0) FROM information_schema.tables WHERE table_schema = DATABASE()"
	}
	var size int64
	err := s.read(ctx).Raw(query).Scan(&size).Error
	return size, err
}
