package main

import (
	"testing"

	"github.com/alecthomas/kong"
)

func TestADomainMovesLinksToPort80UnlessTheirAddressIsGiven(t *testing.T) {
	for _, c := range []struct{ flag, variable, want string }{
		{"--log-level=info", "", ":80"},
		{"--listen=127.0.0.1:8080", "", "127.0.0.1:8080"},
		{"--log-level=info", "127.0.0.1:8080", "127.0.0.1:8080"},
	} {
		t.Setenv("HOPTRAIL_LISTEN", c.variable)
		var serve serveCommand
		parsed, err := kong.Must(&serve).Parse([]string{"--domain=go.test", c.flag})
		if err != nil {
			t.Fatal(err)
		}
		settings := console{}.settings(serve.addressFlags)
		if err := serve.expand(&settings, parsed); err != nil || settings.Addresses.Listen != c.want {
			t.Errorf("%+v: the links are on %q, error %v", c, settings.Addresses.Listen, err)
		}
	}
}
