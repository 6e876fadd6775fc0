package single

import (
	"bufio"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
)

type dnsRecord struct{ Type, Name, Value string }

func (r dnsRecord) String() string { return r.Name + " " + r.Type + " " + r.Value }

type domainStatus struct {
	ID, Host, Ownership string
	DNS                 struct {
		State, Problem string
		Records        []dnsRecord
	}
	Certificate struct{ State, Problem string }
	Proof       dnsRecord
}

func (s domainStatus) states() string { return s.DNS.State + " " + s.Certificate.State }

func statusOf(t *testing.T, c harness.Client, host string) domainStatus {
	t.Helper()
	all := harness.Get[harness.List[domainStatus]](t, c, "/domains/status").Items
	i := slices.IndexFunc(all, func(s domainStatus) bool { return strings.HasPrefix(s.Host, host) })
	if i < 0 {
		t.Fatalf("%s is not among %v", host, all)
	}
	return all[i]
}

func unusedAddress(t *testing.T) string {
	address, err := harness.FreeAddress()
	harness.Must(t, err)
	return address
}

func awaitCertificate(t *testing.T, b internet.Browser, host, other string) (serial string) {
	t.Helper()
	harness.Eventually(t, time.Minute, "a new certificate for "+host, true, func() bool {
		serial = b.Serial(host)
		return serial != "" && serial != other
	})
	return serial
}

