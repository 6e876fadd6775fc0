package redirector

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

const (
	// maxHeaders has room for a long referrer beside a domain's cookies. Each open connection holds a buffer this large.
	maxHeaders = 32 << 10
	maxBody    = 64 << 10
	drainTime  = 5 * time.Second
)

// port is a listener and what answers on it. open is nil unless it speaks TLS.
type port struct {
	listener net.Listener
	open     func(net.Conn) net.Conn
	handler  fasthttp.RequestHandler
}

// Serve answers visitors until ctx ends, and then finishes the requests under way. It closes the listener.
func (r *Redirector) Serve(ctx context.Context, listener net.Listener) error {
	return r.serve(ctx, port{listener: listener, handler: r.handle})
}

// serve answers on a plain port, and on any HTTPS port that follows it.
func (r *Redirector) serve(ctx context.Context, ports ...port) error {
	files, err := fileLimit()
	if err != nil {
		for _, p := range ports {
			err = errors.Join(err, p.listener.Close())
		}
		return err
	}
	limit := newLimiter(ports[0].listener, connectionLimit(files))
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		r.links.Follow(ctx)
		return nil
	})
	for _, p := range ports {
		server, listener := r.newServer(p.handler), net.Listener(limit)
		if p.open != nil {
			listener = limit.beside(p.listener, p.open)
		}
		tasks.Go(func() error { return cmp.Or(server.Serve(listener), errStopped) })
		tasks.Go(func() error {
			<-ctx.Done()
			draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
			defer cancel()
			if err := server.ShutdownWithContext(draining); err != nil {
				r.config.Log.Warn("some visitors' connections were still open at shutdown", "error", err)
			}
			listener.Close() // Shutdown does not, if it comes before Serve has begun.
			return nil
		})
	}
	if err := tasks.Wait(); !errors.Is(err, errStopped) {
		return err
	}
	return nil
}

// errStopped stops the other tasks when a port has closed without a failure.
var errStopped = errors.New("the port has closed")

func (r *Redirector) newServer(handler fasthttp.RequestHandler) *fasthttp.Server {
	return &fasthttp.Server{
		Handler:            handler,
		ErrorHandler:       r.refuse,
		ReadBufferSize:     maxHeaders,
		MaxRequestBodySize: maxBody,

		CloseOnShutdown:              true,
		DisablePreParseMultipartForm: true,
		LazyRequestTime:              true,
		NoDefaultContentType:         true,
		NoDefaultServerHeader:        true,
		// Its messages are about single clients, and would otherwise quote their requests.
		SecureErrorLogMessage: true,
		Logger:                slog.NewLogLogger(r.config.Log.Handler(), slog.LevelDebug),
	}
}

// refuse answers a request that fasthttp could not read.
func (r *Redirector) refuse(c *fasthttp.RequestCtx, err error) {
	kind := page.BadRequest
	if _, ok := errors.AsType[*fasthttp.ErrSmallBuffer](err); ok {
		kind = page.TooLarge
	}
	page.Write(c, kind, "")
	r.metrics.answered(c.Response.StatusCode())
}
