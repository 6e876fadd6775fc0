package link

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/fault"
)

func testPolicy() Policy {
	domains := []Domain{{ID: DefaultDomain}, {ID: 2, Workspace: 1, Host: "go.brand.example"}, {ID: 3, Host: "old.example", Removed: true}}
	return Policy{
		Directory: NewDirectory(Origin{Scheme: "http", Host: "127.0.0.1:8080"}, domains),
		Schemes:   []string{"mailto", "exampleapp"},
		Blocked:   map[string]bool{"spam.example": true},
	}
}

func TestADestinationIsStoredByteForByte(t *testing.T) {
	for _, url := range []string{
		"https://example.com/q3%20plan.pdf?off=15%25",
		"https://example.com/c%2B%2B/a%2Fb?dial=%2B00&q=a+b",
		"https://example.com/doc?print&v=#part-2",
		"https://example.com/?f[size][]=s&f[size][]=m&t={slot}",
		"https://example.com/a/../b//c?100%",
		"HTTPS://Example.com",
		"https://user:pw@example.com:443?x",
		"http://[2001:db8::1]:8000/",
		"http://127.0.0.1:9000/another-port",
		"https://old.example/x",
		"https://notspam.example/",
		"https://example.com/" + strings.Repeat("a", 8000),
		"mailto:sales@example.com?subject=Hi",
		"exampleapp://item/42",
	} {
		if got, err := testPolicy().Destination("url", url); got != url || err != nil {
			t.Errorf("%.80s became %.80s, error %v", url, got, err)
		}
	}
}

func TestAPastedDestinationIsMadeFitForAHeader(t *testing.T) {
	for given, want := range map[string]string{
		"https://bücher.example/größe":        "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe",
		"https://me@bücher.example:8443/?q=春": "https://me@xn--bcher-kva.example:8443/?q=%E6%98%A5",
		" \thttps://example.com/a b\r\n":      "https://example.com/a%20b",
		"\u00a0https://example.com\u3000":     "https://example.com",
		"example.org/sale":                    "https://example.org/sale",
		"example.org:8443/sale?to=http://x":   "https://example.org:8443/sale?to=http://x",
		"localhost:3000":                      "https://localhost:3000",
		"//example.org/sale":                  "https://example.org/sale",
	} {
		if got, err := testPolicy().Destination("url", given); got != want || err != nil {
			t.Errorf("%q became %q, error %v; want %q", given, got, err, want)
		}
	}
}

func TestABadDestinationIsRefusedWithItsCause(t *testing.T) {
	for given, cause := range map[string]string{
		"":                                 "empty",
		"hello":                            "not a URL",
		"/sale":                            "not a URL",
		"two words.com":                    "not a URL",
		"sales@example.com":                "not a URL",
		"https://":                         "no valid host",
		"https:example.com":                "no valid host",
		"https:///example.com":             "no valid host",
		`https://example.com\@evil.test`:   "no valid host",
		"https://example.com:99999":        "no valid host",
		"JavaScript:alert(1)":              "never",
		" data:text/html,x":                "never",
		"java\tscript:alert(1)":            "control character",
		"https://example.com/a\r\nX-Hi: 1": "line break",
		"tel:5550100":                      "--allowed-schemes",
		"http://127.0.0.1:8080/abc":        "our own",
		"http://LOCALHOST:8080/abc":        "our own",
		"http://2130706433:8080/abc":       "our own",
		"go.brand.example/abc":             "our own",
		"http://GO.brand.example.:8080/a":  "our own",
		"https://spam.example/":            "blocked links to spam.example",
		"https://a.b.SPAM.example./":       "blocked links to spam.example",
		"https://%73pam.example/":          "blocked links to spam.example",

		"https://example.com/" + strings.Repeat("a", 70_000): "limit is 32000",
		"https://example.com/" + strings.Repeat("é", 10_000): "limit is 32000",
	} {
		_, err := testPolicy().Destination("url", given)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60q: error %v, want one with %q", given, err, cause)
		}
	}
}

func TestAVisitsQueryIsForwardedWithoutRewritingEitherSide(t *testing.T) {
	for _, c := range []struct{ destination, query, want string }{
		{"https://e.com/app?v=2#/home", "src=qr", "https://e.com/app?v=2&src=qr#/home"},
		{"https://e.com/#/a?b", "src=qr", "https://e.com/?src=qr#/a?b"},
		{"https://e.com/?utm_source=a&x", "utm_source=b&utm_source=c", "https://e.com/?x&utm_source=b"},
		{"https://e.com/?affiliate=7", "affiliate=9", "https://e.com/?affiliate=7"},
		{"https://e.com/?affiliate=7", "%61ffiliate=9", "https://e.com/?affiliate=7"},
		{"https://e.com/?", "hop_qr=1", "https://e.com/?"},
		{"https://e.com/?q=a+b", "f[]=1&hop_qr=1&&f[]=%2B", "https://e.com/?q=a+b&f[]=1&f[]=%2B"},
		{"https://e.com/", "a=\r\n é#", "https://e.com/?a=%0D%0A%20%C3%A9%23"},
		{"exampleapp://item/42", "a=1", "exampleapp://item/42?a=1"},
		{"mailto:a@e.com", "bcc=b@e.com", "mailto:a@e.com"},
	} {
		if got := Forward(c.destination, c.query); got != c.want {
			t.Errorf("%s with %q: got %s, want %s", c.destination, c.query, got, c.want)
		}
	}
}
