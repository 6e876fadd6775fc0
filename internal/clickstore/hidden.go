package clickstore

import "context"

// Hiding returns the same store, whose answers leave out the links that hidden names at that moment. It lets a purge
// take effect at once, and the slow erasing come later. Writes and upkeep are as in s.
func (s *Store) Hiding(hidden func(context.Context) ([]int64, error)) *Store {
	hiding := *s
	hiding.hidden = hidden
	return &hiding
}

func (s *Store) hiddenLinks(ctx context.Context) ([]int64, error) {
	if s.hidden == nil {
		return nil, nil
	}
	return s.hidden(ctx)
}

// avoidRollupsOf marks the days of a workspace whose rollups count one of the links, so that they are read raw. A link
// cannot be subtracted from a rollup, since its visitors may have clicked other links too.
func (s *Store) avoidRollupsOf(ctx context.Context, links []int64, of shelf, days []dayState) error {
	rolled, _ := split(days, always)
	if len(links) == 0 || len(rolled) == 0 {
		return nil
	}
	b := s.statement()
	sql := fill(`
		SELECT DISTINCT day FROM {rollups}
		WHERE {owned} AND dimension = '{by_link}' AND {builds} AND {links}`,
		with{"rollups": of.table("rollups"), "owned": of.owns(), "by_link": ByLink, "builds": inBuilds(rolled), "links": b.idIn("number", links)})
	return b.run(ctx, sql, func(row Row) error {
		var number int64
		if err := row.Scan(&number); err != nil {
			return err
		}
		if d := findDay(days, number); d != nil {
			d.build = noBuild
		}
		return nil
	})
}
