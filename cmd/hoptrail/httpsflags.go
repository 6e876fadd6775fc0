package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/hoptrail/hoptrail/internal/app"
)

// httpsFlags are taken by the roles that the outside reaches.
type httpsFlags struct {
	// HOPTRAIL_DOMAIN belongs to import's --domain, which means something else.
	Domain      string `env:"HOPTRAIL_SHORT_DOMAIN" placeholder:"HOST" help:"Serve short links at this name over HTTPS. Short for --base-url https://HOST, --https-listen :443, --listen :80 and automatic certificates, whose authority's terms it accepts."`
	AdminDomain string `placeholder:"HOST" help:"Serve the dashboard at this name, on the same HTTPS port. Short for --admin-url https://HOST."`
	Listen      string `name:"https-listen" placeholder:"ADDRESS" help:"Address for HTTPS, which serves the links and the host of --admin-url. --listen then sends visitors on to it."`
	CertFile    string `name:"tls-cert" placeholder:"FILE" help:"A certificate of your own, with its chain, as PEM. It is taken up again when it changes."`
	KeyFile     string `name:"tls-key" placeholder:"FILE" help:"The private key of --tls-cert, as PEM."`
	Email       string `name:"acme-email" placeholder:"ADDRESS" help:"Order and renew certificates, accept the authority's terms, and give it this address."`
	Directory   string `name:"acme-directory" placeholder:"URL" help:"Order certificates from the ACME authority with this directory, in place of Let's Encrypt."`
	Resolver    string `name:"dns-resolver" placeholder:"IP:PORT" help:"The DNS server that checks of domains ask. The default is the system's."`
}

// expand adds the flags to settings that hold the addresses already.
func (f httpsFlags) expand(s *app.Settings, parsed *kong.Context) error {
	s.HTTPS = app.HTTPSSettings(f)
	listenGiven := os.Getenv("HOPTRAIL_LISTEN") != "" ||
		slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "listen" })
	return s.ExpandHTTPS(listenGiven)
}
