//go:build amd64 || arm64

package redirector

import (
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"
)

// stream reads and writes a socket as its net.Conn would, with the same poller and deadlines, but more cheaply: recv and
// send skip the kernel's file layer, and since they never block, the scheduler need not be told of them.
type stream struct {
	socket syscall.RawConn
	// attempt is bound once, so that a call allocates nothing. The fields below it are its arguments and results.
	attempt func(fd uintptr) (done bool)
	call    uintptr
	data    []byte
	moved   int
	errno   syscall.Errno
}

func streamOf(conn net.Conn) io.ReadWriter {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return conn
	}
	socket, err := tcp.SyscallConn()
	if err != nil {
		return conn
	}
	s := &stream{socket: socket}
	s.attempt = s.try
	return s
}

func (s *stream) try(fd uintptr) bool {
	moved, _, errno := syscall.RawSyscall6(s.call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(s.data))), uintptr(len(s.data)), syscall.MSG_NOSIGNAL, 0, 0)
	s.moved, s.errno = int(moved), errno
	return errno != syscall.EAGAIN
}

func (s *stream) Read(buffer []byte) (int, error) {
	s.call, s.data = syscall.SYS_RECVFROM, buffer
	switch err := s.socket.Read(s.attempt); {
	case err != nil:
		return 0, err
	case s.errno != 0:
		return 0, os.NewSyscallError("recv", s.errno)
	case s.moved == 0 && len(buffer) > 0:
		return 0, io.EOF
	}
	return s.moved, nil
}

func (s *stream) Write(data []byte) (sent int, err error) {
	for ; sent < len(data); sent += s.moved {
		s.call, s.data = syscall.SYS_SENDTO, data[sent:]
		if err := s.socket.Write(s.attempt); err != nil {
			return sent, err
		}
		if s.errno != 0 {
			return sent, os.NewSyscallError("send", s.errno)
		}
	}
	return sent, nil
}
