package sqlstore

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/picture"
)

type imageRow struct {
	WorkspaceID       int64
	Name              string
	Size, UnusedSince int64
	Data              []byte
}

func (imageRow) TableName() string { return "images" }

type linkImageRow struct {
	LinkID, WorkspaceID int64
	Name                string
}

func (linkImageRow) TableName() string { return "link_images" }

// imageUsed is true of a row of images that a link or a brand of its workspace shows. A link in the bin counts.
const imageUsed = `(EXISTS (SELECT 1 FROM link_images u WHERE u.workspace_id = images.workspace_id AND u.name = images.name)
	OR EXISTS (SELECT 1 FROM brands b WHERE b.workspace_id = images.workspace_id AND images.name IN (b.logo, b.qr_logo)))`

// AddImage implements brand.Store.
func (s *Store) AddImage(ctx context.Context, workspace int64, p picture.Picture, now time.Time) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		again := tx.Exec("UPDATE images SET unused_since = ? WHERE workspace_id = ? AND name = ?", millis(now), workspace, p.Name)
		if again.Error != nil || again.RowsAffected > 0 {
			return again.Error
		}
		var total int64
		if err := tx.Raw("SELECT COALESCE(SUM(size), 0) FROM images WHERE workspace_id = ?", workspace).Scan(&total).Error; err != nil {
			return err
		}
		row := imageRow{WorkspaceID: workspace, Name: p.Name, Size: int64(len(p.Data)), UnusedSince: millis(now), Data: p.Data}
		if total+row.Size > brand.MaxImageBytes {
			return brand.ErrFull
		}
		return tx.Create(&row).Error
	})
}

// Image implements brand.Store.
func (s *Store) Image(ctx context.Context, name string) ([]byte, error) {
	return oneRow(s.read(ctx).Where("name = ?", name), "image", func(r imageRow) []byte { return r.Data })
}

// holdImage marks an image as used, which also keeps it from a removal that is under way. A workspace gets its own copy
// of another's image, so that links which were moved by an export outlive the workspace that they came from.
func holdImage(tx *gorm.DB, workspace int64, name string) error {
	own := tx.Exec("UPDATE images SET unused_since = 0 WHERE workspace_id = ? AND name = ?", workspace, name)
	if own.Error != nil || own.RowsAffected > 0 {
		return own.Error
	}
	copied := tx.Exec("INSERT INTO images (workspace_id, name, size, unused_since, data) SELECT ?, name, size, 0, data FROM images WHERE name = ? LIMIT 1", workspace, name)
	if copied.Error == nil && copied.RowsAffected == 0 {
		return brand.ErrNoImage
	}
	return copied.Error
}

// addLinkImages notes the uploads that links' previews show. An imported link may name one that only another install
// has: uploading the same file here brings it back.
func addLinkImages(tx *gorm.DB, action link.Action, links ...*link.Link) error {
	var rows []linkImageRow
	held := map[linkImageRow]bool{}
	for _, l := range links {
		name := link.UploadedImage(l.Preview.Image)
		if name == "" {
			continue
		}
		rows = append(rows, linkImageRow{l.ID, l.Workspace, name})
		if image := (linkImageRow{WorkspaceID: l.Workspace, Name: name}); !held[image] {
			held[image] = true
			if err := holdImage(tx, l.Workspace, name); err != nil && (action != link.Imported || !errors.Is(err, brand.ErrNoImage)) {
				return err
			}
		}
	}
	return insertAll(tx, rows)
}

func updateLinkImage(tx *gorm.DB, before, after *link.Link) error {
	if before.Preview.Image == after.Preview.Image {
		return nil
	}
	if err := tx.Exec("DELETE FROM link_images WHERE link_id = ?", after.ID).Error; err != nil {
		return err
	}
	return addLinkImages(tx, link.Edited, after)
}

// RemoveUnusedImages implements brand.Store.
func (s *Store) RemoveUnusedImages(ctx context.Context, now, before time.Time) error {
	return errors.Join(
		s.write(ctx).Exec("UPDATE images SET unused_since = 0 WHERE unused_since <> 0 AND "+imageUsed).Error,
		s.write(ctx).Exec("UPDATE images SET unused_since = ? WHERE unused_since = 0 AND NOT "+imageUsed, millis(now)).Error,
		s.write(ctx).Exec("DELETE FROM images WHERE unused_since BETWEEN 1 AND ? AND NOT "+imageUsed, millis(before)).Error,
	)
}