// It follows docs/guides/publish.md, with other ports.
func TestOneCommandServesLinksAndTheDashboardOverHTTPS(t *testing.T) {
	t.Parallel()
	dns, secure := internet.StartDNS(t, "go.test A 127.0.0.1", "links.test A 127.0.0.1", "stranger.test A 127.0.0.1"), unusedAddress(t)
	p := harness.Prepare(t, "serve", "--domain", "go.test", "--admin-domain", "links.test", "--https-listen", secure, "--trusted-proxies", "192.0.2.1")
	pebble := internet.StartPebble(t, dns, strings.TrimPrefix(p.LinksURL, "http://"), secure, 24*time.Hour)
	p.Env = append(p.Env, pebble.Env...)
	harness.Must(t, p.Start())
	browser := internet.Browser{Address: secure, Roots: pebble.Roots}
	serial := awaitCertificate(t, browser, "go.test", "")
	awaitCertificate(t, browser, "links.test", "")

	harness.Equal(t, "the set-up link is on HTTPS", strings.Contains(p.Output(), "https://links.test/setup?token="), true)
	owner := fmt.Sprintf(`{"token":%q,"name":"Owner","email":"owner@example.com","password":%q}`, p.SetupToken(t), harness.Password)
	signedIn := browser.Do(t, http.MethodPost, "https://links.test/api/v1/setup", owner, "Content-Type", "application/json", "Origin", "https://links.test")
	cookie, err := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
	harness.Must(t, err)
	harness.Equal(t, "the cookie is secure", cookie.Secure, true)
	browser.Get(t, "https://links.test/api/v1/links", "Cookie", cookie.Name+"="+cookie.Value).Expect(t, http.StatusOK)
	browser.Get(t, "https://links.test/").Expect(t, http.StatusOK)
	for _, url := range []string{"links.test/metrics", "links.test//metrics", "links.test/%6detrics", "links.test/readyz", "go.test/metrics", "go.test/api/v1/links"} {
		harness.Equal(t, url, browser.Get(t, "https://"+url).Status, http.StatusNotFound)
	}

	l := p.Create(t, harness.Object{"url": "https://example.com/", "slug": "春", "forward_query": false})
	harness.Equal(t, "the short URL", l.ShortURL, "https://go.test/%E6%98%A5")
	p.Answers(t, "/%E6%98%A5?a=%20b", "301 https://go.test/%E6%98%A5?a=%20b", "Host", "GO.test:80")
	p.Answers(t, "//elsewhere.test/", "301 https://go.test//elsewhere.test/", "Host", "elsewhere.test")
	p.Answers(t, "/settings", "301 https://links.test/settings", "Host", "links.test")
	p.Answers(t, "/.health", "200")
	p.Answers(t, "/.well-known/acme-challenge/", "404", "Host", "go.test")
	posted, err := p.Do(t.Context(), http.MethodPost, p.LinksURL+"/.event", nil)
	harness.Must(t, err)
	harness.Equal(t, "a form", posted.Answer(), "308 https://go.test/.event")
	harness.Equal(t, "the visit", browser.Get(t, l.ShortURL, "Sec-Fetch-Mode", "navigate", "X-Forwarded-For", harness.London).Answer(), "302 https://example.com/")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
	harness.Equal(t, "a visitor's own word for their address", p.ClicksBy(t, "country", ""), map[string]int64{"": 1})

	harness.Equal(t, "a host that is not registered", browser.Serial("stranger.test"), "")
	harness.Equal(t, "orders", pebble.Orders.Load(), 2)

	refusal := harness.Decode[harness.Problem](t, p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "Links.test"}), http.StatusConflict)
	harness.Equal(t, "the dashboard's host as a domain", refusal.Code, "dashboard_host")

	// A domain whose DNS comes late.
	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "go.brand.test"}).Expect(t, http.StatusCreated)
	harness.Eventually(t, time.Minute, "the state", "missing failing", func() string { return statusOf(t, p.Client, "go.brand.test").states() })
	brand := statusOf(t, p.Client, "go.brand.test")
	harness.Equal(t, "the record to add", brand.DNS.Records, []dnsRecord{{"CNAME", "go.brand.test", "go.test"}})
	harness.Equal(t, "the log says why", strings.Contains(p.Output(), "DNS has no address for go.brand.test"), true)
	dns.Add(t, brand.DNS.Records[0].String())
	awaitCertificate(t, browser, "go.brand.test", "")
	harness.Equal(t, "the state", statusOf(t, p.Client, "go.brand.test").states(), "ok valid")
	p.Answers(t, "/x", "301 https://go.brand.test/x", "Host", "go.brand.test")
	p.Call(t, http.MethodDelete, "/domains/"+brand.ID, nil).Expect(t, http.StatusNoContent)
	harness.Eventually(t, time.Minute, "a removed domain's certificate", "", func() string { return browser.Serial("go.brand.test") })

	// A restored install has the certificates from its first moment, and orders none.
	archive, orders := filepath.Join(t.TempDir(), "backup"), pebble.Orders.Load()
	harness.Succeeds(t, "Wrote", nil, "backup", "--server", p.AdminURL, "--api-key", p.Key, archive)
	harness.Must(t, p.Stop())
	harness.Must(t, os.RemoveAll(p.Data))
	harness.Succeeds(t, "", nil, "restore", "--data", p.Data, archive)
	harness.Must(t, p.Start())
	harness.Equal(t, "the restored certificate", browser.Serial("go.test"), serial)
	harness.Equal(t, "the dashboard's state", statusOf(t, p.Client, "links.test").states(), "ok valid")
	harness.Equal(t, "orders", pebble.Orders.Load(), orders)
}

func TestACertificateIsRenewedAlsoWhilePort80IsShut(t *testing.T) {
	t.Parallel()
	dns, secure := internet.StartDNS(t, "go.test A 127.0.0.1"), unusedAddress(t)
	pebble := internet.StartPebble(t, dns, unusedAddress(t), secure, 7*time.Second)
	p := harness.Prepare(t, "serve", "--base-url", "https://go.test", "--https-listen", secure, "--acme-email", "ops@example.com")
	p.Env = append(p.Env, pebble.Env...)
	harness.Must(t, p.Start())
	harness.Eventually(t, time.Minute, "the state", "ok failing", func() string { return statusOf(t, p.Client, "go.test").states() })
	harness.Must(t, p.Stop())
	harness.Must(t, p.Start())
	browser := internet.Browser{Address: secure, Roots: pebble.Roots}
	awaitCertificate(t, browser, "go.test", awaitCertificate(t, browser, "go.test", ""))
}

