package clientip

import (
	"net/netip"
	"testing"
)

func TestTheClientIsTheNearestAddressThatIsNoTrustedProxy(t *testing.T) {
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct{ peer, header, want string }{
		{"10.0.0.1", "198.51.100.9, 89.160.20.115, 10.0.0.7", "89.160.20.115"},
		{"192.0.2.1", "198.51.100.9, 89.160.20.115, 10.0.0.7", "192.0.2.1"},
		{"::ffff:10.0.0.1", "::ffff:81.2.69.142", "81.2.69.142"},
		{"10.0.0.1", "81.2.69.142:4711", "81.2.69.142"},
		{"10.0.0.1", "[2001:218::5]:4711", "2001:218::5"},
		{"10.0.0.1", `"[2001:218::5]"`, "2001:218::5"},
		{"10.0.0.1", "fe80::1%eth0", "fe80::1"},
		{"10.0.0.1", "192.0.2.1,, ", "192.0.2.1"},
		{"10.0.0.1", "192.0.2.1, unknown, 10.0.0.7", "10.0.0.7"},
		{"10.0.0.1", "10.0.0.9", "10.0.0.9"},
		{"10.0.0.1", "", "10.0.0.1"},
	} {
		if got := proxies.Client(netip.MustParseAddr(c.peer), c.header); got.String() != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.peer, c.header, got, c.want)
		}
	}
}
