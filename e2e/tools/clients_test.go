//go:build tools

package tools

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// installPython returns the folder of the programs that a file of pinned requirements installs. pip asks no index for
// what is already there.
func installPython(t *testing.T, name, requirements string) string {
	venv := filepath.Join(harness.Root(), ".cache", name)
	harness.Tool{}.Run(t, "python3", "-m", "venv", venv)
	harness.Tool{}.Run(t, filepath.Join(venv, "bin", "pip"), "install", "--quiet", "--disable-pip-version-check", "--requirement", requirements)
	return filepath.Join(venv, "bin")
}

func TestThePythonClientOfYOURLSWorksUnchanged(t *testing.T) {
	t.Parallel()
	python := filepath.Join(installPython(t, "yourls", "testdata/yourls/requirements.txt"), "python")
	p := harness.Serve(t)
	p.Call(t, http.MethodPost, "/imports/links", strings.NewReader("keyword,url,timestamp,clicks\nold,https://example.com/old,2019-02-03 04:05:06,41")).Expect(t, http.StatusOK)
	harness.Equal(t, "output", harness.Tool{Env: []string{"PYTHONUTF8=1"}}.Run(t, python, "testdata/yourls/client.py", p.AdminURL+"/yourls-api.php", p.Key),
		p.LinksURL+`/menu https://example.com/a?b=c&d=e+f 春节 menu menu
https://example.com/a?b=c&d=e+f https://example.com/b
41 2019-02-03 04:05:06
2 https://example.com/old 3 41
YOURLSNoLoopError 400
YOURLSNoURLError 400
YOURLSHTTPError 400
YOURLSHTTPError 404
YOURLSHTTPError 403
`)
}

func TestTheNodeClientOfBitlyWorksUnchangedBehindTLS(t *testing.T) {
	t.Parallel()
	project := filepath.Join(harness.Root(), ".cache", "bitly")
	harness.Must(t, os.RemoveAll(project))
	harness.Must(t, os.CopyFS(project, os.DirFS("testdata/bitly")))
	harness.Tool{}.Run(t, "npm", "ci", "--prefix", project, "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")

	p := harness.Serve(t, harness.GeoIPFlags(t)...)
	p.Create(t, harness.Object{"url": "https://example.com/counted", "slug": "counted"})
	for range 2 {
		p.Visit(t, "/counted", "X-Forwarded-For", harness.London).Expect(t, http.StatusFound)
	}
	p.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})

	admin, err := url.Parse(p.AdminURL)
	harness.Must(t, err)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(admin))
	defer proxy.Close()
	certificate := filepath.Join(t.TempDir(), "proxy.pem")
	harness.Must(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600))
	port := proxy.URL[strings.LastIndex(proxy.URL, ":")+1:]

	harness.Equal(t, "output", harness.Tool{Env: []string{"NODE_EXTRA_CA_CERTS=" + certificate}}.Run(t, "node", filepath.Join(project, "client.cjs"), port, p.Key),
		`https://example.com/a?b=c&d=e+f true
春节 x
2 7
[[{"clicks":2,"value":"GB"}],[{"clicks":2,"value":"direct"}]]
ALREADY_A_BITLY_LINK NOT_FOUND FORBIDDEN
`)
}
