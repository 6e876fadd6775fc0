package pace

import (
	"errors"
	"net"
	"os"
	"time"
)

// retryEvery is how often a blocked write is tried again. The system wakes a writer only once much of the socket's
// buffer is free, which for a slow reader can take longer than Patience.
const retryEvery = time.Second

type acceptor struct {
	net.Listener
	strangers *strangers
}

func (a acceptor) Accept() (net.Conn, error) {
	accepted, err := a.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: accepted, strangers: a.strangers}
	a.strangers.admit(c)
	return c, nil
}

// conn counts what arrives, and gives up on a client that takes nothing.
type conn struct {
	net.Conn
	strangers *strangers
	// exempt is set for the rest of a trusted request, and once the connection is closed. The strangers' lock guards it.
	exempt bool
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.strangers.charge(c, n)
	}
	return n, err
}

func (c *conn) Write(p []byte) (written int, err error) {
	for moved := time.Now(); ; {
		_ = c.SetWriteDeadline(time.Now().Add(retryEvery)) // It fails only on a closed connection, as the write will.
		n, err := c.Conn.Write(p[written:])
		if written += n; n > 0 {
			moved = time.Now()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(moved) >= Patience {
			return written, err
		}
	}
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

func (c *conn) Close() error {
	c.strangers.close(c)
	return c.Conn.Close()
}
