// Package fault describes errors whose message is safe to show to the person who caused them.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Kind says who can put an error right, and how.
type Kind int

// The kinds of fault. Any error that is not an *Error is Internal.
const (
	Internal Kind = iota
	Invalid
	NotFound
	Conflict
	Unauthenticated
	Forbidden
	TooLarge
	Throttled
	Unavailable
)

// Error is a refusal with a stable code for programs and a sentence for people.
type Error struct {
	Kind    Kind
	Code    string
	Message string
	// Field names the input at fault, when there is one.
	Field string
	// RetryAfter is how long a throttled caller should wait.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// New returns an error of the given kind.
func New(kind Kind, code, format string, args ...any) *Error {
	return &Error{Kind: kind, Code: code, Message: fmt.Sprintf(format, args...)}
}

// BadField returns an Invalid error about one input, with the code "invalid_<field>".
func BadField(field, format string, args ...any) *Error {
	err := New(Invalid, "invalid_"+field, format, args...)
	err.Field = field
	return err
}

// Missing returns a NotFound error about a thing such as "link".
func Missing(thing string) *Error {
	return New(NotFound, "not_found", "There is no such %s.", thing)
}

// KindOf returns the kind of the *Error in err's chain, or Internal when there is none.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Internal
}
