package internet

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Pebble is a certificate authority.
type Pebble struct {
	// Env makes a hoptrail process order from it, and ask its DNS.
	Env []string
	// Roots verify the certificates that it issues.
	Roots *x509.CertPool
	// Orders counts the orders that it has been sent.
	Orders atomic.Int64
}

// StartPebble runs an authority until the test ends. It finds hosts in dns, and checks them on the ports of the two
// addresses. Its certificates last for lifetime.
func StartPebble(t testing.TB, dns *DNS, plain, secure string, lifetime time.Duration) *Pebble {
	t.Helper()
	// Pebble would otherwise dawdle, refuse some requests and skip some challenges, all at random.
	for name, value := range map[string]string{"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"} {
		harness.Must(t, os.Setenv(name, value))
	}
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	signer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: uint64(lifetime.Seconds())}})
	validator := va.New(quiet, int(netip.MustParseAddrPort(plain).Port()), int(netip.MustParseAddrPort(secure).Port()), false, dns.Address, store)
	front := wfe.New(quiet, store, validator, signer, []string{"pebble.test"}, false, false, 0, 0)

	p, handler := &Pebble{Roots: x509.NewCertPool()}, front.Handler()
	p.Roots.AddCert(signer.GetRootCert(0).Cert)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/order-plz" {
			p.Orders.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	trusted := filepath.Join(t.TempDir(), "directory.pem")
	harness.Must(t, os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	p.Env = []string{"SSL_CERT_FILE=" + trusted, "HOPTRAIL_ACME_DIRECTORY=" + server.URL + wfe.DirectoryPath, "HOPTRAIL_DNS_RESOLVER=" + dns.Address}
	return p
}
