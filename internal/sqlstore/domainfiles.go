package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// fileRow is kept apart from its domain's row, since every process reads all of those, and often.
type fileRow struct {
	DomainID    int64
	Path        string
	WorkspaceID int64
	Content     string
}

func (fileRow) TableName() string { return "domain_files" }

// DomainFiles returns a domain's verification files.
func (s *Store) DomainFiles(ctx context.Context, domain int64) (link.Files, error) {
	var rows []fileRow
	err := s.read(ctx).Where("domain_id = ?", domain).Find(&rows).Error
	files := link.Files{}
	for _, row := range rows {
		files[row.Path] = row.Content
	}
	return files, err
}

// SetDomainFiles replaces all of a domain's verification files.
func (s *Store) SetDomainFiles(ctx context.Context, d link.Domain, files link.Files, now time.Time) error {
	var rows []fileRow
	for path, content := range files {
		rows = append(rows, fileRow{d.ID, path, d.Workspace, content})
	}
	return s.transact(ctx, func(tx *gorm.DB) error {
		if err := announce(tx, now, link.Address{}); err != nil {
			return err
		}
		if err := dropFiles(tx, d.ID); err != nil {
			return err
		}
		return insertAll(tx, rows)
	})
}

func dropFiles(tx *gorm.DB, domain int64) error {
	return tx.Exec("DELETE FROM domain_files WHERE domain_id = ?", domain).Error
}
