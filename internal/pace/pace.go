// Package pace keeps slow and stalled HTTP clients from holding a server. A body or a reply may take as long as it
// keeps moving, and all callers who have shown no credentials share one allowance of memory.
package pace

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

const (
	// Patience is how long a request's body, or a reply, may stand still.
	Patience   = 30 * time.Second
	headerTime = 10 * time.Second
	idleTime   = 2 * time.Minute
)

// ErrStalled is what reading a request's body returns once it has stood still for Patience.
var ErrStalled = fmt.Errorf("the request's body stopped arriving: %w", os.ErrDeadlineExceeded)

type connKey struct{}

// NewServer returns a server for the handler, and the listener on which it must serve. It holds at most so many connections.
// TLS goes on top of that listener, since a TLS connection cannot go on after a write has timed out.
func NewServer(handler http.Handler, listener net.Listener, connections int) (*http.Server, net.Listener) {
	return &http.Server{
		Handler: watch(handler), ReadHeaderTimeout: headerTime, IdleTimeout: idleTime,
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, paced(c))
		},
		ConnState: func(c net.Conn, state http.ConnState) {
			if c := paced(c); state == http.StateIdle {
				c.strangers.endRequest(c)
			}
		},
	}, acceptor{listener, &strangers{held: map[*conn]*holding{}, open: map[*conn]time.Time{}, places: connections}}
}

func paced(c net.Conn) *conn {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	return c.(*conn)
}

// Trust takes a request whose credentials were accepted out of the shared allowance.
func Trust(ctx context.Context) {
	if c, ok := ctx.Value(connKey{}).(*conn); ok {
		c.strangers.release(c)
	}
}

func watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Body != http.NoBody {
			b := &body{ReadCloser: r.Body, control: http.NewResponseController(w)}
			// net/http waits for a body that the handler leaves unread, so the deadline starts now.
			b.renew()
			// It also goes by the type of its own request's body, so the handler gets a copy.
			r = r.WithContext(r.Context())
			r.Body = b
		}
		next.ServeHTTP(reply{w, r.Context().Value(connKey{}).(*conn)}, r)
	})
}

// body gives each read a deadline of its own.
type body struct {
	io.ReadCloser
	control *http.ResponseController
	// ended is set at the body's end. A deadline after that would cancel a handler that is still at work.
	ended error
}

func (b *body) Read(p []byte) (n int, err error) {
	if b.ended != nil {
		return 0, b.ended
	}
	b.renew()
	if n, b.ended = b.ReadCloser.Read(p); os.IsTimeout(b.ended) {
		b.ended = ErrStalled
	}
	return n, b.ended
}

func (b *body) renew() {
	_ = b.control.SetReadDeadline(time.Now().Add(Patience)) // It fails only on a closed connection, as the read will.
}

// reply counts what a handler writes. The connection would see it only a buffer at a time, while the handler holds it all.
type reply struct {
	http.ResponseWriter
	conn *conn
}

func (r reply) Write(p []byte) (int, error) {
	r.conn.strangers.charge(r.conn, len(p))
	return r.ResponseWriter.Write(p)
}

// Flush implements http.Flusher, which gin asks for by type.
func (r reply) Flush() { r.ResponseWriter.(http.Flusher).Flush() }

// Unwrap serves http.ResponseController.
func (r reply) Unwrap() http.ResponseWriter { return r.ResponseWriter }
