//go:build cluster

package cluster_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
)

func TestTwoRedirectorsOrderAndRenewEachCertificateOnce(t *testing.T) {
	s := cluster.Fresh(t)
	api, first, second := s.Prepare(t, "api"), s.Prepare(t, "redirector"), s.Prepare(t, "redirector")
	dns := internet.StartDNS(t, "go.test A 127.0.0.1", "links.test A 127.0.0.1", "go.brand.test CNAME go.test")
	// The authority reaches only the second redirector, also once the first does the ordering.
	pebble := internet.StartPebble(t, dns, strings.TrimPrefix(second.LinksURL, "http://"), freeAddress(t), 24*time.Hour)
	browsers := map[*harness.Process]internet.Browser{}
	for _, p := range []*harness.Process{api, first, second} {
		browsers[p] = internet.Browser{Address: freeAddress(t), Roots: pebble.Roots}
		p.Args, p.Env = append(p.Args, "--base-url", "https://go.test", "--https-listen", browsers[p].Address), append(p.Env, pebble.Env...)
	}
	api.Args = append(api.Args, "--admin-url", "https://links.test")
	shown := func(host, before string, by ...*harness.Process) (serial string) {
		t.Helper()
		await(t, "all show one new certificate for "+host, func() bool {
			serial = browsers[by[0]].Serial(host)
			return serial != "" && serial != before && serial == browsers[by[len(by)-1]].Serial(host)
		})
		return serial
	}
	db, err := s.OpenMySQL()
	harness.Must(t, err)
	defer db.Close()
	age := func() {
		_, err := db.Exec("UPDATE " + s.Name + ".certificates SET renew_at = 1 WHERE host = 'go.test'")
		harness.Must(t, err)
	}

	harness.Must(t, second.Start())
	serial := shown("go.test", "", second)
	cluster.StartTogether(t, api, first)
	shown("links.test", "", api)
	harness.Must(t, second.Stop())
	awaitOutput(t, first, "jobs=certificates")
	harness.Must(t, second.Start())
	harness.Equal(t, "the certificate that was there", shown("go.test", "", first, second), serial)

	api.Call(t, http.MethodPost, "/domains", harness.Object{"host": "go.brand.test"}).Expect(t, http.StatusCreated)
	api.Create(t, harness.Object{"url": "https://example.com/sale", "slug": "sale", "domain": "go.brand.test"})
	shown("go.brand.test", "", first, second)
	harness.Equal(t, "a visit", browsers[second].Get(t, "https://go.brand.test/sale").Answer(), "302 https://example.com/sale")
	age()
	serial = shown("go.test", serial, first, second)

	first.Kill()
	age()
	shown("go.test", serial, second)
	harness.Equal(t, "orders: three hosts and two renewals", pebble.Orders.Load(), 5)

	browsers[api].Get(t, "https://links.test/api/v1/links", "Authorization", "Bearer "+api.Key).Expect(t, http.StatusOK)
	browsers[api].Get(t, "https://links.test/metrics").Expect(t, http.StatusNotFound)
}
