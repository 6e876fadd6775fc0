// Package tlsport shares one HTTPS port between short links and the dashboard. The two have servers of their own, so a
// connection goes to one of them, whole, by the name that its client asks for.
package tlsport

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// handOverTime is how long a connection waits for the dashboard's server to take it.
const handOverTime = 5 * time.Second

// Port opens the connections of short links, and is the listener of the dashboard's. Those are still encrypted.
type Port struct {
	links *tls.Config
	// isDashboard is nil if the port serves links alone.
	isDashboard func(name string) bool
	address     net.Addr

	handed chan net.Conn
	closed chan struct{}
	close  sync.Once
}

// New returns the port at an address. isDashboard is given the name that a client asks for, and may be nil.
func New(address net.Addr, links *tls.Config, isDashboard func(name string) bool) *Port {
	return &Port{links: links, isDashboard: isDashboard, address: address, handed: make(chan net.Conn), closed: make(chan struct{})}
}

// Open returns the plain text of an accepted connection. Its first Read does the handshake, so Open never waits. If the
// client wants the dashboard, that Read passes the connection on and reports its end.
func (p *Port) Open(raw net.Conn) net.Conn {
	if p.isDashboard == nil {
		return tls.Server(raw, p.links)
	}
	c := &undecided{port: p, raw: &rewound{Conn: raw}}
	c.Conn = tls.Server(c.raw, p.links)
	return c
}

// Accept implements net.Listener.
func (p *Port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.handed:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// Close implements net.Listener. Links are still served.
func (p *Port) Close() error {
	p.close.Do(func() { close(p.closed) })
	return nil
}

// Addr implements net.Listener.
func (p *Port) Addr() net.Addr { return p.address }

func (p *Port) handOver(conn net.Conn) {
	_ = conn.SetDeadline(time.Time{}) // The dashboard's server sets its own.
	select {
	case p.handed <- conn:
	case <-p.closed:
		conn.Close()
	case <-time.After(handOverTime):
		conn.Close()
	}
}

// undecided is a connection that belongs to the links until its first bytes say otherwise.
type undecided struct {
	net.Conn
	port    *Port
	raw     *rewound
	decided bool
	// gone is set once the connection is the dashboard's, and so no longer ours to close.
	gone atomic.Bool
}

func (c *undecided) Read(buffer []byte) (int, error) {
	if !c.decided {
		c.decided = true
		if name, asked := c.raw.peekName(); asked && c.port.isDashboard(name) {
			c.gone.Store(true)
			c.port.handOver(c.raw)
		}
	}
	if c.gone.Load() {
		return 0, io.EOF
	}
	return c.Conn.Read(buffer)
}

func (c *undecided) Close() error {
	if c.gone.Load() {
		return nil
	}
	return c.Conn.Close()
}

// rewound is a connection whose first bytes are read twice.
type rewound struct {
	net.Conn
	first []byte
}

var errSeen = errors.New("the name has been seen")

// peekName lets crypto/tls read the client's greeting, which bounds its size, and stops it before it answers.
func (r *rewound) peekName() (name string, asked bool) {
	listening := &recorder{Conn: r.Conn}
	// The handshake always fails, and a bad greeting fails again in the real one.
	_ = tls.Server(listening, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		name, asked = hello.ServerName, true
		return nil, errSeen
	}}).Handshake()
	r.first = listening.read.Bytes()
	return name, asked
}

func (r *rewound) Read(buffer []byte) (int, error) {
	if len(r.first) == 0 {
		r.first = nil
		return r.Conn.Read(buffer)
	}
	n := copy(buffer, r.first)
	r.first = r.first[n:]
	return n, nil
}

// recorder keeps what is read from a connection, and sends nothing.
type recorder struct {
	net.Conn
	read bytes.Buffer
}

func (r *recorder) Read(buffer []byte) (int, error) {
	n, err := r.Conn.Read(buffer)
	r.read.Write(buffer[:n])
	return n, err
}

func (r *recorder) Write([]byte) (int, error) { return 0, errSeen }
