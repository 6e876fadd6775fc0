package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/erasure"
	"github.com/hoptrail/hoptrail/internal/link"
)

// waysIn are the small tables whose rows let someone into a workspace, or something out of it. They go with the request.
var waysIn = []string{"members", "invitations", "mail_domains", "api_keys", "reports", "report_schedules", "integrations", "webhooks"}

// aboutHosts are the tables that describe a domain by its host.
var aboutHosts = []string{"certificates", "certificate_pairs", "acme_challenges", "domain_checks"}

// DeleteWorkspace implements account.WorkspaceStore. The workspace keeps a row with nothing but its id, so that the id is
// never given out again and collectors know to drop its clicks.
func (s *Store) DeleteWorkspace(ctx context.Context, id, owner int64, now time.Time) error {
	return s.changeAccounts(ctx, func(tx *gorm.DB) error {
		var member memberRow
		if err := tx.Where("workspace_id = ? AND user_id = ? AND role = ?", id, owner, int(account.Owner)).Take(&member).Error; err != nil {
			return missing(err, "workspace")
		}
		for _, table := range waysIn {
			if err := tx.Exec("DELETE FROM "+table+" WHERE workspace_id = ?", id).Error; err != nil {
				return err
			}
		}
		// A new row has nothing of the old one, whichever columns the table has gained.
		if err := tx.Exec("DELETE FROM workspaces WHERE id = ?", id).Error; err != nil {
			return err
		}
		if err := tx.Exec("INSERT INTO workspaces (id, name, created_at, deleted_at, erase_at) VALUES (?, '', 0, ?, ?)", id, millis(now), millis(now)).Error; err != nil {
			return err
		}
		// A gap in the change feed makes every redirector empty its cache, which takes one write however many links there are.
		if _, err := advance(tx, "changes", 1); err != nil {
			return err
		}
		return releaseDomains(tx, id, now)
	})
}

// releaseDomains removes a workspace's domains and their certificates. Each keeps its id and host, as any removed domain does.
func releaseDomains(tx *gorm.DB, workspace int64, now time.Time) error {
	if err := announce(tx, now, link.Address{}); err != nil {
		return err
	}
	var domains []domainRow
	if err := tx.Where("workspace_id = ?", workspace).Find(&domains).Error; err != nil {
		return err
	}
	for _, table := range aboutHosts {
		if err := tx.Exec("DELETE FROM "+table+" WHERE host IN (SELECT host FROM domains WHERE workspace_id = ?)", workspace).Error; err != nil {
			return err
		}
	}
	if err := tx.Exec("DELETE FROM domains WHERE workspace_id = ?", workspace).Error; err != nil {
		return err
	}
	return insertAll(tx, convert(domains, func(d domainRow) domainRow {
		return domainRow{ID: d.ID, WorkspaceID: account.NoWorkspace, Host: d.Host, Removed: true}
	}))
}

// DeletedWorkspaces returns the ids of all workspaces that were ever deleted, in order.
func (s *Store) DeletedWorkspaces(ctx context.Context) (ids []int64, err error) {
	err = s.read(ctx).Raw("SELECT id FROM workspaces WHERE deleted_at > 0 ORDER BY id").Scan(&ids).Error
	return ids, err
}

// DueErasures implements erasure.Links.
func (s *Store) DueErasures(ctx context.Context, now time.Time) ([]erasure.Deletion, error) {
	type row struct{ ID, DeletedAt int64 }
	query := s.read(ctx).Raw("SELECT id, deleted_at FROM workspaces WHERE erase_at BETWEEN 1 AND ? ORDER BY erase_at", millis(now))
	return allRows(query, func(r row) erasure.Deletion { return erasure.Deletion{Workspace: r.ID, At: instant(r.DeletedAt)} })
}

// SetNextErasure implements erasure.Links.
func (s *Store) SetNextErasure(ctx context.Context, workspace int64, at time.Time) error {
	return s.write(ctx).Exec("UPDATE workspaces SET erase_at = ? WHERE id = ?", millis(at), workspace).Error
}
