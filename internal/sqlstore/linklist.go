package sqlstore

import (
	"context"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// A filtered list either walks the links in order until its page is full, which is quick for a common word, or sorts
// the links that an index names, which is quick for a rare one.
const (
	// walkLimit is how many links a walk looks at before it gives way to the index. An install with no more links than
	// this only ever walks, and so finds a search term inside a word too.
	walkLimit = 20_000
	// fewLinks is how many links of an index are sorted without trying a walk first. For more, the walk goes as far as
	// the index is long, so that a wrong guess at most doubles the work.
	fewLinks = 1000
	// maxProbes bounds how many words of a search are tried for the rarest.
	maxProbes = 12
	// linksPerLane is about how many links can be walked in the time of one more query.
	linksPerLane = 25
)

// ListLinks returns a page of links. It never counts or skips over a whole workspace.
func (s *Store) ListLinks(ctx context.Context, q link.Query) ([]link.Link, error) {
	lead, size, err := s.narrowest(ctx, q)
	if err != nil {
		return nil, err
	}
	detour, err := s.detour(ctx, q)
	if err != nil {
		return nil, err
	}
	var links []link.Link
	lanes := []lane{laneOf(q)}
	for walked, step := 0, q.Limit; lead == nil || (size >= fewLinks && walked < size); step = min(step*4, valuesPerQuery) {
		// Hidden links are walked over until that would cost as much as going around them does. The steps then start
		// small again, since no more hidden links are in the way.
		if detour != nil && walked+step >= linksPerLane*len(detour) {
			lanes, detour, step = detour, nil, q.Limit
		}
		positions, read, err := s.positions(ctx, q, lanes, step)
		if err != nil || len(positions) == 0 {
			return links, err
		}
		found, err := s.matching(ctx, q, convert(positions, func(p link.Position) int64 { return p.ID }))
		if links = append(links, found...); err != nil || len(found) == q.Limit || len(positions) < step {
			return links, err
		}
		q.After, q.Limit, walked = &positions[step-1], q.Limit-len(found), walked+read
	}
	found, err := s.matching(ctx, q, lead)
	return append(links, found...), err
}

// ordering returns the column that an order sorts by, its direction, and the comparison that means "comes later".
func ordering(o link.Order) (column, direction, later string) {
	column, direction, later = "created_at", "DESC", "<"
	if o.ByClicks() {
		column = "clicks"
	}
	if o.Ascending() {
		direction, later = "ASC", ">"
	}
	return column, direction, later
}

// matching returns the query's page among some ids, given as a list or as a subquery.
func (s *Store) matching(ctx context.Context, q link.Query, ids any) ([]link.Link, error) {
	column, direction, later := ordering(q.Order)
	query := passing(s.read(ctx).Table(s.linksByPrimaryKey()).Where("id IN (?)", ids), q)
	if q.After != nil {
		query = query.Where(fmt.Sprintf("(%s, id) %s (?, ?)", column, later), q.After.Key, q.After.ID)
	}
	return findLinks(query.Order(column + " " + direction + ", id " + direction).Limit(q.Limit))
}

// passing keeps those of a query's links that pass all of a list's filters.
func passing(query *gorm.DB, q link.Query) *gorm.DB {
	query = query.Where("workspace_id = ? AND shelf = ?", q.Workspace, q.Shelf)
	if q.Folder != nil {
		query = query.Where("folder_id = ?", *q.Folder)
	}
	if q.CreatedBy != "" {
		query = query.Where("created_by = ?", q.CreatedBy)
	}
	if q.Broken != nil {
		query = query.Where("(broken_at > 0) = ?", *q.Broken)
	}
	if len(q.NotTags) > 0 {
		query = query.Where("NOT EXISTS (SELECT 1 FROM link_tags t WHERE t.workspace_id = ? AND t.tag IN ? AND t.link_id = links.id)", q.Workspace, q.NotTags)
	}
	if q.Domain != 0 {
		query = query.Where("domain_id = ?", q.Domain)
	}
	for _, term := range q.Terms {
		query = query.Where("INSTR(search_text, ?) > 0", term)
	}
	for _, tag := range q.Tags {
		query = query.Where("EXISTS (SELECT 1 FROM link_tags t WHERE t.workspace_id = ? AND t.tag = ? AND t.link_id = links.id)", q.Workspace, tag)
	}
	return outside(query, q.Hidden)
}

// narrowest returns the subquery that names the fewest links while covering all of the query's, and its size up to
// walkLimit. It is nil when the list is to be walked.
func (s *Store) narrowest(ctx context.Context, q link.Query) (lead *gorm.DB, size int, err error) {
	if q.ExternalID != "" {
		return s.withExternalID(ctx, q.Workspace, q.ExternalID).Select("id AS named"), 1, nil
	}
	leads := s.leads(ctx, q)
	if len(leads) == 0 {
		return nil, 0, nil
	}
	var made int
	if err := s.read(ctx).Raw("SELECT value FROM counters WHERE name = 'links'").Scan(&made).Error; err != nil || made <= walkLimit {
		return nil, 0, err
	}
	size = walkLimit
	for _, candidate := range leads {
		n, err := s.countUpTo(ctx, candidate, size)
		if err != nil {
			return nil, 0, err
		}
		if lead == nil || n < size {
			lead, size = candidate, n
		}
	}
	return lead, size, nil
}

// leads returns a subquery of link ids, in the column "named", for each index that the query could use, the likeliest to be small first.
func (s *Store) leads(ctx context.Context, q link.Query) []*gorm.DB {
	var leads []*gorm.DB
	add := func(table, column, condition string, args ...any) {
		leads = append(leads, s.read(ctx).Table(table).Select(column+" AS named").Where(condition, args...).Session(&gorm.Session{}))
	}
	if q.Broken != nil && *q.Broken {
		add(s.linksBy("links_broken"), "id", "workspace_id = ? AND broken_at > 0", q.Workspace)
	}
	var words []string
	for _, term := range q.Terms {
		words = append(words, link.Words(term)...)
	}
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words[:min(len(words), maxProbes)] {
		add("link_words", "link_id", "workspace_id = ? AND word >= ? AND word < ?", q.Workspace, word, word+"\U0010FFFF")
	}
	for _, tag := range q.Tags {
		add("link_tags", "link_id", "workspace_id = ? AND tag = ?", q.Workspace, tag)
	}
	if q.Domain != 0 {
		add("links", "id", "domain_id = ?", q.Domain)
	}
	if q.CreatedBy != "" && laneOf(q).column != "created_by" {
		add(s.linksBy("links_of_creator_by_age"), "id", "workspace_id = ? AND created_by = ? AND shelf = ?", q.Workspace, q.CreatedBy, q.Shelf)
	}
	return leads
}
