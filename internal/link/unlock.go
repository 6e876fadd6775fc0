package link

import "time"

// RepeatWindow is how long a password form that is sent again counts as the same visit.
const RepeatWindow = 30 * time.Second

// Gate says who may pass once the password is right.
type Gate int

// The gates.
const (
	// Open lets everyone through.
	Open Gate = iota
	// Limited lets a visitor through if the link has a click left, and uses it.
	Limited
	// Closed is a link that has expired or is used up.
	Closed
)

// Unlock is a form that was sent with the right password, or at a Closed gate perhaps with none.
type Unlock struct {
	Link int64
	// Form is the same for two requests only if one visitor sent one form twice.
	Form string
	At   time.Time
	Gate Gate
}

// Admission is the answer to an Unlock.
type Admission struct {
	Admitted bool
	// Repeat is true if the form was sent before. The answer is then the one that the first request got.
	Repeat bool
	// ClickID is the signed id of the first request's click, once that is known, on a link that passes it on.
	ClickID string
}
