package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// Tags implements link.TagStore.
func (s *Store) Tags(ctx context.Context, q link.TagQuery) ([]string, error) {
	var tags []string
	for {
		names, err := s.tagNames(ctx, q)
		if err != nil || len(q.Hidden) == 0 {
			return names, err
		}
		for _, name := range names {
			seen, err := anyRow(outside(s.tagged(ctx, q.Workspace, name), q.Hidden))
			if seen {
				tags = append(tags, name)
			}
			if err != nil || len(tags) == q.Limit {
				return tags, err
			}
		}
		if len(names) < q.Limit {
			return tags, nil
		}
		q.After = names[len(names)-1]
	}
}

// tagNames returns a page of a workspace's tags, whatever folders their links are in.
func (s *Store) tagNames(ctx context.Context, q link.TagQuery) ([]string, error) {
	query := "SELECT DISTINCT tag FROM link_tags WHERE workspace_id = @workspace AND tag > @after ORDER BY tag LIMIT @limit"
	if !s.mysql {
		// MySQL skips from one tag to the next by itself. SQLite would read every link of every tag.
		query = `WITH RECURSIVE tags (tag) AS (
			SELECT min(tag) FROM link_tags WHERE workspace_id = @workspace AND tag > @after
			UNION ALL
			SELECT (SELECT min(tag) FROM link_tags WHERE workspace_id = @workspace AND tag > tags.tag) FROM tags WHERE tag IS NOT NULL
		) SELECT tag FROM tags WHERE tag IS NOT NULL LIMIT @limit`
	}
	var tags []string
	err := s.read(ctx).Raw(query, map[string]any{"workspace": q.Workspace, "after": q.After, "limit": q.Limit}).Scan(&tags).Error
	return tags, err
}

// CountTagged implements link.TagStore.
func (s *Store) CountTagged(ctx context.Context, workspace int64, hidden []int64, tag string) (link.Count, error) {
	n, err := s.countUpTo(ctx, outside(s.tagged(ctx, workspace, tag), hidden).Where("shelf < ?", int(link.Bin)).Select("1"), link.MaxCounted+1)
	return link.Count{Links: min(n, link.MaxCounted), Exact: n <= link.MaxCounted}, err
}

// SomeTagged implements link.TagStore.
func (s *Store) SomeTagged(ctx context.Context, workspace int64, hidden []int64, tag string, limit int) ([]int64, error) {
	var ids []int64
	err := outside(s.tagged(ctx, workspace, tag), hidden).Select("t.link_id").Limit(limit).Scan(&ids).Error
	return ids, err
}

// FollowTags implements link.TagStore. A table that keeps a tag's name adds its step here.
func (s *Store) FollowTags(ctx context.Context, workspace int64, from []string, to string) error {
	r := link.Renaming{From: from, To: to}
	for _, tag := range from {
		if left, err := anyRow(s.tagged(ctx, workspace, tag)); err != nil {
			return err
		} else if left {
			r.Left = append(r.Left, tag)
		}
	}
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		if err := rewriteRows(tx, workspace, "definition", func(v *savedViewRow) bool { return v.Definition.Follow(r) }); err != nil {
			return err
		}
		err := rewriteRows(tx, workspace, "choice", func(w *webhookRow) (touched bool) {
			w.Choice.Tags, touched = r.Follow(w.Choice.Tags)
			return touched
		})
		if err != nil {
			return err
		}
		// A report has one tag, and its readers see none of the hidden links that the old one may be left on.
		return tx.Exec("UPDATE reports SET tag = ? WHERE workspace_id = ? AND tag IN ?", to, workspace, from).Error
	})
}

// rewriteRows passes each of a workspace's rows to change, and saves one column of those for which it returns true.
func rewriteRows[Row any](tx *gorm.DB, workspace int64, column string, change func(*Row) bool) error {
	var rows []Row
	if err := tx.Where("workspace_id = ?", workspace).Find(&rows).Error; err != nil {
		return err
	}
	for i := range rows {
		if !change(&rows[i]) {
			continue
		}
		if err := tx.Select(column).Updates(&rows[i]).Error; err != nil {
			return err
		}
	}
	return nil
}
