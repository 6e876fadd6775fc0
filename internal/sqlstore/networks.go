package sqlstore

import (
	"context"
	"net/netip"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

type excludedNetworksRow struct {
	WorkspaceID int64          `gorm:"primaryKey;autoIncrement:false"`
	Networks    []netip.Prefix `gorm:"serializer:json"`
}

func (excludedNetworksRow) TableName() string { return "excluded_networks" }

// ExcludedNetworks returns the networks that the workspaces with ids in a range exclude, by workspace.
func (s *Store) ExcludedNetworks(ctx context.Context, least, greatest int64) (map[int64][]netip.Prefix, error) {
	var rows []excludedNetworksRow
	err := s.read(ctx).Where("workspace_id BETWEEN ? AND ?", least, greatest).Find(&rows).Error
	networks := make(map[int64][]netip.Prefix, len(rows))
	for _, r := range rows {
		networks[r.WorkspaceID] = r.Networks
	}
	return networks, err
}

// ExcludeNetworks replaces the networks that a workspace excludes.
func (s *Store) ExcludeNetworks(ctx context.Context, workspace int64, networks []netip.Prefix) error {
	return s.transact(ctx, func(tx *gorm.DB) error {
		if len(networks) == 0 {
			return tx.Exec("DELETE FROM excluded_networks WHERE workspace_id = ?", workspace).Error
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&excludedNetworksRow{WorkspaceID: workspace, Networks: networks}).Error
	})
}
