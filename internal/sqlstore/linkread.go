package sqlstore

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/link"
)

// valuesPerQuery bounds the list of an IN condition.
const valuesPerQuery = 2000

// linksWith passes on the links that meet a condition, whose last parameter is a list of values.
func linksWith[T any](ctx context.Context, s *Store, values []T, found func(link.Link), condition string, args ...any) error {
	for chunk := range slices.Chunk(values, valuesPerQuery) {
		links, err := findLinks(s.read(ctx).Where(condition, append(slices.Clip(args), chunk)...))
		if err != nil {
			return err
		}
		for _, l := range links {
			found(l)
		}
	}
	return nil
}

// LinksByID returns those of the links that exist, in any workspace, deleted or not.
func (s *Store) LinksByID(ctx context.Context, ids []int64) (map[int64]link.Link, error) {
	links := map[int64]link.Link{}
	return links, linksWith(ctx, s, ids, func(l link.Link) { links[l.ID] = l }, "id IN ?")
}

// LinksAt returns the links that have these addresses as their slug or an alias, in any workspace, deleted or not.
func (s *Store) LinksAt(ctx context.Context, addresses []link.Address) (map[link.Address]link.Link, error) {
	slugs := map[int64][]string{}
	for _, a := range addresses {
		slugs[a.Domain] = append(slugs[a.Domain], a.Slug)
	}
	links := map[link.Address]link.Link{}
	for domain, slugs := range slugs {
		// In order, the queries of a long list read each page of the index once between them.
		slices.Sort(slugs)
		if err := linksWith(ctx, s, slugs, func(l link.Link) { links[l.Address()] = l }, "domain_id = ? AND slug IN ?", domain); err != nil {
			return nil, err
		}
	}
	return links, s.addAliased(ctx, addresses, links)
}

// LinksByRequest returns the links that have these request hashes. It leaves out dormant ones, as SQLite's index does.
func (s *Store) LinksByRequest(ctx context.Context, hashes [][]byte) (map[string]link.Link, error) {
	links := map[string]link.Link{}
	return links, linksWith(ctx, s, hashes, func(l link.Link) { links[string(l.RequestHash)] = l }, "request_hash < x'02' AND request_hash IN ?")
}

// LinksByExternalID returns a workspace's links that have these external ids, deleted or not.
func (s *Store) LinksByExternalID(ctx context.Context, workspace int64, ids []string) (map[string]link.Link, error) {
	links := map[string]link.Link{}
	for chunk := range slices.Chunk(ids, valuesPerQuery) {
		found, err := findLinks(s.withExternalID(ctx, workspace, chunk...))
		if err != nil {
			return nil, err
		}
		for _, l := range found {
			links[l.ExternalID] = l
		}
	}
	return links, nil
}

// withExternalID repeats the condition of SQLite's partial index, which it otherwise cannot use for a list.
func (s *Store) withExternalID(ctx context.Context, workspace int64, ids ...string) *gorm.DB {
	return s.read(ctx).Table(s.linksBy("links_external")).Select("*").Where("workspace_id = ? AND external_id IS NOT NULL AND external_id IN ?", workspace, ids)
}

// EachLink visits the links of a workspace, or of link.AllWorkspaces, by id and deleted ones included. It holds no
// connection while it visits.
func (s *Store) EachLink(ctx context.Context, workspace int64, visit func(*link.Link) error) error {
	for after := int64(0); ; {
		query := s.read(ctx).Table(s.linksByPrimaryKey()).Where("id > ?", after).Order("id").Limit(valuesPerQuery)
		if workspace != link.AllWorkspaces {
			query = query.Where("workspace_id = ?", workspace)
		}
		links, err := findLinks(query)
		if err != nil || len(links) == 0 {
			return err
		}
		after = links[len(links)-1].ID
		for i := range links {
			if err := visit(&links[i]); err != nil {
				return err
			}
		}
	}
}

// linksByPrimaryKey names the links table so that the planner cannot prefer an index that starts with the workspace,
// which may hold every link.
func (s *Store) linksByPrimaryKey() string {
	if s.mysql {
		return "links FORCE INDEX (PRIMARY)"
	}
	return "links NOT INDEXED"
}

// LinksFormerlyOn returns the imported links of a workspace that were on a host before.
func (s *Store) LinksFormerlyOn(ctx context.Context, workspace int64, host string) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Model(&linkRow{}).Where("workspace_id = ? AND former_domain = ?", workspace, host).Pluck("id", &ids).Error
	return ids, err
}

// LinkIDsTagged returns the links that carry any of the tags, deleted ones included.
func (s *Store) LinkIDsTagged(ctx context.Context, workspace int64, tags []string) ([]int64, error) {
	var ids []int64
	err := s.read(ctx).Model(&tagRow{}).Where("workspace_id = ? AND tag IN ?", workspace, tags).Pluck("link_id", &ids).Error
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// Taggings returns every tag on every link of a workspace, deleted links included.
func (s *Store) Taggings(ctx context.Context, workspace int64) ([]clickstore.Tagged, error) {
	var tagged []clickstore.Tagged
	err := s.read(ctx).Raw("SELECT link_id AS link, tag FROM link_tags WHERE workspace_id = ?", workspace).Scan(&tagged).Error
	return tagged, err
}
