package services

import "net/url"

// Mailpit prepares a mail server that keeps what it is sent, and returns the URL of its API beside it.
func Mailpit(dir string, options Options) (s *Server, api string, err error) {
	program, err := Tool("mailpit")
	if err != nil {
		return nil, "", err
	}
	if s, _, err = newServer(dir, options); err != nil {
		return nil, "", err
	}
	web, err := s.reserve("web")
	if err != nil {
		return nil, "", err
	}
	s.command = []string{program, "--smtp", s.Address, "--listen", web, "--database", "mail.db", "--disable-version-check", "--smtp-disable-rdns"}
	setting := url.URL{Scheme: "smtp", Host: s.Address}
	if options.CertFile != "" {
		setting.RawQuery = "tls=true"
		s.command = append(s.command, "--smtp-tls-cert", options.CertFile, "--smtp-tls-key", options.KeyFile, "--smtp-require-starttls")
	} else {
		s.command = append(s.command, "--smtp-auth-allow-insecure")
	}
	if options.Password != "" {
		setting.User = url.UserPassword(User, options.Password)
		s.command = append(s.command, "--smtp-auth-file", "passwords")
		err = write(dir, "passwords", User+":"+options.Password+"\n")
	}
	s.Setting = setting.String()
	return s, "http://" + web + "/api/v1", err
}
