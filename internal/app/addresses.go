package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/link"
)

// AddressSettings say where Hoptrail listens, and how the outside reaches it. An empty URL follows its listener.
type AddressSettings struct {
	Listen, AdminListen string
	BaseURL, AdminURL   string
	TrustedProxies      []string
}

// addresses are the checked AddressSettings.
type addresses struct {
	base     link.Origin
	adminURL string
	proxies  clientip.Proxies
}

// resolveListening is resolve for a process that listens on both addresses.
func (n *node) resolveListening(ctx context.Context) (addresses, error) {
	f := &n.settings.Addresses
	if err := n.choosePort(ctx, "--listen", &f.Listen); err != nil {
		return addresses{}, err
	}
	if err := n.choosePort(ctx, "--admin-listen", &f.AdminListen); err != nil {
		return addresses{}, err
	}
	if https := &n.settings.HTTPS.Listen; *https != "" {
		if err := n.choosePort(ctx, "--https-listen", https); err != nil {
			return addresses{}, err
		}
		local, _ := localOrigin("", *https) // choosePort has read the address.
		f.BaseURL = cmp.Or(f.BaseURL, "https://"+local.Host)
	}
	return f.resolve(n.log)
}

func (f AddressSettings) resolve(log *slog.Logger) (addresses, error) {
	base, err := publicOrigin("--base-url", f.BaseURL, "--listen", f.Listen)
	if err != nil {
		return addresses{}, err
	}
	if hasPortZero(base) {
		base = withPortOf(base, f.Listen)
		log.Warn("short URLs cannot have port 0, so their address is a guess; give the true one with --base-url", "address", base.String())
	}
	admin, err := publicOrigin("--admin-url", f.AdminURL, "--admin-listen", f.AdminListen)
	if err != nil {
		return addresses{}, err
	}
	if hasPortZero(admin) {
		admin = withPortOf(admin, f.AdminListen)
	}
	a := addresses{base: base, adminURL: admin.String()}
	for _, text := range f.TrustedProxies {
		network, err := netip.ParsePrefix(strings.TrimSpace(text))
		if addr, ok := clientip.Parse(strings.TrimSpace(text)); ok {
			network, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return addresses{}, fmt.Errorf("--trusted-proxies: %q is not an address or a network such as 10.0.0.0/8", text)
		}
		a.proxies = append(a.proxies, network)
	}
	return a, nil
}

// localOrigin is where this machine reaches a listener.
func localOrigin(flag, address string) (link.Origin, error) {
	host, port, err := splitAddress(flag, address)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "localhost"
	}
	return link.Origin{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(port))}, err
}

func publicOrigin(flag, given, listenFlag, listen string) (link.Origin, error) {
	if given == "" {
		return localOrigin(listenFlag, listen)
	}
	u, err := url.Parse(strings.TrimSuffix(given, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.Path != "" || u.RawQuery != "" || u.User != nil {
		return link.Origin{}, fmt.Errorf("%s: %q is not an address like https://go.example.com, with no path", flag, given)
	}
	return link.Origin{Scheme: u.Scheme, Host: strings.ToLower(u.Host)}, nil
}

func hasPortZero(o link.Origin) bool {
	_, port, _ := net.SplitHostPort(o.Host) // A host alone gives no port.
	return port != "" && strings.Trim(port, "0") == ""
}

// withPortOf gives an origin a listener's port. If that is 0 too, because another process opens it, no port is known and
// none is named.
func withPortOf(o link.Origin, listen string) link.Origin {
	o.Host = o.Host[:strings.LastIndex(o.Host, ":")]
	if _, port, _ := splitAddress("", listen); port != 0 {
		o.Host += ":" + strconv.Itoa(port)
	}
	return o
}
