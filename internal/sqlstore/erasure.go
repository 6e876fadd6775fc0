package sqlstore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/link"
)

// How much one transaction of an erasure removes.
const (
	eraseRowsAtOnce  = 2000
	eraseLinksAtOnce = 500
)

// ownedTables finds the tables with a workspace's rows by their columns, so that a new table needs no code here. The
// rows of ofWorkspace have a workspace_id, and those of ofLinks only a link_id. Links, their aliases and domains are in neither.
func (s *Store) ownedTables(ctx context.Context) (ofWorkspace, ofLinks []string, err error) {
	tables, err := s.ownTables(s.read(ctx))
	if err != nil {
		return nil, nil, err
	}
	query := "SELECT name FROM pragma_table_info(?)"
	if s.mysql {
		query = "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?"
	}
	for _, table := range tables {
		var columns []string
		if err := s.read(ctx).Raw(query, table).Scan(&columns).Error; err != nil {
			return nil, nil, err
		}
		switch {
		case table == "links" || table == "link_aliases" || table == "domains":
		case slices.Contains(columns, "workspace_id"):
			ofWorkspace = append(ofWorkspace, table)
		case slices.Contains(columns, "link_id"):
			ofLinks = append(ofLinks, table)
		}
	}
	return ofWorkspace, ofLinks, nil
}

// WorkspaceErasure implements erasure.Links.
func (s *Store) WorkspaceErasure(ctx context.Context, workspace int64) ([]func() (bool, error), error) {
	ofWorkspace, ofLinks, err := s.ownedTables(ctx)
	if err != nil {
		return nil, err
	}
	// Waiting mail goes first, since it would otherwise be sent while the large tables are erased.
	if i := slices.Index(ofWorkspace, "messages"); i > 0 {
		ofWorkspace[0], ofWorkspace[i] = ofWorkspace[i], ofWorkspace[0]
	}
	var steps []func() (bool, error)
	for _, table := range ofWorkspace {
		steps = append(steps, func() (bool, error) { return s.eraseRows(ctx, table, workspace) })
	}
	return append(steps,
		func() (bool, error) { return s.eraseLinks(ctx, workspace, ofLinks) },
		func() (bool, error) {
			return false, s.transact(ctx, func(tx *gorm.DB) error { return releaseDomains(tx, workspace, time.Now()) })
		},
	), nil
}

func (s *Store) eraseRows(ctx context.Context, table string, workspace int64) (more bool, err error) {
	if found, err := anyRow(s.read(ctx).Table(table).Where("workspace_id = ?", workspace)); err != nil || !found {
		return false, err
	}
	some := fmt.Sprintf("FROM %s WHERE workspace_id = ? LIMIT %d", quoted(table), eraseRowsAtOnce)
	if !s.mysql {
		// SQLite's DELETE takes no LIMIT.
		var columns []string
		if err := s.read(ctx).Raw("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table).Scan(&columns).Error; err != nil {
			return false, err
		}
		key := cmp.Or(strings.Join(convert(columns, quoted), ", "), "rowid")
		some = fmt.Sprintf("FROM %s WHERE (%s) IN (SELECT %s %s)", quoted(table), key, key, some)
	}
	result := s.write(ctx).Exec("DELETE "+some, workspace)
	return result.RowsAffected == eraseRowsAtOnce, result.Error
}

// eraseLinks removes some of a workspace's links. One on the default domain leaves a deleted link of no workspace at its
// slug and aliases, so that nobody else can take over the visitors of what was printed or sent.
func (s *Store) eraseLinks(ctx context.Context, workspace int64, ofLinks []string) (more bool, err error) {
	var ids []int64
	err = s.read(ctx).Table(s.linksBy("links_by_age")).Where("workspace_id = ?", workspace).Limit(eraseLinksAtOnce).Pluck("id", &ids).Error
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return true, s.transact(ctx, func(tx *gorm.DB) error {
		links, err := lockLinks(tx, ids)
		if err != nil {
			return err
		}
		addresses, err := retireAliases(tx, ids)
		if err != nil {
			return err
		}
		for _, table := range ofLinks {
			if err := tx.Exec("DELETE FROM "+quoted(table)+" WHERE link_id IN ?", ids).Error; err != nil {
				return err
			}
		}
		if err := tx.Exec("DELETE FROM links WHERE id IN ?", ids).Error; err != nil {
			return err
		}
		now := time.Now()
		var retired []linkRow
		for _, l := range links {
			addresses = append(addresses, l.Address())
			if l.Domain == link.DefaultDomain {
				retired = append(retired, linkRow{
					ID: l.ID, WorkspaceID: account.NoWorkspace, DomainID: l.Domain, Slug: l.Slug, TakenDown: l.TakenDown,
					Shelf: link.Bin, DeletedAt: millis(now), RedirectStatus: l.RedirectStatus,
				})
			}
		}
		if err := insertAll(tx, retired); err != nil {
			return err
		}
		return announce(tx, now, addresses...)
	})
}

// retireAliases keeps the aliases that links have on the default domain, deletes their others, and returns all of them.
func retireAliases(tx *gorm.DB, ids []int64) ([]link.Address, error) {
	addresses, err := allRows(tx.Where("link_id IN ?", ids), func(r aliasRow) link.Address { return link.Address{Domain: r.DomainID, Slug: r.Slug} })
	if err != nil || len(addresses) == 0 {
		return nil, err
	}
	if err := tx.Exec("DELETE FROM link_aliases WHERE link_id IN ? AND domain_id <> ?", ids, link.DefaultDomain).Error; err != nil {
		return nil, err
	}
	return addresses, tx.Exec("UPDATE link_aliases SET workspace_id = ? WHERE link_id IN ?", account.NoWorkspace, ids).Error
}
