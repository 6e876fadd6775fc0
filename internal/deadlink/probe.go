package deadlink

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hoptrail/hoptrail/internal/fetch"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

const maxRedirects = 10

// probe is what came of following one destination.
type probe struct {
	finding   Finding
	cause     string
	notBefore time.Time
	// answered says that the destination's own host gave an HTTP answer.
	answered bool
	// unreached says that the last request got no connection, and refused that it was turned down at once.
	unreached, refused bool
	// private says that the last request went to an address which is not public.
	private bool
}

// follow fetches a destination and its redirects. It follows them itself, since any of them may be barred.
func (c *Checker) follow(ctx context.Context, ours *link.Directory, address *url.URL) (p probe, err error) {
	// Some sites redirect in a circle until their cookie comes back.
	jar, err := cookiejar.New(nil)
	if err != nil {
		return p, err
	}
	for range maxRedirects + 1 {
		if address == nil || ours.Serves(address.String()) {
			return probe{finding: Barred}, nil
		}
		var answer fetch.Response
		var limited bool
		answered := p.answered
		restUntil := c.hosts.visit(ctx, hostOf(address), func() time.Duration {
			// This is asked after the wait for the host's turn, during which a limit may have been set.
			if limited, err = c.limited.has(ctx, address); limited || err != nil {
				return 0
			}
			answer, p = c.request(ctx, address, jar)
			return c.restAfter(answer)
		})
		switch p.answered = answered || answer.Status != 0; {
		case err != nil || ctx.Err() != nil:
			return p, errors.Join(err, ctx.Err())
		case limited:
			return probe{finding: Barred}, nil
		case !restUntil.IsZero():
			return probe{finding: Unsure, notBefore: restUntil}, nil
		case answer.Status/100 != 3 || answer.Header.Get("Location") == "":
			return p, nil
		}
		address = parse(address, answer.Header.Get("Location"))
	}
	return probe{finding: Fails, cause: causeRedirects, answered: true}, nil
}

// request makes one GET, since many servers answer a HEAD otherwise than they answer a visitor.
func (c *Checker) request(ctx context.Context, address *url.URL, jar http.CookieJar) (fetch.Response, probe) {
	var connected, private atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{ConnectDone: func(_, dialled string, err error) {
		if target, bad := netip.ParseAddrPort(dialled); bad == nil {
			private.Store(!fetch.Guard{}.Allows(target.Addr()))
		}
		if err == nil {
			connected.Store(true)
		}
	}})
	request := (&http.Request{
		Method: http.MethodGet, URL: address,
		// Only a new connection shows that the network is up.
		Close:  true,
		Header: http.Header{"User-Agent": {link.CheckerAgent}, "Accept": {"text/html,*/*;q=0.8"}},
	}).WithContext(ctx)
	for _, cookie := range jar.Cookies(address) {
		request.AddCookie(cookie)
	}
	answer, err := c.client.Do(request, fetch.Limits{Time: c.patience, Bytes: 1})
	p := probe{private: private.Load()}
	switch {
	case errors.Is(err, fetch.ErrRefused):
		p.finding = Barred
	case err != nil:
		p.finding, p.cause, p.unreached, p.refused = Fails, causeOf(err), !connected.Load(), errors.Is(err, syscall.ECONNREFUSED)
	case failing(answer.Status):
		p.finding, p.cause = Fails, strconv.Itoa(answer.Status)
	}
	jar.SetCookies(address, (&http.Response{Header: answer.Header}).Cookies())
	return answer, p
}

// failing leaves out the answers that turn a program away, among them LinkedIn's 999.
func failing(status int) bool {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return false
	}
	return status >= 400 && status < 600
}

func causeOf(err error) string {
	_, badName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case badName:
		return causeDNS
	case badCertificate:
		return causeTLS
	case errors.Is(err, fetch.ErrTimeout):
		return causeTimeout
	}
	return causeConnection
}

// restAfter returns how long a host that has had too many requests is left alone.
func (c *Checker) restAfter(answer fetch.Response) time.Duration {
	if answer.Status != http.StatusTooManyRequests {
		return 0
	}
	return min(c.every, max(c.every/retriesPerCheck, outbox.RetryAfter(answer.Header.Get("Retry-After"))))
}
