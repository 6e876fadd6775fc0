package freshness

// Tally is a count of dropped clicks that only rises, and that outlives the process. Any number of runs may report it,
// and their highest figure is the right one. So it does not matter if a run ends before it can report.
type Tally struct {
	ID      string
	Dropped int64
}
