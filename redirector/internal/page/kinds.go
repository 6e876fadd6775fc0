package page

import "net/http"

// Kind is one of the pages. Its heading and text are the words <name>.title and <name>.body.
type Kind struct {
	status int
	name   string
	asks   asking
	// problem is the key of what was wrong with the password.
	problem string
}

// asking is what a page's form asks for.
type asking int

const (
	noForm asking = iota
	aPress
	aPassword
)

// The pages of a visit that went wrong or was held back.
var (
	NotFound    = Kind{status: http.StatusNotFound, name: "not_found"}
	Gone        = Kind{status: http.StatusGone, name: "gone"}
	Unavailable = Kind{status: http.StatusServiceUnavailable, name: "unavailable"}
	Broken      = Kind{status: http.StatusInternalServerError, name: "broken"}
	BadRequest  = Kind{status: http.StatusBadRequest, name: "bad_request"}
	TooLarge    = Kind{status: http.StatusRequestHeaderFieldsTooLarge, name: "too_large"}
	WrongMethod = Kind{status: http.StatusMethodNotAllowed, name: "wrong_method"}
	// PeopleOnly is what a bot gets from a link with a click limit.
	PeopleOnly = Kind{status: http.StatusOK, name: "people_only"}
	// Confirm is what such a link shows to a visitor who looks like a bot and may not be one. It has a button.
	Confirm        = Kind{status: http.StatusOK, name: "confirm", asks: aPress}
	Locked         = Kind{status: http.StatusOK, name: "locked", asks: aPassword}
	WrongPassword  = Kind{status: http.StatusForbidden, name: "locked", asks: aPassword, problem: "wrong_password"}
	TooManyGuesses = Kind{status: http.StatusTooManyRequests, name: "locked", asks: aPassword, problem: "too_many_guesses"}
)

// The pages of /slug+: where the link leads, or that it does not say.
var (
	Peek    = Kind{status: http.StatusOK, name: "peek"}
	Private = Kind{status: http.StatusOK, name: "private"}
)
