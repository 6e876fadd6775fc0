package api

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hoptrail/hoptrail/api/internal/compat"
	"github.com/hoptrail/hoptrail/api/internal/rest"
	"github.com/hoptrail/hoptrail/internal/pace"
)

// measure labels requests with their route's pattern and never with their path, which callers choose.
func measure(metrics prometheus.Registerer) gin.HandlerFunc {
	durations := promauto.With(metrics).NewHistogramVec(prometheus.HistogramOpts{
		Name: "hoptrail_api_request_seconds", Help: "Time taken to answer API requests.", Buckets: []float64{0.01, 0.1, 1, 10},
	}, []string{"route", "status"})
	return func(c *gin.Context) {
		start := time.Now()
		c.Next()
		if route := c.FullPath(); route != "" {
			durations.WithLabelValues(c.Request.Method+" "+route, strconv.Itoa(c.Writer.Status())).Observe(time.Since(start).Seconds())
		}
	}
}

// protect keeps answers out of caches and from being read as pages, and turns a panic into a 500.
func protect(r *rest.Router) gin.HandlerFunc {
	return func(c *gin.Context) {
		c.Header("Cache-Control", "no-store")
		c.Header("X-Content-Type-Options", "nosniff")
		c.Header("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			// A download that fails midway breaks its connection, so that it cannot pass for a whole file.
			if cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way.
				panic(cause)
			}
			r.Problem(c.Request.Context(), c.FullPath(), fmt.Errorf("panic: %v\n%s", cause, debug.Stack())).Write(c.Writer)
		}()
		c.Next()
	}
}

// unrouted answers for the paths that have no route. Those that programs ask for get a 404, and the rest the dashboard.
func unrouted(dashboard http.Handler) gin.HandlerFunc {
	// This handler finishes a reply before it sends any, so a slow reader holds the compressed file and not a compressor.
	dashboard = http.TimeoutHandler(dashboard, pace.Patience, "")
	return func(c *gin.Context) {
		path := c.Request.URL.Path
		switch top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/"); {
		case top == "v4":
			compat.BitlyNotFound(c)
		case top == ".well-known", top == "yourls-api.php", top == "api" && path != "/api/docs":
			rest.StatusProblem(http.StatusNotFound, "There is no such route. /api/docs lists them.").Write(c.Writer)
		default:
			dashboard.ServeHTTP(c.Writer, c.Request)
		}
	}
}

func wrongMethod(c *gin.Context) {
	rest.StatusProblem(http.StatusMethodNotAllowed, "This route takes only "+c.Writer.Header().Get("Allow")+".").Write(c.Writer)
}
