package clickstore

import (
	"fmt"
	"slices"
	"time"
)

// edges are the ascending bounds of buckets, in Unix milliseconds.
type edges []int64

func edgesOf(instants ...time.Time) edges {
	e := make(edges, len(instants))
	for i, t := range instants {
		e[i] = t.UnixMilli()
	}
	return e
}

// cuts returns the edges that fall inside a day, which excludes its start.
func (e edges) cuts(d dayState) edges {
	from, _ := slices.BinarySearch(e, d.Number*dayMillis+1)
	to, _ := slices.BinarySearch(e, (d.Number+1)*dayMillis)
	return e[from:to]
}

// index returns the bucket that holds an instant.
func (e edges) index(instant int64) int {
	after, _ := slices.BinarySearch(e, instant+1)
	return after - 1
}

// keepWhole reports whether a day lies in one bucket.
func (e edges) keepWhole(d dayState) bool { return len(e.cuts(d)) == 0 }

// keepSlots reports whether each slot of a day lies in one bucket, so that the slots give its clicks.
func (e edges) keepSlots(d dayState) bool {
	return !slices.ContainsFunc(e.cuts(d), func(cut int64) bool { return cut%slotMillis != 0 })
}

// keepVisitors reports whether the slots of a day give its visitors too, which they do if at most one edge cuts the
// day. The visitors before that edge are those who arrived before it, and the visitors after it those who left after it.
func (e edges) keepVisitors(d dayState) bool { return len(e.cuts(d)) <= 1 && e.keepSlots(d) }

// bucket is the expression for the index of the bucket that holds an instant. Most neighbouring buckets are equally
// wide, and among those the index is a division. A CASE picks the run of equal buckets, which ends where the clocks or
// the length of the month change. So the database needs to know no time zone.
func (b *statement) bucket(instant string, e edges) string {
	var branches []string
	for first := 0; ; {
		width, end := e[first+1]-e[first], first+1
		for end+1 < len(e) && e[end+1]-e[end] == width {
			end++
		}
		index := fmt.Sprint(first)
		if end > first+1 && width > 0 {
			index += " + " + b.divide(fmt.Sprintf("(%s - (%d))", instant, e[first]), width)
		}
		if end == len(e)-1 {
			return caseOf(branches, bigint(index))
		}
		branches = append(branches, fmt.Sprintf("WHEN %s < %d THEN %s", instant, e[end], bigint(index)))
		first = end
	}
}
