package sqlstore

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// applySSLMode gives ssl-mode and ssl-ca the meaning that they have in MySQL's own clients. Hosted servers hand out
// addresses with them, and the driver would send them to the server as variables.
func applySSLMode(config *mysql.Config) error {
	mode, caFile := strings.ToUpper(takeParam(config, "ssl-mode", "ssl_mode", "sslmode")), takeParam(config, "ssl-ca", "ssl_ca", "sslca")
	switch {
	case mode == "" && caFile == "":
		return nil
	case config.TLSConfig != "":
		return errors.New("give MySQL's address either tls, or ssl-mode and ssl-ca, and not both")
	}
	roots, err := readAuthorities(caFile)
	if err != nil {
		return err
	}
	switch mode {
	case "DISABLED":
	case "PREFERRED", "REQUIRED":
		config.TLS, config.AllowFallbackToPlaintext = &tls.Config{InsecureSkipVerify: true}, mode == "PREFERRED"
	case "VERIFY_CA", "":
		config.TLS = &tls.Config{InsecureSkipVerify: true, VerifyConnection: signedBy(roots)}
	case "VERIFY_IDENTITY":
		config.TLS = &tls.Config{RootCAs: roots}
	default:
		return errors.New("ssl-mode in MySQL's address must be DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY")
	}
	return nil
}

// takeParam removes a parameter under any of its spellings, in any letter case, and returns its value.
func takeParam(config *mysql.Config, spellings ...string) (value string) {
	for name, given := range config.Params {
		if slices.Contains(spellings, strings.ToLower(name)) {
			value = given
			delete(config.Params, name)
		}
	}
	return value
}

// readAuthorities returns the certificates in a PEM file. With no file it returns nil, which stands for the system's.
func readAuthorities(path string) (roots *x509.CertPool, err error) {
	if path == "" {
		return roots, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("ssl-ca in MySQL's address: %w", err)
	}
	if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM(content) {
		return nil, fmt.Errorf("ssl-ca in MySQL's address: %s holds no PEM certificate", path)
	}
	return roots, nil
}

// signedBy checks who signed the server's certificate, and not which host it names.
func signedBy(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
		for _, cert := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(cert)
		}
		if _, err := state.PeerCertificates[0].Verify(options); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
}
