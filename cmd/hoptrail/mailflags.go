package main

import "github.com/hoptrail/hoptrail/internal/app"

// mailFlags name the server that takes Hoptrail's mail.
type mailFlags struct {
	SMTP     string `name:"smtp" placeholder:"URL" help:"A mail server for invitations, password resets, reports and alerts: smtp://user:password@host:587, or smtps:// for port 465. TLS is required unless the host is this machine or the URL ends in ?tls=false."`
	MailFrom string `placeholder:"ADDRESS" help:"The sender of that mail, such as links@example.com or 'Links <links@example.com>'."`
}

func (f mailFlags) apply(s *app.Settings) { s.Mail = app.MailSettings{SMTP: f.SMTP, From: f.MailFrom} }
