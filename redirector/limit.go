package redirector

import (
	"cmp"
	"net"
	"sync"
	"time"
)

const (
	maxConnections = 50_000
	// compared is how many connections are looked at to find an idle one, since looking at all would take too long.
	compared = 32
	// evictEvery is how long a new visitor waits for one connection to end before another is asked to.
	evictEvery = 50 * time.Millisecond
)

// connectionLimit returns how many visitors may be connected. A quarter of the process's files, and at least 64, is kept
// for the spool, the stores and the admin listener.
func connectionLimit(files int) int {
	return max(1, min(maxConnections, files-max(64, files/4)))
}

// SpareConnections returns how many connections another listener of the process may hold. That is half of the files
// that visitors leave, so the spool and the stores keep the other half.
func SpareConnections() (int, error) {
	files, err := fileLimit()
	return max(1, (files-connectionLimit(files))/2), err
}

// limiter bounds the open connections. At the limit, a new visitor takes the place of one who has long been idle, so that
// idle visitors can neither use up the process's files nor keep others out.
type limiter struct {
	acceptor
	// places holds one value for each open connection.
	places chan struct{}

	mu sync.Mutex
	// open leaves out the connections that have been asked to end.
	open map[*connection]struct{}
}

func newLimiter(listener net.Listener, limit int) *limiter {
	return &limiter{acceptor: acceptor{listener}, places: make(chan struct{}, limit), open: map[*connection]struct{}{}}
}

func (l *limiter) Accept() (net.Conn, error) {
	conn, err := l.acceptor.Accept()
	if err != nil {
		return nil, err
	}
	return l.admit(conn.(*connection)), nil
}

// beside returns the listener of an HTTPS port, whose connections count against the same limit, also during their handshake.
func (l *limiter) beside(listener net.Listener, open func(net.Conn) net.Conn) net.Listener {
	return secureAcceptor{acceptor{listener}, l, open}
}

type secureAcceptor struct {
	acceptor
	limiter *limiter
	open    func(net.Conn) net.Conn
}

func (a secureAcceptor) Accept() (net.Conn, error) {
	conn, err := a.acceptor.Accept()
	if err != nil {
		return nil, err
	}
	// TLS goes beneath the connection, which must see the plain text to mend its control bytes.
	c := conn.(*connection)
	c.encrypted, c.Conn = c.Conn, a.open(c.Conn)
	return a.limiter.admit(c), nil
}

func (l *limiter) admit(c *connection) *connection {
	l.takePlace()
	c.closed = sync.OnceFunc(func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.open, c)
		<-l.places
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[c] = struct{}{}
	return c
}

func (l *limiter) takePlace() {
	select {
	case l.places <- struct{}{}:
		return
	default:
	}
	for {
		l.evict()
		select {
		case l.places <- struct{}{}:
			return
		case <-time.After(evictEvery):
		}
	}
}

// evict ends the connection that has gone longest without an answer, among some that the map picks at random.
func (l *limiter) evict() {
	l.mu.Lock()
	defer l.mu.Unlock()
	var idlest *connection
	seen := 0
	for c := range l.open {
		if idlest == nil || c.activeAt.Load() < idlest.activeAt.Load() {
			idlest = c
		}
		if seen++; seen == compared {
			break
		}
	}
	if idlest == nil {
		return
	}
	delete(l.open, idlest)
	// Only reading is shut, so a request that is under way still gets its answer. Both calls fail only on a connection
	// that has already ended.
	_ = idlest.SetWriteDeadline(time.Now().Add(time.Second))
	if tcp, ok := cmp.Or(idlest.encrypted, idlest.Conn).(*net.TCPConn); ok {
		_ = tcp.CloseRead()
	}
}
