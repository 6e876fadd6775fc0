package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

func client(t *testing.T, allowed ...string) *Client {
	t.Helper()
	guard, err := ParseGuard(allowed)
	if err != nil {
		t.Fatal(err)
	}
	c := New(guard)
	t.Cleanup(c.Close)
	return c
}

func TestOnlyPublicAndNamedAddressesAreAllowed(t *testing.T) {
	guard := client(t, "10.1.0.0/16", " 192.168.0.7", "fd00:1::/32").guard
	for want, addresses := range map[bool]string{
		true: "8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 10.1.2.3 ::ffff:10.1.2.3 192.168.0.7 fd00:1::5",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 10.2.0.1 172.31.255.255 192.168.0.8 169.254.169.254 100.100.100.200 168.63.129.16 224.0.0.1 " +
			"255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a9fe:a9fe 2002:7f00:1:: 2001::1 fe80::1%eth0 fd00:2::5 ff02::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := guard.Allows(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s: allowed is %v", address, got)
			}
		}
	}
	if _, err := ParseGuard([]string{"intranet"}); err == nil || !strings.Contains(err.Error(), `"intranet"`) {
		t.Errorf("a name in place of a network gave %v", err)
	}
}

func TestATypedURLIsJudgedWithoutDialling(t *testing.T) {
	c := client(t, "10.1.0.0/16")
	c.lookUp = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if address, known := map[string]string{"inside.example": "10.2.0.1", "outside.example": "8.8.8.8"}[host]; known {
			return []netip.Addr{netip.MustParseAddr(address)}, nil
		}
		return nil, errors.New("no such host")
	}
	for typed, want := range map[string]string{
		" HTTPS://Outside.example/a?b=c#d\n": "https://outside.example/a?b=c", "http://10.1.0.1:9000": "http://10.1.0.1:9000/",
		"https://later.example/": "https://later.example/",
		"http://inside.example/": "private_address", "http://127.1/": "private_address", "http://0x7f000001/": "private_address",
		"http://2130706433/": "private_address", "http://[::ffff:7f00:1]/": "private_address", "http://a.LOCALHOST./": "private_address",
		"http://outside.example@127.0.0.1/": "private_address",
		"":                                  "invalid_url", "outside.example/a": "invalid_url", "file:///a": "invalid_url", "http://outside.example:99999/": "invalid_url",
		"https://outside.example/" + strings.Repeat("a", MaxURL): "invalid_url",
	} {
		got, err := c.Check(t.Context(), "url", typed)
		if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind == fault.Invalid && refusal.Field == "url" {
			got = refusal.Code
		}
		if got != want {
			t.Errorf("%.50q gave %q and %v, want %q", typed, got, err, want)
		}
	}
}

func TestAnAddressIsCheckedWhenItIsDialledAndAfterARedirect(t *testing.T) {
	var reached atomic.Int32
	hidden := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	hidden.Listener.Close()
	var err error
	if hidden.Listener, err = net.Listen("tcp", "127.0.0.2:0"); err != nil {
		t.Fatal(err)
	}
	hidden.Start()
	defer hidden.Close()
	front := httptest.NewServer(http.RedirectHandler(hidden.URL+"/token", http.StatusFound))
	defer front.Close()

	for _, address := range []string{hidden.URL + "/token", front.URL + "/token"} {
		_, err := client(t, "127.0.0.1").Get(t.Context(), address, Limits{Redirects: 3})
		if !errors.Is(err, ErrRefused) || strings.Contains(err.Error(), "token") || reached.Load() != 0 {
			t.Errorf("%s gave %v, and the hidden server had %d requests", address, err, reached.Load())
		}
	}
	if _, err := client(t).Get(t.Context(), strings.Replace(front.URL, "127.0.0.1", "localhost", 1), Limits{}); !errors.Is(err, ErrRefused) {
		t.Errorf("a name for a loopback address gave %v", err)
	}
	if got, err := client(t, "127.0.0.0/8").Get(t.Context(), front.URL, Limits{Redirects: 1}); err != nil || got.URL.Path != "/token" || reached.Load() != 1 {
		t.Errorf("an allowed redirect gave %+v and %v", got, err)
	}
}

func TestTimeBytesAndRedirectsAreCapped(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/stall":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, "0123456789")
		}
	}))
	defer server.Close()
	c := client(t, "127.0.0.1")
	for most, want := range map[int64]string{9: "012345678 true", 10: "0123456789 false"} {
		if got, err := c.Get(t.Context(), server.URL, Limits{Bytes: most}); err != nil || fmt.Sprint(string(got.Body), " ", got.Truncated) != want {
			t.Errorf("%d bytes gave %+v and %v", most, got, err)
		}
	}
	if got, err := c.Get(t.Context(), server.URL+"/loop", Limits{}); err != nil || got.Status != http.StatusFound {
		t.Errorf("a redirect that is not followed gave %+v and %v", got, err)
	}
	if _, err := c.Get(t.Context(), server.URL+"/loop", Limits{Redirects: 3}); !errors.Is(err, ErrRedirects) {
		t.Errorf("a loop gave %v", err)
	}
	if _, err := c.Get(t.Context(), server.URL+"/stall", Limits{Time: 50 * time.Millisecond}); !errors.Is(err, ErrTimeout) {
		t.Errorf("a body that never ends gave %v", err)
	}
}
