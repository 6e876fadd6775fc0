package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/link"
)

// CountLinks counts a list's links. It looks at no more than link.MaxCounted of them.
func (s *Store) CountLinks(ctx context.Context, q link.Query) (link.Count, error) {
	q.After, q.Order = nil, link.Newest
	lead, size, err := s.narrowest(ctx, q)
	if err != nil {
		return link.Count{}, err
	}
	if lead != nil && size < walkLimit {
		n, err := s.countAmong(ctx, q, lead)
		return link.Count{Links: n, Exact: true}, err
	}
	lanes, err := s.detour(ctx, q)
	if err != nil {
		return link.Count{}, err
	}
	if lanes == nil {
		lanes = []lane{laneOf(q)}
	}
	count, left := link.Count{Exact: true}, link.MaxCounted
	for _, l := range lanes {
		n, err := s.countUpTo(ctx, s.along(ctx, q, l).Select("1"), left+1)
		if err != nil {
			return count, err
		}
		count.Exact, n = n <= left, min(n, left)
		if left -= n; n > 0 && !laneAnswers(q) {
			newest := s.along(ctx, q, l).Select("id AS named").Order("created_at DESC").Limit(n)
			if n, err = s.countAmong(ctx, q, newest); err != nil {
				return count, err
			}
		}
		if count.Links += n; !count.Exact {
			break
		}
	}
	return count, nil
}

// laneAnswers reports whether every link of a query's lanes, in the order of age, is one of its list.
func laneAnswers(q link.Query) bool {
	unfiltered := len(q.Terms)+len(q.Tags)+len(q.NotTags) == 0 && q.Domain == 0 && q.Broken == nil
	return unfiltered && (q.CreatedBy == "" || (q.Folder == nil && len(q.Hidden) == 0))
}

// countAmong counts a list's links among those that a subquery names, which may name one twice. Given an IN in place of
// the join, MySQL may read every link.
func (s *Store) countAmong(ctx context.Context, q link.Query, ids *gorm.DB) (n int, err error) {
	query := s.read(ctx).Table("(?) AS few "+s.joinInOrder()+" links ON links.id = few.named", ids)
	err = passing(query, q).Select("count(DISTINCT links.id)").Scan(&n).Error
	return n, err
}

// countUpTo counts a query's rows, and stops at a limit.
func (s *Store) countUpTo(ctx context.Context, query *gorm.DB, limit int) (n int, err error) {
	err = s.read(ctx).Raw("SELECT count(*) FROM (?) AS probe", query.Limit(limit)).Scan(&n).Error
	return n, err
}
