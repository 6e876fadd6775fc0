//go:build cluster

package cluster_test

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/shopsuite"
)

func TestShopsAreCountedRightAcrossTwoAPIProcesses(t *testing.T) {
	s := cluster.Fresh(t)
	s.More = append(s.More, "HOPTRAIL_TRUSTED_PROXIES=127.0.0.0/8")
	shopsuite.Run(t, s.StartAll(t).Client, s.Start(t, "api").Client)
}

// tracksSales reaches the script, its events and a webhook through Caddy, at their public addresses.
func (d *deployment) tracksSales(t *testing.T, api harness.Client) {
	post := func(url string, body []byte, headers ...string) int {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(body))
		harness.Must(t, err)
		for i := 0; i < len(headers); i += 2 {
			req.Header.Set(headers[i], headers[i+1])
		}
		resp, err := d.web.RoundTrip(req)
		harness.Must(t, err)
		defer resp.Body.Close()
		return resp.StatusCode
	}
	api.LinksURL = d.processes["redirector-1"].LinksURL
	click := shopsuite.NewClick(t, api)
	harness.Equal(t, "the script", d.get(t, "https://brand.test/.hop.js"), "200")
	signup := []byte("name=signup&hop_id=" + click.ID)
	harness.Equal(t, "an event", post("https://go.short.test/.event", signup, "Content-Type", "application/x-www-form-urlencoded"), http.StatusNoContent)
	sale := shopsuite.Payment{ID: "caddy", Click: click.ID, Currency: "eur", Amount: 1250}.Checkout()
	harness.Equal(t, "a webhook", post(shopsuite.Connect(t, api, "stripe").URL, sale.Body, sale.Headers(shopsuite.Secret, time.Now())...), http.StatusOK)
	click.Earns(t, api, shopsuite.Euros(2, 12.5))
}
