package freshness

// Tally is a count of dropped clicks that only rises, and that outlives the process. Any number of runs may report it,
// and their highest figure is the right one. So it does not matter if a run ends before it can report.
type Tally struct {
	ID      string
	Dropped int64
}

// dropped adds up the clicks that all runs have lost. A run's own count is part of its tally, if it has one.
func dropped(reports []Report) (clicks int64) {
	tallies := map[string]int64{}
	for _, r := range reports {
		if r.Tally.ID == "" {
			clicks += r.Dropped
		} else {
			tallies[r.Tally.ID] = max(tallies[r.Tally.ID], r.Tally.Dropped)
		}
	}
	for _, count := range tallies {
		clicks += count
	}
	return clicks
}
