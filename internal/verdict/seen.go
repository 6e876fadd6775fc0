package verdict

import (
	"slices"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// seen holds, by the start of each slice of a day, the forms in which that slice has nothing new to judge.
//
// There may be several. ClickHouse stores a new verdict as a second row of its click, and later merges the two. Neither
// step adds a click, and a judge that took them for news would read every slice with a scanner in it three times.
type seen map[int64][]clickstore.Slice

func (s seen) has(slice clickstore.Slice) bool { return slices.Contains(s[slice.Start.Unix()], slice) }

// after returns what has been seen once the present slices are judged. The judge's own revisions are summed up in added.
func (s seen) after(present []clickstore.Slice, added revisions) seen {
	next := make(seen, len(present))
	for _, slice := range present {
		start := slice.Start.Unix()
		if next[start] = s[start]; !s.has(slice) {
			next[start] = []clickstore.Slice{slice}
		}
		if own, ok := added[start]; ok {
			next[start] = append(next[start], slice.Plus(own))
		}
	}
	return next
}

// revisions sums up the clicks that have been given a new verdict, by the start of their slice.
type revisions map[int64]clickstore.Slice

func (r revisions) add(c *clickstore.Click) {
	slice := clickstore.SliceOf(c)
	r[slice.Start.Unix()] = slice.Plus(r[slice.Start.Unix()])
}
