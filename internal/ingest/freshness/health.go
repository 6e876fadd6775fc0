// Package freshness tracks how far clicks have got on their way from the redirectors to the click store.
package freshness

import "time"

// The roles of a stage. A collector is one that reads Kafka; one that reads a spool is part of that spool's stage.
const (
	RoleSpool     = "spool"
	RoleCollector = "collector"
)

// Backlog is what one stage has taken in and not yet passed on.
type Backlog struct {
	// Bytes is the size of a spool's unconsumed records.
	Bytes int64
	// Clicks is the lag of the whole consumer group, so every collector reports the same clicks.
	Clicks int64
	// Passed changes whenever the consumer group stores clicks, also while Through stands still. It is not saved.
	Passed int64
	// Through is a time before which every click of this stage has been passed on.
	Through time.Time
	// Dropped and SetAside count, since the process started, clicks that could not be written or read.
	Dropped  int64
	SetAside int64
}

// Health is the state of the whole pipeline.
type Health struct {
	// AsOf is a time before which every click is in the statistics.
	AsOf     time.Time
	Dropped  int64
	SetAside int64
	Stages   []Stage
	// Warnings are those of the stages that are running, each once.
	Warnings []Warning
}

// Stage is the latest report of one spool or collector.
type Stage struct {
	Backlog
	Name string
	// Role is RoleSpool or RoleCollector.
	Role       string
	ReportedAt time.Time
	Trouble    Trouble
}