// serveOwnCertificate prepares a server with a certificate for go.test and links.test, and returns what renews that.
func serveOwnCertificate(t *testing.T) (p *harness.Process, browser internet.Browser, renew func() (serial string)) {
	browser = internet.Browser{Address: unusedAddress(t), Roots: x509.NewCertPool()}
	cert, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	renew = func() string {
		written, err := harness.WriteCertificate(cert, key, "go.test", "links.test")
		harness.Must(t, err)
		browser.Roots.AddCert(written)
		return written.SerialNumber.String()
	}
	renew()
	return harness.Prepare(t, "serve", "--tls-key", key, "--tls-cert", cert, "--https-listen", browser.Address,
		"--base-url", "https://go.test", "--admin-url", "https://links.test"), browser, renew
}

func TestACertificateOfOnesOwnIsServedAndTakenUpAgain(t *testing.T) {
	t.Parallel()
	p, browser, renew := serveOwnCertificate(t)
	harness.Must(t, p.Start())
	first := browser.Serial("links.test")
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "menu"})

	// One connection carries a visit with a control byte, and two through a trusted proxy. Over HTTPS, a browser that
	// sends neither its language nor Sec-Fetch-Mode is a machine.
	conn, err := browser.Dial("go.test")
	harness.Must(t, err)
	defer conn.Close()
	answers := bufio.NewReader(conn)
	for _, header := range []string{
		"Referer: a\x01b\r\nAccept-Language: en", "X-Forwarded-For: " + harness.London + "\r\nSec-Fetch-Mode: navigate", "X-Forwarded-For: " + harness.London,
	} {
		fmt.Fprintf(conn, "GET /menu HTTP/1.1\r\nHost: go.test\r\nUser-Agent: %s\r\n%s\r\n\r\n", harness.Browser, header)
		response, err := http.ReadResponse(answers, nil)
		harness.Must(t, err)
		harness.Must(t, response.Body.Close())
		harness.Equal(t, "the answer", response.StatusCode, http.StatusFound)
	}
	p.Answers(t, "/menu", "302 https://example.com/", "X-Forwarded-Proto", "https", "Sec-Fetch-Mode", "navigate", "Accept-Language", "en")
	p.AwaitSummary(t, "", harness.Summary{Clicks: 3, Visitors: 2, Bots: 1})
	harness.Equal(t, "countries", p.ClicksBy(t, "country", ""), map[string]int64{"": 2, "GB": 1})

	p.Call(t, http.MethodPost, "/domains", harness.Object{"host": "brand.test"}).Expect(t, http.StatusCreated)
	harness.Equal(t, "a covered host", statusOf(t, p.Client, "go.test").states(), "unchecked valid")
	harness.Equal(t, "another", statusOf(t, p.Client, "brand.test").Certificate.Problem, "The certificate does not cover brand.test.")

	harness.Must(t, os.WriteFile(p.Args[2], []byte("half a key"), 0o600))
	harness.Eventually(t, time.Minute, "a complaint", true, func() bool { return strings.Contains(p.Output(), "the earlier certificate stays") })
	harness.Equal(t, "the certificate meanwhile", browser.Serial("go.test"), first)
	second := renew()
	harness.Equal(t, "the renewed certificate", awaitCertificate(t, browser, "go.test", first), second)
	harness.Equal(t, "the dashboard's", browser.Serial("links.test"), second)
	harness.Must(t, p.Stop())
}

func TestIdleConnectionsToTheHTTPSPortKeepNobodyOut(t *testing.T) {
	t.Parallel()
	p, browser, _ := serveOwnCertificate(t)
	// Visitors get 96 of these files.
	p.Wrapper = []string{"sh", "-c", `ulimit -n 160 && exec "$@"`, "sh"}
	harness.Must(t, p.Start())
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "menu"})
	for i := range 300 {
		var conn io.Closer
		var err error
		if i%3 == 0 {
			conn, err = net.Dial("tcp", browser.Address)
		} else {
			conn, err = browser.Dial([]string{1: "go.test", 2: "links.test"}[i%3])
		}
		harness.Must(t, err)
		defer conn.Close()
	}
	harness.Equal(t, "a visit", browser.Get(t, "https://go.test/menu").Answer(), "302 https://example.com/")
	browser.Get(t, "https://links.test/api/v1/links", "Authorization", "Bearer "+p.Key).Expect(t, http.StatusOK)
	p.Answers(t, "/menu", "301 https://go.test/menu")
	harness.Equal(t, "the process ran out of files", strings.Contains(p.Output(), "too many open files"), false)
}
