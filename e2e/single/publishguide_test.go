package single

import (
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
)

// The settings are the guide's own lines, with another port and folder. The dashboard's name gets into DNS late.
func TestTheGuidesSettingsGiveAnInstallThatTheDoctorPasses(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "guides", "publish.md"))
	harness.Must(t, err)
	secure, noGeoFiles := unusedAddress(t), httptest.NewServer(http.NotFoundHandler())
	defer noGeoFiles.Close()
	_, port, _ := net.SplitHostPort(secure)
	dns, p := internet.StartDNS(t, "go.test A 127.0.0.1"), harness.Prepare(t, "serve")
	pebble := internet.StartPebble(t, dns, strings.TrimPrefix(p.LinksURL, "http://"), secure, 24*time.Hour)
	p.Env = slices.Concat(p.Env, pebble.Env, []string{"HOPTRAIL_HTTPS_LISTEN=" + secure, "HOPTRAIL_GEOIP_MIRROR=" + noGeoFiles.URL, "HOPTRAIL_DOMAIN=for-imports.test"})
	here := strings.NewReplacer(".example.com", ".test:"+port, "/var/lib/hoptrail", p.Data)
	for _, line := range regexp.MustCompile(`HOPTRAIL_\w+=\S+`).FindAllString(string(guide), -1) {
		p.Env = append(p.Env, here.Replace(line))
	}
	harness.Must(t, p.Start())
	type job struct {
		Name    string
		Failing bool
	}
	failing := func() (names string) {
		for _, j := range harness.Get[struct{ Jobs []job }](t, p.Client, "/admin/pipeline").Jobs {
			if j.Failing && strings.Contains(j.Name, "certificate") {
				names += j.Name
			}
		}
		return names
	}
	browser := internet.Browser{Address: secure, Roots: pebble.Roots}
	awaitCertificate(t, browser, "go.test", "")
	harness.Eventually(t, time.Minute, "the jobs that fail", "dashboard_certificate", failing)
	dns.Add(t, "links.test A 127.0.0.1")
	awaitCertificate(t, browser, "links.test", "")
	harness.Eventually(t, time.Minute, "the jobs that fail", "", failing)

	conn, err := browser.Dial("go.test")
	harness.Must(t, err)
	defer conn.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	harness.Must(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: conn.ConnectionState().PeerCertificates[1].Raw}), 0o600))
	output, ok := harness.Finish(t, append(p.Env, "SSL_CERT_FILE="+roots), "doctor")
	if !ok || strings.Count(output, "ok   Certificate") != 2 || !strings.Contains(output, "ok   Proxy") || !strings.Contains(output, "backups has") {
		t.Errorf("doctor should pass the install:\n%s", output)
	}
}
