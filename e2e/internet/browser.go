package internet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Browser reaches one HTTPS port on loopback, whatever the host in a URL, and checks its certificates.
type Browser struct {
	Address string
	Roots   *x509.CertPool
}

// Dial opens a connection for a host.
func (b Browser) Dial(host string) (*tls.Conn, error) {
	return tls.Dial("tcp", b.Address, &tls.Config{ServerName: host, RootCAs: b.Roots, NextProtos: []string{"h2", "http/1.1"}})
}

// Serial returns the serial number of the certificate that a host shows, or "" if it shows no good one.
func (b Browser) Serial(host string) string {
	conn, err := b.Dial(host)
	if err != nil {
		return ""
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0].SerialNumber.String()
}

// Do sends a request, and follows no redirect. headers are names and values in turn.
func (b Browser) Do(t testing.TB, method, url, body string, headers ...string) harness.Reply {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	harness.Must(t, err)
	request.Header = http.Header{"User-Agent": {harness.Browser}, "Accept-Language": {"en"}}
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	transport := &http.Transport{DisableKeepAlives: true, DialTLSContext: func(context.Context, string, string) (net.Conn, error) {
		return b.Dial(request.URL.Hostname())
	}}
	response, err := transport.RoundTrip(request)
	harness.Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	harness.Must(t, err)
	return harness.Reply{Status: response.StatusCode, Header: response.Header, Body: content}
}

// Get is Do for a page.
func (b Browser) Get(t testing.TB, url string, headers ...string) harness.Reply {
	t.Helper()
	return b.Do(t, http.MethodGet, url, "", headers...)
}
