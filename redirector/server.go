package redirector

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/redirector/internal/page"
)

const (
	// maxHeaders has room for a long referrer beside a domain's cookies. Each open connection holds a buffer this large.
	maxHeaders = 32 << 10
	maxBody    = 64 << 10
	drainTime  = 5 * time.Second
)

// Serve answers visitors until ctx ends, and then finishes the requests under way. It closes the listener.
func (r *Redirector) Serve(ctx context.Context, listener net.Listener) error {
	files, err := fileLimit()
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &fasthttp.Server{
		Handler:            r.handle,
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
	ctx, stop := context.WithCancel(ctx)
	var tasks sync.WaitGroup
	var failure error
	tasks.Go(func() { r.links.Follow(ctx) })
	tasks.Go(func() {
		defer stop()
		failure = server.Serve(newLimiter(listener, connectionLimit(files)))
	})

	<-ctx.Done()
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if err := server.ShutdownWithContext(draining); err != nil {
		r.config.Log.Warn("some visitors' connections were still open at shutdown", "error", err)
	}
	listener.Close() // Shutdown does not, if it comes before Serve has begun.
	tasks.Wait()
	return failure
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
