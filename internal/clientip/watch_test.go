package clientip

import (
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPublicAddressIsTakenForAProxyOnlyWhenEveryVisitComesThroughOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		w := NewWatch(slog.New(slog.NewTextHandler(&log, nil)))
		public := netip.MustParseAddr("198.51.100.7")
		expect := func(when string, want bool, warnings int) {
			t.Helper()
			if _, found := w.Found(); found != want || strings.Count(log.String(), "--trusted-proxies") != warnings {
				t.Fatalf("%s: found is %v, and the log has %q", when, found, log.String())
			}
		}
		for i := range 10 * publicRun {
			w.Saw(public, i%publicRun != 0)
		}
		expect("among direct visits", false, 0)
		for range 3 * publicRun {
			w.Saw(public, true)
		}
		expect("with no direct visit", true, 1)
		time.Sleep(rememberFor + time.Second)
		expect("a day later", false, 1)
		w.Saw(netip.MustParseAddr("172.18.0.2"), true)
		expect("after one visit through a private address", true, 2)
	})
}
