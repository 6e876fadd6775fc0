//go:build !linux || !(amd64 || arm64)

package redirector

import (
	"io"
	"net"
)

func streamOf(conn net.Conn) io.ReadWriter { return conn }
