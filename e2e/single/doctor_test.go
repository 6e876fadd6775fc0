package single

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
)

func TestTheDoctorNamesEachFaultOfAnInstallAndItsCure(t *testing.T) {
	t.Parallel()
	// The certificate of httptest's servers is for example.com, which the test's own DNS leads to loopback.
	dns, p := internet.StartDNS(t, "example.com A 127.0.0.1", "second.test A 127.0.0.1"), harness.Prepare(t, "serve")
	links, err := url.Parse(p.LinksURL)
	harness.Must(t, err)
	var mistake atomic.Value
	mistake.Store("")
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(links)
		if mistake.Load() != "host" {
			r.Out.Host = r.In.Host
		}
		if mistake.Load() != "address" {
			r.SetXForwarded()
		}
	}})
	defer proxy.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	harness.Must(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600))
	p.Env = append(p.Env, "HOPTRAIL_DNS_RESOLVER="+dns.Address, "HOPTRAIL_BASE_URL="+strings.Replace(proxy.URL, "127.0.0.1", "example.com", 1))
	expect := func(healthy bool, flags []string, lines ...string) {
		t.Helper()
		output, ok := harness.Finish(t, p.Env, append([]string{"doctor"}, flags...)...)
		for _, line := range lines {
			if ok != healthy || !strings.Contains(output, line) {
				t.Fatalf("doctor should say %q, and succeed: %v\n%s", line, healthy, output)
			}
		}
	}

	expect(false, nil, "FAIL Server", "there is no links.sqlite", "Nothing can be written", "issuer is not trusted")
	if _, err := os.Stat(p.Data); err == nil {
		t.Error("doctor made a data folder")
	}
	p.Env = append(p.Env, "SSL_CERT_FILE="+roots)
	harness.Must(t, p.Start())
	expect(true, nil, "ok   Server", "ok   DNS          example.com leads to 127.0.0.1", "ok   Certificate", "ok   Proxy", "ok   Stores", "No backups are scheduled", "Mail")
	mistake.Store("host")
	expect(false, nil, "pass on the Host header")
	mistake.Store("address")
	expect(false, nil, "sends no X-Forwarded-For")
	mistake.Store("")
	leftover := internet.StartDNS(t, "example.com A 127.0.0.1", "example.com A 127.0.0.2")
	expect(true, []string{"--dns-resolver", leftover.Address}, "WARN DNS          example.com also leads to 127.0.0.2")

	for _, host := range []string{"second.test", "go.third.test"} {
		p.Call(t, http.MethodPost, "/domains", harness.Object{"host": host}).Expect(t, http.StatusCreated)
	}
	harness.Must(t, p.Stop())
	p.Args = append(p.Args, "--trusted-proxies", "192.0.2.1")
	harness.Must(t, p.Start())
	expect(false, nil, "Add 127.0.0.1 to --trusted-proxies", "go.third.test CNAME example.com", "That of second.test was not looked at")
	expect(false, []string{"--outbound-allow", "127.0.0.1"}, "does not cover second.test")
}
