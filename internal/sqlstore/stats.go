package sqlstore

import (
	"context"

	"github.com/hoptrail/hoptrail/internal/link"
)

// DomainsEverUsed returns the id and host of the default domain and of a workspace's own, removed ones included.
func (s *Store) DomainsEverUsed(ctx context.Context, workspace int64) ([]link.Domain, error) {
	var domains []link.Domain
	err := s.read(ctx).Raw("SELECT id, host FROM domains WHERE workspace_id IN (0, ?) ORDER BY id", workspace).Scan(&domains).Error
	return domains, err
}

// HasSampleLinks reports whether the demo command filled a workspace. Its links are older than any made since, so
// the oldest link on each shelf tells without a scan.
func (s *Store) HasSampleLinks(ctx context.Context, workspace int64) (bool, error) {
	for _, shelf := range []link.Shelf{link.Active, link.Archive, link.Bin} {
		var sample bool
		err := s.read(ctx).Raw("SELECT sample FROM links WHERE workspace_id = ? AND shelf = ? ORDER BY created_at LIMIT 1", workspace, shelf).Scan(&sample).Error
		if err != nil || sample {
			return sample, err
		}
	}
	return false, nil
}
