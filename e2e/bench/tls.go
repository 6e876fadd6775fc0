package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// nginx gets the cipher that Go prefers, where it would take wrk's slower favourite.
const nginxTLS = `listen %s ssl; ssl_certificate %s; ssl_certificate_key %s;
  ssl_protocols TLSv1.3; ssl_conf_command Ciphersuites TLS_AES_128_GCM_SHA256;`

// benchTLS is benchRedirector over HTTPS: on connections that stay open, and then with a new one for each visit.
func benchTLS(b *bench) error {
	stack, err := b.newStack()
	if err != nil {
		return err
	}
	s, err := b.newSpoolingSite(stack)
	if err != nil {
		return err
	}
	ours, theirs, err := b.startOverTLS(s)
	if err != nil {
		return err
	}
	visit := func(seconds int, requests string) (load, error) {
		l, err := b.redirects(ours, seconds, requests)
		s.answered, s.sent = s.answered+l.answered, s.sent+l.answered+connections
		return l, err
	}
	b.progress("filling the cache")
	seconds := sized(b, 1, 4)
	for warming, filled := seconds, false; !filled; warming *= 2 {
		l, err := visit(warming, s.requests)
		if err != nil {
			return err
		}
		filled = l.answered > int64(s.links*visitsPerLink)
	}
	closing, err := closeAfterEach(s.requests)
	if err != nil {
		return err
	}
	for _, part := range []struct {
		what, requests string
		repeats        int
		aim            target
	}{
		{"Redirector over TLS on one core, every click spooled, beside nginx", s.requests, sized(b, 3, 5), atLeast(0.8)},
		{"The same with a new connection for each visit", closing, sized(b, 1, 3), target{}},
	} {
		var our, their loads
		for range part.repeats {
			l, err := visit(seconds, part.requests)
			if err != nil {
				return err
			}
			if err := s.awaitRest(); err != nil {
				return err
			}
			baseline, err := b.redirects(theirs, seconds, part.requests)
			if err != nil {
				return err
			}
			b.progress("%s, p99 %s; nginx %s, p99 %s", showRate(l.rate()), showTime(l.p99), showRate(baseline.rate()), showTime(baseline.p99))
			our, their = append(our, l), append(their, baseline)
		}
		b.reportRate(part.what, our, their, part.aim)
	}
	return s.collectAndCheck(stack)
}

// startOverTLS starts the site again on an HTTPS port, and nginx with the same certificate.
func (b *bench) startOverTLS(s *site) (ours, theirs server, err error) {
	cert, key := filepath.Join(b.dir, "cert.pem"), filepath.Join(b.dir, "key.pem")
	if _, err := harness.WriteCertificate(cert, key, "hop.example"); err != nil {
		return ours, theirs, err
	}
	var addresses [2]string
	for i := range addresses {
		if addresses[i], err = harness.FreeAddress(); err != nil {
			return ours, theirs, err
		}
	}
	if err := s.Stop(); err != nil {
		return ours, theirs, err
	}
	s.Args = append(s.Args, "--base-url", "https://hop.example", "--https-listen", addresses[0], "--tls-cert", cert, "--tls-key", key)
	if err := s.Start(); err != nil {
		return ours, theirs, err
	}
	nginx, err := b.startNginx(fmt.Sprintf(nginxTLS, addresses[1], cert, key))
	return server{"https://" + addresses[0], s.PID()}, server{"https://" + addresses[1], nginx.pid}, err
}

// closeAfterEach returns a copy of a file of requests in which each ends its connection.
func closeAfterEach(requests string) (string, error) {
	content, err := os.ReadFile(requests)
	if err != nil {
		return "", err
	}
	path := requests + "-closing"
	return path, os.WriteFile(path, bytes.ReplaceAll(content, []byte("\r\n\r\n"), []byte("\r\nConnection: close\r\n\r\n")), 0o600)
}
