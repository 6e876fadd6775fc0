package redirector

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/valyala/fasthttp"

	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// These tests cover what cannot be brought about from outside the process. The rest are in e2e/single.

type running struct {
	store   *sqlstore.Store
	address string
	stop    func() error
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// prepare returns a redirector with the links /plain, /cold and /limited.
func prepare(t *testing.T, record func(*click.Event)) (*Redirector, *sqlstore.Store) {
	t.Helper()
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	var links []*link.Link
	for slug, limit := range map[string]int64{"plain": 0, "cold": 0, "limited": 5} {
		links = append(links, &link.Link{Workspace: 1, Domain: link.DefaultDomain, Slug: slug, Settings: link.Settings{
			URL: "https://example.com/", RedirectStatus: http.StatusFound, ForwardQuery: true, MaxClicks: limit,
		}})
	}
	must(t, store.InsertLinks(t.Context(), links, nil, link.Entry{Action: link.Created}))
	log := slog.New(slog.DiscardHandler)
	r, err := New(t.Context(), Config{
		Store: store, Record: record, Place: geo.Open(nil, t.TempDir(), log).Lookup, ProxyWatch: clientip.NewWatch(log),
		CacheBytes: 1 << 20, Log: log, Metrics: prometheus.NewRegistry(),
	})
	must(t, err)
	return r, store
}

func start(t *testing.T, record func(*click.Event)) running {
	t.Helper()
	r, store := prepare(t, record)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() {
		served <- r.Serve(ctx, listener)
		close(served)
	}()
	stop := func() error {
		cancel()
		return <-served
	}
	t.Cleanup(func() { must(t, stop()) })
	return running{store, listener.Addr().String(), stop}
}

func request(path string) string {
	return "GET " + path + " HTTP/1.1\r\nHost: x\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0\r\n" +
		"Accept-Language: de\r\nReferer: https://news.example/\r\nX-Forwarded-For: 81.2.69.142\r\n\r\n"
}

func (r running) dial(t *testing.T) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", r.address)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func (r running) ask(t *testing.T, path string) net.Conn {
	t.Helper()
	conn := r.dial(t)
	_, err := io.WriteString(conn, request(path))
	must(t, err)
	return conn
}

func expect(t *testing.T, conn net.Conn, status int) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	defer response.Body.Close()
	if response.StatusCode != status {
		t.Errorf("status %d, want %d", response.StatusCode, status)
	}
}

func TestWithoutTheStoreCachedLinksRedirectAndOthersGet503(t *testing.T) {
	t.Parallel()
	r := start(t, func(*click.Event) {})
	expect(t, r.ask(t, "/plain"), http.StatusFound)
	expect(t, r.ask(t, "/limited"), http.StatusFound)
	must(t, r.store.Close())
	for path, status := range map[string]int{"/plain": 302, "/plain/": 302, "/.health": 200, "/cold": 503, "/unknown": 503, "/limited": 503} {
		t.Run(path, func(t *testing.T) { expect(t, r.ask(t, path), status) })
	}
}

func TestAFloodOfUnknownSlugsIsHeldToItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := prepare(t, func(*click.Event) {})
		_, server := net.Pipe()
		conn, err := acceptor{&oneConnection{conn: server}}.Accept()
		must(t, err)
		defer conn.Close()
		visit := func(path string, status int, delay time.Duration) {
			t.Helper()
			var c fasthttp.RequestCtx
			c.Init2(conn, nil, false)
			must(t, c.Request.Read(bufio.NewReader(strings.NewReader(request(path)))))
			began := time.Now()
			r.handle(&c)
			if got, took := c.Response.StatusCode(), time.Since(began); got != status || took != delay {
				t.Fatalf("%s got %d after %v, want %d after %v", path, got, took, status, delay)
			}
		}
		for i := range unknownBurst {
			visit(fmt.Sprint("/unknown", i), http.StatusNotFound, 0)
		}
		visit("/plain", http.StatusFound, 0)
		visit("/one-too-many", http.StatusNotFound, floodDelay)
		for i := range unknownPerSecond * floodDelay / time.Second {
			visit(fmt.Sprint("/later", int(i)), http.StatusNotFound, 0)
		}
		visit("/too-many-again", http.StatusNotFound, floodDelay)
	})
}

func TestAPanicCostsOnlyItsOwnVisit(t *testing.T) {
	t.Parallel()
	r := start(t, func(e *click.Event) {
		if e.Query == "bug" {
			panic("a bug")
		}
	})
	expect(t, r.ask(t, "/plain?bug"), http.StatusInternalServerError)
	expect(t, r.ask(t, "/plain"), http.StatusFound)
}

func TestTheAnswerWaitsForTheRecordAndShutdownForTheAnswer(t *testing.T) {
	t.Parallel()
	recording, release := make(chan struct{}), make(chan struct{})
	var recorded atomic.Bool
	r := start(t, func(*click.Event) {
		close(recording)
		<-release
		recorded.Store(true)
	})
	conn := r.ask(t, "/plain")
	<-recording
	stopped := make(chan error, 1)
	go func() {
		err := r.stop()
		if !recorded.Load() {
			err = errors.New("the shutdown did not wait for the visit")
		}
		stopped <- err
	}()
	time.AfterFunc(200*time.Millisecond, func() { close(release) })
	expect(t, conn, http.StatusFound)
	if !recorded.Load() {
		t.Error("the redirect left before the click was recorded")
	}
	must(t, <-stopped)
}

func TestACachedPlainLinkAllocatesNothing(t *testing.T) {
	conn := start(t, func(*click.Event) {}).dial(t)
	question, answer := []byte(request("/plain")), make([]byte, 1024)
	var err error
	allocations := testing.AllocsPerRun(500, func() {
		if _, err = conn.Write(question); err == nil {
			_, err = conn.Read(answer)
		}
	})
	must(t, err)
	if !strings.HasPrefix(string(answer), fmt.Sprint("HTTP/1.1 ", http.StatusFound)) || allocations > 0 {
		t.Errorf("%v allocations for %.20q", allocations, answer)
	}
}
