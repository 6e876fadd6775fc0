package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
)

// listen opens the address that a flag names.
func (n *node) listen(ctx context.Context, flag, address string) (net.Listener, error) {
	if listener, open := n.chosen[flag]; open {
		return listener, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs the right CAP_NET_BIND_SERVICE, which deploy/hoptrail.service gives, or choose another address with %s", err, flag)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// choosePort opens an address that leaves its port to the system, and writes the port into it, since public addresses
// are made from it. Any other address stays closed until its service can answer.
func (n *node) choosePort(ctx context.Context, flag string, address *string) error {
	host, port, err := splitAddress(flag, *address)
	if err != nil || port != 0 {
		return err
	}
	listener, err := n.listen(ctx, flag, *address)
	if err != nil {
		return err
	}
	n.chosen[flag] = listener
	*address = net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return nil
}

// splitAddress reads an address as a listener does: its port may be a service's name, or empty for 0.
func splitAddress(flag, address string) (host string, port int, err error) {
	host, service, err := net.SplitHostPort(address)
	if err == nil {
		port, err = net.LookupPort("tcp", service)
	}
	if err != nil {
		return "", 0, fmt.Errorf("%s: cannot listen on %q: write it as host:port", flag, address)
	}
	return host, port, nil
}
