package single

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// postAllButOneByte sends a request whose body lacks its last byte. The server may hang up before that.
func postAllButOneByte(t *testing.T, p *harness.Process, path, headers, body string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.AdminURL, "http://"))
	harness.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	harness.Must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: a\r\n%sContent-Length: %d\r\n\r\n%s", path, headers, len(body), body[:len(body)-1])
	return conn
}

func TestCallersWithNoKeyCannotHoldMuchOrKeepOthersOut(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.SetUp(t)
	upload := postAllButOneByte(t, p, "/api/v1/links", "Content-Type: application/json\r\nAuthorization: Bearer "+p.Key+"\r\n",
		`{"url": "https://example.com/"`+strings.Repeat(" ", 2<<20)+"}")
	p.Create(t, harness.Object{"url": "https://example.com/meanwhile"})

	// They share 32 MiB, so at most 32 of these can stay.
	var closed atomic.Int32
	for range 60 {
		conn := postAllButOneByte(t, p, "/yourls-api.php", "Content-Type: application/x-www-form-urlencoded\r\n", strings.Repeat("x", 1<<20))
		go func() {
			_, _ = io.Copy(io.Discard, conn) // A reset is an end too.
			closed.Add(1)
		}()
	}
	harness.Eventually(t, 20*time.Second, "the surplus is closed", true, func() bool { return closed.Load() >= 60-32 })
	p.Anonymous().Call(t, http.MethodPost, "/session", harness.Object{"email": harness.OwnerEmail, "password": harness.Password}).Expect(t, http.StatusOK)

	fmt.Fprint(upload, "}")
	resp, err := http.ReadResponse(bufio.NewReader(upload), nil)
	harness.Must(t, err)
	defer resp.Body.Close()
	harness.Equal(t, "the slow request with a key", resp.StatusCode, http.StatusCreated)
}

func TestAFormThatIsCutShortMakesNoLink(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	conn := postAllButOneByte(t, p, "/yourls-api.php?action=shorturl&url=example.com&signature="+p.Key, "Content-Type: application/x-www-form-urlencoded\r\n", "keyword=menu")
	harness.Must(t, conn.(*net.TCPConn).CloseWrite())
	answer, err := io.ReadAll(conn)
	harness.Must(t, err)
	if !strings.Contains(string(answer), "cut short") {
		t.Errorf("got %s", answer)
	}
	harness.Equal(t, "links", len(harness.Get[harness.List[harness.Link]](t, p.Client, "/links").Items), 0)
}

func TestAPathThatProgramsAskForIsNeverTheDashboard(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	for path, want := range map[string]string{
		"/api": "not_found", "/api/": "not_found", "/api/v2/links": "not_found", "/.well-known": "not_found", "/.well-known/security.txt": "not_found",
		"/yourls-api.php/x": "not_found", "/v4": "NOT_FOUND", "/v4/organizations": "NOT_FOUND", "/v4/groups/1/bitlinks": "NOT_FOUND",
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			reply, err := p.Do(t.Context(), method, p.AdminURL+path, nil)
			harness.Must(t, err)
			answers(t, reply, http.StatusNotFound, want)
		}
	}
	for _, path := range []string{"/", "/api/docs", "/links/1", "/apiary"} {
		reply, err := p.Do(t.Context(), http.MethodGet, p.AdminURL+path, nil)
		harness.Must(t, err)
		answers(t, reply, http.StatusOK, "<html")
	}
}

func TestNoCommandMakesShortURLsWithPortZero(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "menu"})
	harness.Must(t, p.Stop())
	env := append(p.Env, "HOPTRAIL_BASE_URL=", "HOPTRAIL_LISTEN=127.0.0.1:0", "HOPTRAIL_ADMIN_LISTEN=127.0.0.1:0")
	harness.Succeeds(t, "http://127.0.0.1/menu", env, "export", "links")
	harness.Succeeds(t, "give the true one with --base-url", env, "export", "clicks")
	harness.Succeeds(t, "http://[::1]/menu", env, "export", "links", "--base-url", "http://[::1]:0")
	harness.Succeeds(t, "http://localhost:9/menu", env, "export", "links", "--base-url", "http://localhost:00", "--listen", ":9")
	harness.Fails(t, "has port 0", env, "health")
	harness.Succeeds(t, "https://go.example.com/menu", env, "export", "links", "--base-url", "https://go.example.com")

	p.Args = []string{"serve", "--base-url", "http://127.0.0.1:0"}
	harness.Must(t, p.Start())
	harness.Equal(t, "a short URL", p.Create(t, harness.Object{"url": "https://example.org/", "slug": "b"}).ShortURL, p.LinksURL+"/b")
}
