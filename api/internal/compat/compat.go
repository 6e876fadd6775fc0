// Package compat serves the APIs of YOURLS and Bitly, so that their clients work unchanged. It only translates: the
// rules are those of packages link and stats.
package compat

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/pace"
	"github.com/hoptrail/hoptrail/internal/stats"
)

const maxBody = 1 << 20

type routes struct {
	router *rest.Router
	links  *link.Service
	stats  *stats.Service
}

// Mount adds /yourls-api.php and the routes under /v4.
func Mount(r *rest.Router, links *link.Service, statistics *stats.Service) {
	h := routes{r, links, statistics}
	r.Engine.Match([]string{http.MethodGet, http.MethodPost}, "/yourls-api.php", h.yourls)
	r.Engine.POST("/v4/shorten", h.bitly((*call).createBitlink))
	r.Engine.POST("/v4/bitlinks", h.bitly((*call).createBitlink))
	r.Engine.POST("/v4/expand", h.bitly((*call).expandBitlink))
	r.Engine.GET("/v4/bitlinks/*id", h.bitly((*call).readBitlink))
	r.Engine.GET("/v4/user", h.bitly((*call).bitlyUser))
	r.Engine.GET("/v4/groups", h.bitly((*call).bitlyGroups))
	r.Engine.GET("/v4/groups/:guid", h.bitly((*call).bitlyGroup))
}

// call is one request whose key has been accepted.
type call struct {
	routes
	ctx       context.Context
	request   *http.Request
	actor     account.Actor
	directory *link.Directory
}

// admit takes only a key, and never a cookie, because YOURLS creates links on a GET that any site could send.
func (h routes) admit(c *gin.Context, key string) (*call, error) {
	ctx := c.Request.Context()
	if key == "" {
		return nil, fault.New(fault.Unauthenticated, "unauthenticated", "Send an API key.")
	}
	actor, err := h.router.Authenticate(ctx, account.Credentials{Key: key})
	if err != nil {
		return nil, err
	}
	if err := actor.Require(account.Members); err != nil {
		return nil, err
	}
	directory, err := h.links.Directory(ctx)
	return &call{h, ctx, c.Request, actor, directory}, err
}

// refuse translates an error, with the statuses that both products use.
func (h routes) refuse(c *gin.Context, err error) *rest.Problem {
	problem := h.router.Problem(c.Request.Context(), c.FullPath(), err)
	c.Header("Retry-After", problem.GetHeaders().Get("Retry-After"))
	switch problem.Status {
	case http.StatusUnauthorized:
		problem.Status = http.StatusForbidden
	case http.StatusUnprocessableEntity, http.StatusConflict:
		problem.Status = http.StatusBadRequest
	}
	return problem
}

// checkBody returns an error if reading a body failed because it is over the limit, or did not arrive whole.
func checkBody(readErr error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](readErr); ok {
		return fault.New(fault.TooLarge, "too_large", "The request is over the limit of %d MiB.", maxBody>>20)
	}
	if errors.Is(readErr, io.ErrUnexpectedEOF) {
		return fault.New(fault.Invalid, "invalid_request", "The request's body is cut short.")
	}
	if errors.Is(readErr, pace.ErrStalled) {
		return readErr
	}
	return nil
}

// bearer also takes a key without the word, as Bitly does.
func bearer(req *http.Request) string {
	header := req.Header.Get("Authorization")
	if scheme, key, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		header = key
	}
	return strings.TrimSpace(header)
}

// given is nil for empty text, which these APIs send for what is not set.
func given(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
