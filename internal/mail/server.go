// Package mail sends letters through the operator's SMTP server, as a format of the outbox.
//
// To send one, fill in a Letter and publish its Event. Without --smtp there is no Server, and nothing may be published.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

// Settings name the mail server and the sender.
type Settings struct {
	SMTP, From string
}

// Server is the SMTP server that takes Hoptrail's letters. The operator names it, so it may be on any network.
type Server struct {
	host           string
	port           int
	user, password string
	// wrapped is TLS from the first byte, and startTLS an upgrade that the server must offer.
	wrapped, startTLS bool
	from              *netmail.Address
}

// The URL is never repeated in an error, since it may hold a password.
var errURL = errors.New("--smtp must look like smtp://user:password@host:587, or smtps://… for port 465. " +
	"In a password, write / as %2F, # as %23, ? as %3F and % as %25")

// NewServer reads the settings, and connects to nothing.
func NewServer(s Settings) (*Server, error) {
	if s.SMTP == "" || s.From == "" {
		return nil, errors.New("mail needs both --smtp and --mail-from")
	}
	if !strings.Contains(s.SMTP, "://") {
		s.SMTP = "smtp://" + s.SMTP
	}
	u, err := url.Parse(s.SMTP)
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || len(u.Path) > 1 || u.Fragment != "" {
		return nil, errURL
	}
	server := &Server{host: u.Hostname(), user: u.User.Username(), wrapped: u.Scheme == "smtps" || u.Port() == "465"}
	server.password, _ = u.User.Password()
	usual := "587"
	if server.wrapped {
		usual = "465"
	}
	if server.port, err = strconv.Atoi(cmp.Or(u.Port(), usual)); err != nil || server.port < 1 || server.port > 65535 {
		return nil, errURL
	}
	switch {
	case u.RawQuery == "":
		server.startTLS = !server.wrapped && !onThisMachine(server.host)
	case u.RawQuery == "tls=true":
		server.startTLS = !server.wrapped
	case u.RawQuery != "tls=false" || server.wrapped:
		return nil, errors.New("the only options of --smtp are ?tls=true and, with smtp://, ?tls=false")
	case server.user != "" && !onThisMachine(server.host):
		return nil, errors.New("--smtp with ?tls=false would send its password unencrypted: leave out one of the two")
	}
	if server.from, err = netmail.ParseAddress(s.From); err != nil {
		return nil, fmt.Errorf("--mail-from must look like links@example.com or \"Links <links@example.com>\", and is %q", s.From)
	}
	server.from.Name = cmp.Or(server.from.Name, "Hoptrail")
	return server, nil
}

func onThisMachine(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return host == "localhost" || addr.IsLoopback()
}

// Address returns the server's host and port.
func (s *Server) Address() string { return net.JoinHostPort(s.host, strconv.Itoa(s.port)) }

// From returns the sender's mailbox.
func (s *Server) From() string { return s.from.Address }

// Check connects, signs in and names the sender, and sends nothing. A server that wants a password says so only to a sender.
func (s *Server) Check(ctx context.Context) error {
	return s.connect(ctx, func(_ *gomail.Client, connection *smtp.Client) error {
		return connection.Mail((&netmail.Address{Address: s.from.Address}).String())
	})
}

// talk hands a message over.
func (s *Server) talk(ctx context.Context, message *gomail.Msg) error {
	return s.connect(ctx, func(client *gomail.Client, connection *smtp.Client) error {
		return client.SendWithSMTPClient(connection, message)
	})
}

// connect opens a connection, signs in, uses it and closes it.
func (s *Server) connect(ctx context.Context, use func(*gomail.Client, *smtp.Client) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, outbox.TryLimit, fmt.Errorf("no whole answer came within %v", outbox.TryLimit))
	defer cancel()
	options := []gomail.Option{gomail.WithPort(s.port), gomail.WithTLSPolicy(gomail.NoTLS), gomail.WithDialContextFunc(s.dialUntil(ctx))}
	if s.startTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if s.user != "" {
		options = append(options, gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin),
			gomail.WithUsername(s.user), gomail.WithPassword(s.password))
	}
	client, err := gomail.NewClient(s.host, options...)
	if err != nil {
		return err
	}
	connection, err := client.DialToSMTPClientWithContext(ctx)
	if err == nil {
		err = use(client, connection)
		// A failed goodbye takes nothing back.
		_ = client.CloseWithSMTPClient(connection)
	}
	if err != nil {
		return fmt.Errorf("the mail server at %s: %w", s.Address(), cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

// dialUntil makes connections that close when ctx ends. The library heeds a context only while it dials.
func (s *Server) dialUntil(ctx context.Context) gomail.DialContextFunc {
	dial := new(net.Dialer).DialContext
	if s.wrapped {
		dial = new(tls.Dialer).DialContext
	}
	return func(dialling context.Context, network, _ string) (net.Conn, error) {
		connection, err := dial(dialling, network, s.Address())
		if err == nil {
			context.AfterFunc(ctx, func() { connection.Close() })
		}
		return connection, err
	}
}
