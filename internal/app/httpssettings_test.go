package app

import (
	"fmt"
	"strings"
	"testing"
)

func TestHTTPSSettingsAreSpelledOutOrRefusedWithTheirCause(t *testing.T) {
	type https = HTTPSSettings
	for _, c := range []struct {
		https      https
		base, want string
	}{
		{https{}, "https://go.test", "https://go.test||127.0.0.1:8080||"},
		{https{Domain: "Go.test", AdminDomain: "https://链接.test/"}, "", "https://go.test|https://xn--gzu811i.test|:80|:443|https://acme-v02.api.letsencrypt.org/directory"},
		{https{Domain: "go.test:8443", Listen: ":8443", CertFile: "c", KeyFile: "k"}, "", "https://go.test:8443||:80|:8443|"},
		{https{Listen: ":8443", Directory: "https://127.0.0.1/dir"}, "https://go.test", "https://go.test||127.0.0.1:8080|:8443|https://127.0.0.1/dir"},
		{https{Domain: "go.test"}, "https://other.test", "leave one out"},
		{https{Domain: "go test"}, "", "--domain: \"go test\" is not a host name"},
		{https{Domain: "192.0.2.1"}, "", "no certificate can be ordered for 192.0.2.1"},
		{https{AdminDomain: "links.test"}, "", "give --domain"},
		{https{Domain: "go.test", Email: "nobody"}, "", "--acme-email"},
		{https{Domain: "go.test", Directory: "staging"}, "", "--acme-directory"},
		{https{Domain: "go.test", CertFile: "c"}, "", "go together"},
		{https{Domain: "go.test", CertFile: "c", KeyFile: "k", Email: "a@example.com"}, "", "not both"},
		{https{Listen: ":443"}, "https://go.test", "needs a certificate"},
		{https{Listen: ":443", Email: "a@example.com"}, "http://go.test", "must start with https://"},
		{https{CertFile: "c", KeyFile: "k"}, "", "add --https-listen"},
	} {
		s := Settings{HTTPS: c.https, Addresses: AddressSettings{Listen: "127.0.0.1:8080", BaseURL: c.base}}
		err := s.ExpandHTTPS(false)
		got := strings.Join([]string{s.Addresses.BaseURL, s.Addresses.AdminURL, s.Addresses.Listen, s.HTTPS.Listen, s.HTTPS.Directory}, "|")
		if err == nil && got != c.want || err != nil && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v gave %q and %v, want %q", c.https, got, err, c.want)
		}
	}
}
