package sqlstore

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hoptrail/hoptrail/internal/brand"
	"github.com/hoptrail/hoptrail/internal/link"
)

// brandRow holds its logos as the names of images.
type brandRow struct {
	WorkspaceID  int64 `gorm:"primaryKey;autoIncrement:false"`
	Logo, Color  string
	QRForeground string `gorm:"column:qr_foreground"`
	QRBackground string `gorm:"column:qr_background"`
	QRStyle      string `gorm:"column:qr_style"`
	QRLogo       string `gorm:"column:qr_logo"`
}

func (brandRow) TableName() string { return "brands" }

func imagePath(name string) string {
	if name == "" {
		return ""
	}
	return link.ImagePath + name
}

// Look returns a workspace's look. Workspace 0 is the default domain's, which has a look only while there is one workspace.
func (s *Store) Look(ctx context.Context, workspace int64) (brand.Look, error) {
	query := s.read(ctx).Table("workspaces w").Joins("LEFT JOIN brands b ON b.workspace_id = w.id").
		Select("w.name, COALESCE(b.logo, '') AS logo, COALESCE(b.color, '') AS color").Limit(2)
	if workspace != 0 {
		query = query.Where("w.id = ?", workspace)
	}
	var looks []brand.Look
	if err := query.Scan(&looks).Error; err != nil || len(looks) != 1 {
		return brand.Look{}, err
	}
	looks[0].Logo = imagePath(looks[0].Logo)
	return looks[0], nil
}

// SetLook implements brand.Store.
func (s *Store) SetLook(ctx context.Context, workspace int64, l brand.Look) error {
	row := brandRow{WorkspaceID: workspace, Logo: link.UploadedImage(l.Logo), Color: l.Color}
	return s.saveBrand(ctx, row, row.Logo, "logo", "color")
}

// QRDesign implements brand.Store.
func (s *Store) QRDesign(ctx context.Context, workspace int64) (brand.QRDesign, error) {
	var row brandRow
	err := s.read(ctx).Where("workspace_id = ?", workspace).Find(&row).Error
	return brand.QRDesign{Foreground: row.QRForeground, Background: row.QRBackground, Style: row.QRStyle, Logo: imagePath(row.QRLogo)}, err
}

// SetQRDesign implements brand.Store.
func (s *Store) SetQRDesign(ctx context.Context, workspace int64, d brand.QRDesign) error {
	row := brandRow{WorkspaceID: workspace, QRForeground: d.Foreground, QRBackground: d.Background, QRStyle: d.Style, QRLogo: link.UploadedImage(d.Logo)}
	return s.saveBrand(ctx, row, row.QRLogo, "qr_foreground", "qr_background", "qr_style", "qr_logo")
}

// saveBrand writes some columns of a row, one of which may name an image.
func (s *Store) saveBrand(ctx context.Context, row brandRow, image string, columns ...string) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if image != "" {
			if err := holdImage(tx, row.WorkspaceID, image); err != nil {
				return err
			}
		}
		return tx.Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "workspace_id"}}, DoUpdates: clause.AssignmentColumns(columns)}).Create(&row).Error
	})
}
