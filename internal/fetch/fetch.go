// Package fetch is the one client for addresses that a user typed. It dials only what its Guard allows, and caps the
// time, the bytes and the redirects of a request. Its errors never hold a URL, which may be a secret.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// The ways in which a request fails that a caller may want to tell apart.
var (
	ErrRefused   = errors.New("the address is not public, and --outbound-allow does not name it")
	ErrTimeout   = errors.New("no whole answer came in time")
	ErrRedirects = errors.New("there were too many redirects")
)

const (
	defaultTime  = 10 * time.Second
	defaultBytes = 64 << 10
	userAgent    = "Hoptrail (bot)"
)

// Limits cap one request.
type Limits struct {
	// Time covers everything, the redirects and the body too. The default is 10 s.
	Time time.Duration
	// Bytes is the most of the body that is read, after decompression. The default is 64 KiB.
	Bytes int64
	// Redirects is how many are followed. With 0, a redirect is itself the answer.
	Redirects int
}

// Response is an answer that has been read and closed.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Truncated says that the body went on past Limits.Bytes.
	Truncated bool
	// URL is the address that answered, after any redirects.
	URL *url.URL
}

// Client makes guarded requests. It is safe for concurrent use.
type Client struct {
	guard     Guard
	transport *http.Transport
	lookUp    func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// New returns a client. It opens no connection until it is used.
func New(guard Guard) *Client {
	// The check sees the very address that is about to be dialled, so neither a redirect nor a name that changes its
	// answer gets round it. For the same reason there is no proxy, which would dial on our behalf.
	dialer := &net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); err != nil || !guard.Allows(target.Addr()) {
			return ErrRefused
		}
		return nil
	}}
	return &Client{guard: guard, lookUp: net.DefaultResolver.LookupNetIP, transport: &http.Transport{
		DialContext: dialer.DialContext, ForceAttemptHTTP2: true, TLSHandshakeTimeout: 30 * time.Second,
		MaxIdleConns: 128, MaxIdleConnsPerHost: 16, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 64 << 10,
	}}
}

// Close closes the connections that are kept for reuse.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Dial opens a guarded connection, for a caller that speaks no HTTP. The caller caps its time and its bytes.
func (c *Client) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return c.transport.DialContext(ctx, network, address)
}

// Get fetches an address. Any status is an answer, and no error.
func (c *Client) Get(ctx context.Context, address string, limits Limits) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Response{}, withoutURL(err)
	}
	return c.Do(request, limits)
}

// Do sends a request. Any status is an answer, and no error.
func (c *Client) Do(request *http.Request, limits Limits) (Response, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), cmp.Or(limits.Time, defaultTime), ErrTimeout)
	defer cancel()
	request = request.Clone(ctx)
	if request.UserAgent() == "" {
		request.Header.Set("User-Agent", userAgent)
	}
	response, err := c.read(request, limits)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return response, withoutURL(err)
}

func (c *Client) read(request *http.Request, limits Limits) (Response, error) {
	client := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		// Go names the previous URL to the next server.
		next.Header.Del("Referer")
		switch {
		case limits.Redirects == 0:
			return http.ErrUseLastResponse
		case len(earlier) > limits.Redirects:
			return ErrRedirects
		}
		return nil
	}}
	answer, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer answer.Body.Close()
	most := cmp.Or(limits.Bytes, defaultBytes)
	body, err := io.ReadAll(io.LimitReader(answer.Body, most+1))
	if err != nil {
		return Response{}, fmt.Errorf("the answer broke off: %w", err)
	}
	size := int64(len(body))
	return Response{Status: answer.StatusCode, Header: answer.Header, Body: body[:min(size, most)], Truncated: size > most, URL: answer.Request.URL}, nil
}

func withoutURL(err error) error {
	if named, ok := errors.AsType[*url.Error](err); ok {
		return named.Err
	}
	return err
}
