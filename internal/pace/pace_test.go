package pace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, so that the tests run on a clock that skips ahead.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

const replySize = 1 << 20

type site struct {
	t     *testing.T
	pipes pipes
	// busy counts the handlers that have not returned.
	busy atomic.Int32
}

func onSite(t *testing.T, test func(*testing.T, *site)) { onSiteOf(t, math.MaxInt, test) }

func onSiteOf(t *testing.T, connections int, test func(*testing.T, *site)) {
	synctest.Test(t, func(t *testing.T) {
		s := &site{t: t, pipes: make(pipes)}
		server, listener := NewServer(s, s.pipes, connections)
		go server.Serve(listener) //nolint:errcheck // It ends when the server is closed.
		test(t, s)
		server.Close()
		time.Sleep(time.Hour) // net/http lingers on a connection whose body it did not read.
	})
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	if r.URL.Query().Has("key") {
		Trust(r.Context())
	}
	switch r.URL.Path {
	case "/refuse":
		w.WriteHeader(http.StatusForbidden)
	case "/download":
		_, _ = w.Write(make([]byte, replySize))
	default:
		size, err := io.Copy(io.Discard, r.Body)
		_, _ = io.Copy(io.Discard, r.Body) // As an import does after a failure.
		if r.URL.Path == "/work" {
			time.Sleep(10 * Patience)
		}
		fmt.Fprint(w, size, " ", errors.Is(err, ErrStalled), " ", r.Context().Err() != nil)
	}
}

func (s *site) dial() net.Conn {
	client, server := net.Pipe()
	s.pipes <- server
	return client
}

// post sends a request that declares a body of some size, and that many bytes of it.
func post(conn net.Conn, path string, declared, sent int) net.Conn {
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: a\r\nContent-Length: %d\r\n\r\n%s", path, declared, strings.Repeat("x", sent))
	return conn
}

func (s *site) expect(conn net.Conn, want string) {
	s.t.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.t.Fatalf("want %q, got %v", want, err)
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body)
	if got := fmt.Sprint(resp.StatusCode, " ", string(text)); got != want {
		s.t.Fatalf("got %q, want %q", got, want)
	}
}

func TestABodyThatStopsIsGivenUpWhetherOrNotItIsRead(t *testing.T) {
	for path, want := range map[string]string{"/upload": "200 99 true true", "/upload?key": "200 99 true true", "/refuse": "403 "} {
		onSite(t, func(t *testing.T, s *site) {
			start, conn := time.Now(), post(s.dial(), path, 100, 99)
			s.expect(conn, want)
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) || time.Since(start) < Patience || time.Since(start) > Patience+time.Second {
				t.Errorf("%s ended with %v after %v", path, err, time.Since(start))
			}
		})
	}
}

func TestASlowUploadAndTheLongWorkAfterItFinish(t *testing.T) {
	onSite(t, func(_ *testing.T, s *site) {
		conn := post(s.dial(), "/work?key", 20, 0)
		for range 20 {
			time.Sleep(Patience - time.Second)
			fmt.Fprint(conn, "x")
		}
		s.expect(conn, "200 20 false false")
		s.expect(post(conn, "/work", 0, 0), "200 0 false false")
	})
}

func TestAReplyLastsAsLongAsItIsTaken(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		conn := post(s.dial(), "/download?key", 0, 0)
		for range 20 {
			time.Sleep(Patience - 2*time.Second)
			if _, err := io.ReadFull(conn, make([]byte, 1000)); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(Patience + 2*time.Second)
		if s.busy.Load() != 0 {
			t.Error("the handler still waits for a client that takes nothing")
		}
	})
}

func TestStrangersShareOneAllowanceAndCannotKeepOthersOut(t *testing.T) {
	const size = 1 << 20
	for name, c := range map[string]struct {
		count int
		hold  func(net.Conn)
	}{
		"bodies":  {40, func(conn net.Conn) { post(conn, "/upload", size, size-1) }},
		"replies": {40, func(conn net.Conn) { post(conn, "/download", 0, 0) }},
		"headers": {40, func(conn net.Conn) { fmt.Fprint(conn, "GET /?", strings.Repeat("x", size-100)) }},
		"silence": {1100, func(net.Conn) {}},
	} {
		onSite(t, func(t *testing.T, s *site) {
			trusted := post(s.dial(), "/upload?key", 2*size, 2*size-1)
			open := 0
			var conns []net.Conn
			for range c.count {
				time.Sleep(time.Millisecond)
				conns = append(conns, s.dial())
				c.hold(conns[len(conns)-1])
			}
			time.Sleep(time.Millisecond)
			for _, conn := range conns {
				// A pipe refuses a deadline once either end is closed.
				if conn.SetDeadline(time.Time{}) == nil {
					open++
				}
			}
			want := allowance / (size + connCost)
			if name == "silence" {
				want = allowance / connCost
			}
			if open != want {
				t.Errorf("%s: %d connections are open, want %d", name, open, want)
			}
			s.expect(post(s.dial(), "/upload", 100, 100), "200 100 false false")
			fmt.Fprint(trusted, "x")
			s.expect(trusted, fmt.Sprint("200 ", 2*size, " false false"))
		})
	}
}

func TestTrustAndTheCountBothEndWithTheirRequest(t *testing.T) {
	onSite(t, func(t *testing.T, s *site) {
		const size = allowance * 2 / 3
		conn := s.dial()
		for _, path := range []string{"/upload", "/upload", "/upload?key"} {
			s.expect(post(conn, path, size, size), fmt.Sprint("200 ", size, " false false"))
		}
		if _, err := post(conn, "/upload", allowance, allowance).Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("a stranger on a connection that was trusted before got %v", err)
		}
	})
}

func TestAtTheLimitANewcomerReplacesWhoHasWaitedLongestAndNeverATrustedRequest(t *testing.T) {
	onSiteOf(t, 3, func(t *testing.T, s *site) {
		working := post(s.dial(), "/work?key", 1, 1)
		var idle []net.Conn
		for range 3 {
			time.Sleep(time.Second)
			conn := post(s.dial(), "/upload?key", 1, 1)
			s.expect(conn, "200 1 false false")
			idle = append(idle, conn)
		}
		start := time.Now()
		if _, err := idle[0].Read(make([]byte, 1)); !errors.Is(err, io.EOF) || time.Since(start) > 0 {
			t.Errorf("the oldest idle connection ended with %v after %v", err, time.Since(start))
		}
		s.expect(post(idle[1], "/upload?key", 2, 2), "200 2 false false")
		s.expect(working, "200 1 false false")
	})
}
