package alert

import (
	"math"
	"slices"
	"time"
)

const (
	// An hour is compared with the same hour of up to historyDays earlier days. With leastWeeks of history only the
	// same weekday counts, and with less than leastDays nothing is usual yet.
	historyDays = 56
	leastWeeks  = 4
	leastDays   = 7
	// An hour is far from the usual at timesUsual times or a timesUsual-th of it, if the two differ by leastChange
	// clicks, and if it also lies timesEdge beyond the earlier hours.
	timesUsual  = 4
	leastChange = 30
	timesEdge   = 2
)

// hourEdges returns the bounds of an hour on each earlier day, oldest first, and then its own. Counting days in the zone
// keeps nine o'clock at nine when the clocks change.
func hourEdges(start time.Time, zone *time.Location) (edges []time.Time) {
	for days := historyDays; days > 0; days-- {
		// A zone can skip a whole day, which then has an empty hour.
		from := start.In(zone).AddDate(0, 0, -days)
		if len(edges) > 0 && from.Before(edges[len(edges)-1]) {
			from = edges[len(edges)-1]
		}
		edges = append(edges, from, from.Add(time.Hour))
	}
	return append(edges, start, start.Add(time.Hour))
}

// judge takes the clicks between each two of hourEdges. It returns the last hour's, what is usual, and a kind if the
// two are far apart.
func judge(volume []int64) (kind Kind, clicks, usual int64) {
	last := len(volume) - 1
	clicks = volume[last]
	// The days before the first click were not quiet. They were before the workspace was in use.
	first := slices.IndexFunc(volume, func(n int64) bool { return n > 0 })
	days := (last - first) / 2
	if first < 0 || days < leastDays {
		return "", clicks, 0
	}
	step := 1
	if days >= 7*leastWeeks {
		step = 7
	}
	var earlier []int64
	for back := step; back <= days; back += step {
		earlier = append(earlier, volume[last-2*back])
	}
	slices.Sort(earlier)
	n := len(earlier)
	usual = int64(math.Round(float64(earlier[(n-1)/2]+earlier[n/2]) / 2))
	// One past surge or outage must not hide the next. Among all days, though, the highest may be a weekly mailing.
	lowest, highest := earlier[0], earlier[n-1]
	if step == 7 && n > leastWeeks {
		lowest, highest = earlier[1], earlier[n-2]
	}
	switch {
	case clicks >= timesUsual*usual && clicks >= usual+leastChange && clicks >= timesEdge*highest:
		kind = TrafficHigh
	case timesUsual*clicks <= usual && clicks <= usual-leastChange && timesEdge*clicks < lowest:
		kind = TrafficLow
	}
	return kind, clicks, usual
}
