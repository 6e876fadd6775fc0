package outbox

import (
	"errors"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// ErrFeedMoved refuses a step of a feed that another process has moved or ended meanwhile.
var ErrFeedMoved = errors.New("the feed of clicks has moved")

// Feed is a workspace's place in the click store. It exists only while one of its webhooks asks for clicks.
type Feed struct {
	Workspace int64
	// Since is where it began, and Position the time before which every click has been read, late ones apart.
	Since, Position time.Time
	// Judged is a time before which the verdict job has seen every click.
	Judged time.Time
	// Steps counts the saved steps, so that no two processes take the same one.
	Steps int64
}

// Reading is a part of the record of which clicks a feed has read in one minute. The parts add up.
type Reading struct {
	clickstore.Minute
	// PeopleIDs and BotIDs are the clicks, by the verdict with which they were read.
	PeopleIDs, BotIDs []uint64
}
