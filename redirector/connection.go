package redirector

import (
	"net"
	"net/netip"

	"github.com/hoptrail/hoptrail/pkg/clientip"
)

// acceptor hands out connections.
type acceptor struct{ net.Listener }

func (a acceptor) Accept() (net.Conn, error) {
	conn, err := a.Listener.Accept()
	if err != nil {
		return nil, err
	}
	peer, _ := clientip.Parse(conn.RemoteAddr().String()) // A click may have no address.
	return &connection{Conn: conn, peer: peer}, nil
}

// connection carries one request at a time.
type connection struct {
	net.Conn
	peer netip.Addr
	// visit is reused by each request.
	visit visit
}

// Read turns control bytes into spaces, as HTTP allows. fasthttp would refuse the visitor over one in any header.
func (c *connection) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	for i, b := range buffer[:n] {
		if (b < ' ' && b != '\r' && b != '\n' && b != '\t') || b == 0x7f {
			buffer[i] = ' '
		}
	}
	return n, err
}
