package stats

import "time"

// StaleDay is a UTC day of one workspace that has been written to since its rollup was built.
type StaleDay struct {
	Workspace int64
	Start     time.Time
	// Stamp changes with every write to the day.
	Stamp int64
	// Settled is true when no write to the day is under way.
	Settled bool
	// Quiet is the time since the last write.
	Quiet time.Duration
}
