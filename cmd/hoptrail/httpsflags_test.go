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

// One environment often serves every command, so a variable that is set for one must not mean something else to a server.
func TestAServersVariableMeansTheSameToEveryCommand(t *testing.T) {
	commands := kong.Must(&cli{}, kong.DefaultEnvars("HOPTRAIL")).Model.Leaves(true)
	meanings := map[string]string{}
	for _, command := range commands { // serve is the first.
		for _, flag := range command.Flags {
			for _, variable := range flag.Envs {
				if command.Name == "serve" {
					meanings[variable] = flag.Help
				} else if meaning, shared := meanings[variable]; shared && meaning != flag.Help {
					t.Errorf("%s means %q to serve, and %q to %s", variable, meaning, flag.Help, command.Path())
				}
			}
		}
	}
	if meanings["HOPTRAIL_SHORT_DOMAIN"] == "" || meanings["HOPTRAIL_DOMAIN"] != "" {
		t.Error("serve should read HOPTRAIL_SHORT_DOMAIN, and leave HOPTRAIL_DOMAIN to import")
	}
}
