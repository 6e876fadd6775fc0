package redirector

import (
	"errors"
	"net"
	"net/netip"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hoptrail/hoptrail/internal/clientip"
)

// A connection has at least idleTime after each answer to finish its next request and take that answer. One deadline,
// moved once in renewEvery, stands in for fasthttp's three timeouts, which set three timers for each request.
const (
	idleTime   = time.Minute
	renewEvery = time.Second
)

// acceptor hands out connections.
type acceptor struct{ net.Listener }

func (a acceptor) Accept() (net.Conn, error) {
	conn, err := a.Listener.Accept()
	// fasthttp would stop serving for good when a burst of visitors uses up the process's files.
	for errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.ENOMEM) {
		time.Sleep(50 * time.Millisecond)
		conn, err = a.Listener.Accept()
	}
	if err != nil {
		return nil, err
	}
	peer, _ := clientip.Parse(conn.RemoteAddr().String()) // A click may have no address.
	c := &connection{Conn: conn, peer: peer}
	c.renew()
	return c, nil
}

// connection carries one request at a time.
type connection struct {
	net.Conn
	// encrypted is the socket beneath Conn on the HTTPS port, and nil on the plain one.
	encrypted net.Conn
	peer      netip.Addr
	renewed   time.Time
	// activeAt is renewed in Unix nanoseconds, for the limiter to read from its own goroutine. closed, if set, tells the
	// limiter that the connection has ended.
	activeAt atomic.Int64
	closed   func()
	// visit is reused by each request.
	visit visit
}

// withoutControls maps each byte to itself, or a control byte to a space. Testing each byte instead costs twice as much,
// since the processor cannot foresee where lines end.
var withoutControls = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b)
		if (b < ' ' && b != '\r' && b != '\n' && b != '\t') || b == 0x7f {
			table[b] = ' '
		}
	}
	return table
}()

// Read turns control bytes into spaces, as HTTP allows. fasthttp would refuse the visitor over one in any header.
func (c *connection) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	read := buffer[:n]
	for i, b := range read {
		read[i] = withoutControls[b]
	}
	return n, err
}

func (c *connection) Write(answer []byte) (int, error) {
	if time.Since(c.renewed) >= renewEvery {
		c.renew()
	}
	return c.Conn.Write(answer)
}

func (c *connection) Close() error {
	if c.closed != nil {
		defer c.closed()
	}
	return c.Conn.Close()
}

func (c *connection) renew() {
	c.renewed = time.Now()
	c.activeAt.Store(c.renewed.UnixNano())
	_ = c.SetDeadline(c.renewed.Add(renewEvery + idleTime)) // It fails only on a closed connection, as the next read will.
}
