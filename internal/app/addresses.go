package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/link"
)

// adminListenFlag is the one address that every role has.
type adminListenFlag struct {
	AdminListen string `default:"127.0.0.1:8081" help:"Address for health checks and metrics, and in serve and api for the API and the dashboard."`
}

// addressFlags say where Hoptrail listens, and how the outside reaches it.
type addressFlags struct {
	Listen          string `default:"127.0.0.1:8080" help:"Address for short links."`
	adminListenFlag `embed:""`
	BaseURL         string   `help:"Public address of the default domain, such as https://go.example.com. Follows --listen if not set."`
	AdminURL        string   `help:"Public address of the dashboard, for set-up links, invitations and shared reports. Follows --admin-listen if not set."`
	TrustedProxies  []string `help:"Addresses or networks of the proxies whose X-Forwarded-For header is believed."`
}

// addresses are the checked addressFlags.
type addresses struct {
	base     link.Origin
	adminURL string
	proxies  clientip.Proxies
}

// resolveListening is resolve for a process that listens on both addresses.
func (f *addressFlags) resolveListening(ctx context.Context, n *node) (addresses, error) {
	if err := n.choosePort(ctx, "--listen", &f.Listen); err != nil {
		return addresses{}, err
	}
	if err := n.choosePort(ctx, "--admin-listen", &f.AdminListen); err != nil {
		return addresses{}, err
	}
	return f.resolve()
}

func (f *addressFlags) resolve() (addresses, error) {
	base, err := publicOrigin("--base-url", f.BaseURL, "--listen", f.Listen)
	if err != nil {
		return addresses{}, err
	}
	admin, err := publicOrigin("--admin-url", f.AdminURL, "--admin-listen", f.AdminListen)
	if err != nil {
		return addresses{}, err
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
