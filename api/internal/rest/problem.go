package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/pace"
)

// Problem is an error as RFC 9457 problem details.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code" doc:"Stable, for programs to tell problems apart."`
	Detail string `json:"detail" doc:"Names the cause, for people."`
	Field  string `json:"field,omitempty" doc:"The input at fault, when there is one."`

	retryAfter int
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return "application/problem+json" }

// GetHeaders implements huma.HeadersError.
func (p *Problem) GetHeaders() http.Header {
	headers := http.Header{}
	if p.retryAfter > 0 {
		headers.Set("Retry-After", strconv.Itoa(p.retryAfter))
	}
	if p.Status == http.StatusUnauthorized {
		headers.Set("WWW-Authenticate", "Bearer")
	}
	return headers
}

// Write sends the problem as a whole response.
func (p *Problem) Write(w http.ResponseWriter) {
	for name, values := range p.GetHeaders() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", p.ContentType(""))
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // It fails only when the client has gone.
}

var statuses = map[fault.Kind]int{
	fault.Internal:        http.StatusInternalServerError,
	fault.Invalid:         http.StatusUnprocessableEntity,
	fault.NotFound:        http.StatusNotFound,
	fault.Conflict:        http.StatusConflict,
	fault.Unauthenticated: http.StatusUnauthorized,
	fault.Forbidden:       http.StatusForbidden,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.Throttled:       http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

// ProblemOf translates an error. Only a fault's message is shown.
func ProblemOf(err error) *Problem {
	if errors.Is(err, pace.ErrStalled) {
		return StatusProblem(http.StatusRequestTimeout, fmt.Sprintf("Nothing of the request's body arrived for %.0f seconds.", pace.Patience.Seconds()))
	}
	f, ok := errors.AsType[*fault.Error](err)
	if !ok {
		f = fault.New(fault.Internal, "internal", "Something went wrong on the server. Its log has the cause.")
		if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
			f = fault.New(fault.Unavailable, "store_unavailable", "A database does not answer. Try again shortly.")
		} else if fault.DiskFull(err) {
			f = fault.New(fault.Unavailable, "disk_full", "The server's disk is full, so this was not saved. Try again once there is room.")
		}
	}
	status := statuses[f.Kind]
	return &Problem{
		Title: http.StatusText(status), Status: status, Code: f.Code, Detail: f.Message, Field: f.Field,
		retryAfter: int(math.Ceil(f.RetryAfter.Seconds())),
	}
}

// StatusProblem returns the problem for a request that never reached a handler. It leaves out the values that huma
// reports with its findings, since one may be a password.
func StatusProblem(status int, message string, findings ...error) *Problem {
	title := http.StatusText(status)
	p := &Problem{Title: title, Status: status, Code: strings.ReplaceAll(strings.ToLower(title), " ", "_"), Detail: message}
	var causes []string
	for _, finding := range findings {
		if detail, ok := errors.AsType[*huma.ErrorDetail](finding); ok {
			_, field, _ := strings.Cut(detail.Location, ".")
			if p.Field == "" {
				p.Field = field
			}
			causes = append(causes, detail.Location+": "+detail.Message)
		}
	}
	if len(causes) > 0 {
		p.Code, p.Detail = "invalid_request", strings.Join(causes[:min(len(causes), 10)], "; ")
	}
	return p
}

// huma offers these two settings only as package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = func(status int, message string, findings ...error) huma.StatusError {
		return StatusProblem(status, message, findings...)
	}
}
