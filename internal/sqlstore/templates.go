package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/link"
)

type templateRow struct {
	ID          int64
	WorkspaceID int64
	Name        string
	FoldedName  string
	UTM         link.UTM `gorm:"column:utm;serializer:json"`
}

func (templateRow) TableName() string { return "utm_templates" }

// Templates implements link.TemplateStore.
func (s *Store) Templates(ctx context.Context, workspace int64) ([]link.Template, error) {
	return allRows(s.read(ctx).Where("workspace_id = ?", workspace).Order("folded_name"), func(r templateRow) link.Template {
		return link.Template{ID: r.ID, Name: r.Name, UTM: r.UTM}
	})
}

// SaveTemplate implements link.TemplateStore.
func (s *Store) SaveTemplate(ctx context.Context, workspace int64, t *link.Template) error {
	row := templateRow{WorkspaceID: workspace, Name: t.Name, FoldedName: link.Fold(t.Name), UTM: t.UTM}
	if t.ID != 0 {
		return nameTaken(matched(s.write(ctx).Where("workspace_id = ? AND id = ?", workspace, t.ID).Updates(&row), "template"), t.Name)
	}
	err := s.write(ctx).Create(&row).Error
	t.ID = row.ID
	return nameTaken(err, t.Name)
}

// DeleteTemplate implements link.TemplateStore.
func (s *Store) DeleteTemplate(ctx context.Context, workspace, id int64) error {
	return matched(s.write(ctx).Exec("DELETE FROM utm_templates WHERE workspace_id = ? AND id = ?", workspace, id), "template")
}
