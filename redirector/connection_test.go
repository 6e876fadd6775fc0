package redirector

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

// oneConnection is a listener that has a connection ready, once it has been out of files for some tries.
type oneConnection struct {
	net.Listener
	conn     net.Conn
	failures int
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.failures--; l.failures >= 0 {
		return nil, &net.OpError{Op: "accept", Err: os.NewSyscallError("accept4", syscall.EMFILE)}
	}
	return l.conn, nil
}

func TestRunningOutOfFilesOnlyDelaysAVisitor(t *testing.T) {
	_, server := net.Pipe()
	defer server.Close()
	_, err := acceptor{&oneConnection{conn: server, failures: 2}}.Accept()
	must(t, err)
}

func TestOnlyAnswersKeepAConnectionOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		defer client.Close()
		conn, err := acceptor{&oneConnection{conn: server}}.Accept()
		must(t, err)
		go io.Copy(io.Discard, client) //nolint:errcheck // It ends with the connection.
		for range 5 {
			time.Sleep(idleTime)
			_, err := conn.Write([]byte("answer"))
			must(t, err)
		}

		answered := time.Now()
		time.AfterFunc(idleTime/2, func() { client.Write([]byte("GET /slow")) }) //nolint:errcheck // The read below shows it.
		got, err := io.ReadAll(conn)
		if waited := time.Since(answered); string(got) != "GET /slow" || !errors.Is(err, os.ErrDeadlineExceeded) || waited != idleTime+renewEvery {
			t.Errorf("read %q, then %v after %v", got, err, waited)
		}
	})
}

func TestEveryControlByteBecomesASpaceWhereverItStands(t *testing.T) {
	for _, around := range []byte{'a', ' ', '~', 0x80, 0xff} {
		for b := range 256 {
			for at := range 11 {
				sent := bytes.Repeat([]byte{around}, 11)
				sent[at] = byte(b)
				want := bytes.Clone(sent)
				if (b < ' ' || b == 0x7f) && b != '\t' && b != '\r' && b != '\n' {
					want[at] = ' '
				}
				got := make([]byte, len(sent))
				if _, err := (&connection{Conn: replay{data: sent}}).Read(got); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("%q was read as %q, error %v", sent, got, err)
				}
			}
		}
	}
}

// replay is a connection on which some bytes have arrived.
type replay struct {
	net.Conn
	data []byte
}

func (r replay) Read(buffer []byte) (int, error) { return copy(buffer, r.data), nil }
