package sqlstore

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// aliasRow leads from an alias to its link, whose own row has the list.
type aliasRow struct {
	DomainID    int64
	Slug        string
	FoldedSlug  string
	LinkID      int64
	WorkspaceID int64
}

func (aliasRow) TableName() string { return "link_aliases" }

func aliasRows(links ...*link.Link) []aliasRow {
	var rows []aliasRow
	for _, l := range links {
		for _, alias := range l.Aliases {
			rows = append(rows, aliasRow{l.Domain, alias, link.Fold(alias), l.ID, l.Workspace})
		}
	}
	return rows
}

// claimAddresses stores the aliases of links whose rows are saved, and answers link.ErrTaken if a slug of theirs is an
// alias, or an alias a slug. No index spans both tables, so the caller holds the lock of the counter "links", as
// everyone does who gives a link an address.
func claimAddresses(tx *gorm.DB, links ...*link.Link) error {
	rows := aliasRows(links...)
	for table, addresses := range map[string][]link.Address{
		"link_aliases": convert(links, (*link.Link).Address),
		"links":        convert(rows, func(r aliasRow) link.Address { return link.Address{Domain: r.DomainID, Slug: r.Slug} }),
	} {
		err := bySlugs(addresses, func(domain int64, slugs []string) error {
			var count int64
			if err := tx.Table(table).Where("domain_id = ? AND slug IN ?", domain, slugs).Count(&count).Error; err != nil || count == 0 {
				return err
			}
			return link.ErrTaken
		})
		if err != nil {
			return err
		}
	}
	return insertAll(tx, rows)
}

// releaseAliases begins a change of a link's addresses, which claimAddresses ends.
func releaseAliases(tx *gorm.DB, id int64) error {
	if _, err := advance(tx, "links", 0); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM link_aliases WHERE link_id = ?", id).Error
}

// bySlugs passes on addresses in groups that each fit one query.
func bySlugs(addresses []link.Address, query func(domain int64, slugs []string) error) error {
	byDomain := map[int64][]string{}
	for _, a := range addresses {
		byDomain[a.Domain] = append(byDomain[a.Domain], a.Slug)
	}
	for domain, slugs := range byDomain {
		for chunk := range slices.Chunk(slugs, valuesPerQuery) {
			if err := query(domain, chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

// addAliased adds to links those that have one of the addresses as an alias.
func (s *Store) addAliased(ctx context.Context, addresses []link.Address, links map[link.Address]link.Link) error {
	return bySlugs(addresses, func(domain int64, slugs []string) error {
		var rows []aliasRow
		if err := s.read(ctx).Where("domain_id = ? AND slug IN ?", domain, slugs).Find(&rows).Error; err != nil {
			return err
		}
		byID, err := s.LinksByID(ctx, convert(rows, func(r aliasRow) int64 { return r.LinkID }))
		for _, row := range rows {
			if l, ok := byID[row.LinkID]; ok {
				links[link.Address{Domain: domain, Slug: row.Slug}] = l
			}
		}
		return err
	})
}
