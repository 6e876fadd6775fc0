//go:build cluster

package cluster_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

func TestCaddysLogKeepsNoVisitorAndNoSecretWhenHoptrailFails(t *testing.T) {
	t.Parallel()
	const visitor, secret = "127.0.0.77", "hop_telltale"
	caddy, err := services.Tool("caddy")
	harness.Must(t, err)
	p, https := harness.Serve(t, "--base-url", "https://go.short.test"), freeAddress(t)
	d := &deployment{}
	d.startCaddy(t, []string{
		"DASHBOARD_DOMAIN=links.short.test", "ASK_PORT=" + portOf(freeAddress(t)),
		"REDIRECTORS=" + strings.TrimPrefix(p.LinksURL, "http://"), "APIS=" + strings.TrimPrefix(p.AdminURL, "http://"),
		fmt.Sprintf("CADDY_OPTIONS=local_certs\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port %s\nhttps_port %s", portOf(freeAddress(t)), portOf(https)),
	}, []string{caddy, "run", "--config", filepath.Join(harness.Root(), "deploy", "Caddyfile")}, https)
	d.web.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(visitor)}}).DialContext(ctx, network, https)
	}
	// The first visit also has Caddy fetch a certificate, which it logs with the visitor's address.
	harness.Eventually(t, patience, "a short link", "404", func() string { return d.get(t, "https://go.short.test/menu") })
	harness.Eventually(t, patience, "the API", "200", func() string { return d.get(t, "https://links.short.test/api/v1/links") })

	p.Kill()
	for _, url := range []string{"links.short.test/yourls-api.php?signature=", "links.short.test/report/", "go.short.test/menu?email="} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+url+secret, nil)
		harness.Must(t, err)
		req.Header = http.Header{"X-Report-Token": {secret}, "Referer": {"https://links.short.test/invite/" + secret}}
		resp, err := d.web.RoundTrip(req)
		harness.Must(t, err)
		resp.Body.Close()
		harness.Equal(t, "a failure of the gateway", resp.StatusCode/100, 5)
	}
	harness.Eventually(t, patience, "failures in the log", true, func() bool { return strings.Count(d.caddyLog(), `"logger":"http.log.error"`) >= 3 })
	if text := d.caddyLog(); strings.Contains(text, visitor) || strings.Contains(text, secret) || !strings.Contains(text, "connection refused") {
		t.Errorf("the log should name the cause, and neither the visitor nor a secret:\n%s", text)
	}
}
