// Package rest registers API routes, checks who may call them and turns errors into problem details.
package rest

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clientip"
)

// Prefix starts the path of every route.
const Prefix = "/api/v1"

// Router is where the parts of the API add their routes.
type Router struct {
	// Engine takes the routes that are not part of the OpenAPI document.
	Engine   *gin.Engine
	API      huma.API
	Accounts *account.Service
	Proxies  clientip.Proxies
	Log      *slog.Logger

	// Observer, if set, sees the calls of every route but the GET ones.
	Observer Observer

	readers   map[string]Reader
	crossSite *http.CrossOriginProtection
}

// NewRouter returns a router that serves its OpenAPI document at /api/openapi.json.
func NewRouter(engine *gin.Engine, accounts *account.Service, proxies clientip.Proxies, log *slog.Logger) *Router {
	config := huma.DefaultConfig("Hoptrail", "1")
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.Formats = jsonFormats()
	config.Components.SecuritySchemes = securitySchemes()
	return &Router{
		Engine: engine, API: humagin.New(engine, config), Accounts: accounts, Proxies: proxies, Log: log,
		readers: map[string]Reader{}, crossSite: http.NewCrossOriginProtection(),
	}
}

// Caller is who made a request, and from where. The Actor of a Public route is the zero value.
type Caller struct {
	account.Actor
	IP netip.Addr
}

type callerKey struct{}

// Handle adds a route, whose path is given without Prefix. Access is checked before the request's body is read.
func Handle[In, Out any](r *Router, access Access, op huma.Operation, handler func(context.Context, Caller, *In) (*Out, error)) {
	handler = observed(r, op, handler)
	op.Path = Prefix + op.Path
	documentAccess(&op, access)
	op.Middlewares = append(huma.Middlewares{r.guard(access)}, op.Middlewares...)
	huma.Register(r.API, op, func(ctx context.Context, in *In) (*Out, error) {
		caller, _ := ctx.Value(callerKey{}).(Caller)
		out, err := handler(ctx, caller, in)
		if err != nil {
			return nil, r.Problem(ctx, op.OperationID, err)
		}
		return out, nil
	})
}

func (r *Router) guard(access Access) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c := humagin.Unwrap(ctx)
		actor, err := r.admit(c.Request, access)
		if err != nil {
			r.Problem(ctx.Context(), ctx.Operation().OperationID, err).Write(c.Writer)
			return
		}
		ip := r.ClientIP(c.Request)
		ctx = huma.WithContext(ctx, account.WithDevice(ctx.Context(), account.Device{IP: ip, Agent: c.Request.UserAgent()}))
		next(huma.WithValue(ctx, callerKey{}, Caller{Actor: actor, IP: ip}))
	}
}

// ClientIP returns the address of a request's client.
func (r *Router) ClientIP(req *http.Request) netip.Addr {
	peer, _ := clientip.Parse(req.RemoteAddr)
	return r.Proxies.Client(peer, strings.Join(req.Header.Values("X-Forwarded-For"), ","))
}

// Problem translates an error, and logs it if the cause is on the server.
func (r *Router) Problem(ctx context.Context, operation string, err error) *Problem {
	problem := ProblemOf(err)
	if problem.Status >= http.StatusInternalServerError && ctx.Err() == nil {
		r.Log.Error("request failed", "operation", operation, "error", err)
	}
	return problem
}

// Reply is a response with a JSON body.
type Reply[T any] struct{ Body T }

// List is a page of items.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Pass it as cursor for the next page. Null on the last page."`
}

// ListOf returns a page that shows each of the things. next is empty on the last page.
func ListOf[Thing, T any](things []Thing, next string, show func(Thing) T) *Reply[List[T]] {
	list := List[T]{Items: make([]T, len(things))}
	for i, thing := range things {
		list.Items[i] = show(thing)
	}
	if next != "" {
		list.NextCursor = &next
	}
	return &Reply[List[T]]{Body: list}
}

// ID returns an id as the API shows it.
func ID(id int64) string { return strconv.FormatInt(id, 10) }

// ParseID reads an id. Text that is no id gives -1, which nothing has, so that it is answered like any unknown id.
func ParseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 {
		return -1
	}
	return id
}
