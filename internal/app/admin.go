package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/hoptrail/hoptrail/internal/pace"
	"github.com/hoptrail/hoptrail/redirector"
)

const checkTimeout = 2 * time.Second

// admin is the listener for health, metrics and the API. It opens before any store, so that a process that waits for a
// server is alive, is not ready, and says why.
type admin struct {
	// awaited names the server that the start is waiting for.
	awaited atomic.Value
	ready   atomic.Bool
	// The fields below are set before ready is.
	app   http.Handler
	needs []need
	// trouble describes a stage of this process that is stuck or losing clicks. It makes the process not ready, unless
	// redirectsOnly is set: a load balancer must go on sending visitors to a redirector whose clicks merely wait.
	trouble       func() string
	redirectsOnly bool
	// drains finish the requests of each server that answers for the admin listener.
	drains []func() error
}

// need is a server without which a role cannot do its job.
type need struct {
	server string
	ping   func(context.Context) error
}

// runService opens the admin listener and the link store, lets start set up a role, and waits for the end. What
// start writes reaches out only once the process is ready, since a script may act on it at once.
func (n *node) runService(ctx context.Context, out io.Writer, start func(a *admin, out io.Writer) error) (err error) {
	defer func() {
		// A service that is asked to stop while it starts has not failed.
		if errors.Is(err, context.Canceled) {
			err = nil
		}
		err = errors.Join(err, n.stop())
	}()
	n.serving = true
	a := &admin{app: http.NotFoundHandler()}
	a.awaited.Store("the link store")
	if err := n.startAdmin(ctx, a); err != nil {
		return err
	}
	// Requests drain before the stores that they use are closed.
	defer func() {
		for _, drain := range a.drains {
			err = errors.Join(err, drain())
		}
	}()
	if err := n.open(ctx); err != nil {
		return err
	}
	if len(n.settings.Adopt) > 0 {
		n.log.Warn("leave --adopt out after this start, or a later loss will pass unnoticed")
	}
	a.trouble = n.monitor.OwnTrouble
	a.awaited.Store("the start to finish")
	var greeting bytes.Buffer
	if err := start(a, &greeting); err != nil {
		return err
	}
	for flag, listener := range n.chosen {
		n.log.Info("listening on a free port", "flag", flag, "address", listener.Addr())
	}
	a.ready.Store(true)
	fmt.Fprint(out, &greeting)
	return n.wait(ctx)
}

// adminConnections returns how many connections each of the dashboard's servers may hold.
func (n *node) adminConnections() (int, error) {
	if hasSpool := n.settings.Redirector.SpoolSize > 0; !hasSpool {
		return math.MaxInt, nil
	}
	spare, err := redirector.SpareConnections()
	if n.settings.HTTPS.Listen != "" {
		spare = max(1, spare/2)
	}
	return spare, err
}

func (n *node) startAdmin(ctx context.Context, a *admin) error {
	connections, err := n.adminConnections()
	if err != nil {
		return err
	}
	listener, err := n.listen(ctx, "--admin-listen", n.settings.Addresses.AdminListen)
	if err != nil {
		return err
	}
	n.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("/", a.onceReady(func(w http.ResponseWriter, r *http.Request) { a.app.ServeHTTP(w, r) }))
	// Anyone may ask for the metrics, and a compressor would cost each caller more memory than they do.
	mux.Handle("GET /metrics", promhttp.HandlerFor(n.metrics, promhttp.HandlerOpts{DisableCompression: true}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "alive") })
	mux.Handle("GET /readyz", a.onceReady(a.check))
	server, listener := pace.NewServer(mux, listener, connections)
	a.drains = append(a.drains, n.serveHTTP("admin listener", server, listener))
	return nil
}

// serveHTTP runs a server until drain has finished its requests.
func (n *node) serveHTTP(name string, server *http.Server, listener net.Listener) (drain func() error) {
	n.start(name, func(context.Context) error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return func() error {
		draining, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if server.Shutdown(draining) != nil {
			return server.Close()
		}
		return nil
	}
}

func (a *admin) onceReady(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !a.ready.Load() {
			w.Header().Set("Retry-After", "1")
			http.Error(w, fmt.Sprint("waiting for ", a.awaited.Load()), http.StatusServiceUnavailable)
			return
		}
		next(w, r)
	}
}

// check names a missing server and gives no detail, since anyone may ask.
func (a *admin) check(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), checkTimeout)
	defer cancel()
	for _, need := range a.needs {
		if need.ping(ctx) != nil {
			http.Error(w, "waiting for "+need.server, http.StatusServiceUnavailable)
			return
		}
	}
	switch trouble := a.trouble(); {
	case trouble == "":
		fmt.Fprintln(w, "ready")
	case a.redirectsOnly:
		fmt.Fprintln(w, "ready, but", trouble)
	default:
		http.Error(w, trouble, http.StatusServiceUnavailable)
	}
}
