package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/clientip"
	"github.com/hoptrail/hoptrail/internal/link"
)

const askTime = 5 * time.Second

// proxy visits the links' address as the outside does, and judges what the redirector says that it saw.
func (r *Report) proxy(ctx context.Context, links link.Origin, address string) {
	const area = "Proxy"
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	var resp *http.Response
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, links.String()+"/.seen", nil)
	if err == nil {
		resp, err = transport.RoundTrip(req)
	}
	if err != nil {
		r.Fail(area, fmt.Sprintf("%s does not answer: %v", links, err), mendUnreached)
		return
	}
	defer resp.Body.Close()
	var seen clientip.Seen
	if json.NewDecoder(io.LimitReader(resp.Body, 4<<10)).Decode(&seen) != nil || seen.Host == "" {
		r.Fail(area, fmt.Sprintf("%s answers %s, and not as Hoptrail's links do.", links, resp.Status),
			"Have the proxy pass every path of that name to the address of --listen, and restart Hoptrail if it was just upgraded.")
		return
	}
	before := r.faults + r.warnings
	if !strings.EqualFold(hostname(link.Origin{Host: seen.Host}), hostname(links)) {
		r.Fail(area, fmt.Sprintf("A visit to %s arrives as one to %.100q, so domains cannot be told apart.", links.Host, seen.Host), "Have the proxy pass on the Host header.")
	}
	switch behindTLS := links.Scheme == "https" && !seen.TLS; {
	case seen.Undeclared != "":
		r.Fail(area, "The proxy is not trusted, so every visitor gets its address.", fmt.Sprintf("Add %.60s to --trusted-proxies.", seen.Undeclared))
	case behindTLS && !seen.Forwarded:
		r.Fail(area, "The proxy sends no X-Forwarded-For, so every visitor gets its address.", "Have it add that header, and name it in --trusted-proxies.")
	case behindTLS && seen.Proto != "https":
		r.Warn(area, "The proxy does not say that visits are over HTTPS, so one sign of scanners is lost.", "Have it send X-Forwarded-Proto: https.")
	}
	if r.faults+r.warnings == before {
		r.OK(area, "A visit to %s arrives with its name and its visitor's address.", links)
	}
}
