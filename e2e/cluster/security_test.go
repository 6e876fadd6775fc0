//go:build cluster

package cluster_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// telltale is the part of the password that reads the same in a URL, and in a wrong copy of it.
const (
	telltale = "7f3c9e"
	password = "p@ss/w#rd-" + telltale
)

func tempFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	harness.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// loopbackCertificate returns the files of a self-signed certificate for 127.0.0.1.
func loopbackCertificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	harness.Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "loopback"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	harness.Must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	harness.Must(t, err)
	return tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))),
		tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
}

// terminateTLS returns a TLS address for a server that has none.
func terminateTLS(t *testing.T, options services.Options, upstream string) string {
	cert, err := tls.LoadX509KeyPair(options.CertFile, options.KeyFile)
	harness.Must(t, err)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{cert}})
	harness.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // Either side may hang up.
		to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", upstream); err == nil {
				go pipe(server, client)
				go pipe(client, server)
			}
		}
	}()
	return listener.Addr().String()
}

func TestServersWithTLSAndPasswordsWorkAndNoSecretIsPrinted(t *testing.T) {
	options := services.Options{Password: password}
	options.CertFile, options.KeyFile = loopbackCertificate(t)
	mysql, clickHouse := privateServer(t, services.MySQL, options), privateServer(t, services.ClickHouse, options)
	kafka, redis := privateServer(t, services.Kafka, options), privateServer(t, services.Redis, options)
	var starts errgroup.Group
	for _, server := range []*services.Server{mysql, clickHouse, kafka, redis} {
		starts.Go(server.Start)
	}
	harness.Must(t, starts.Wait())

	secrets := map[string]string{
		"MYSQL": mysql.Setting, "REDIS": redis.Setting, "KAFKA_PASSWORD": password,
		"CLICKHOUSE": strings.Replace(clickHouse.Setting, clickHouse.Address, terminateTLS(t, options, clickHouse.Address), 1) + "?secure=true",
	}
	s := &cluster.Stack{Name: "hoptrail", Kafka: kafka.Setting, More: []string{
		"SSL_CERT_FILE=" + options.CertFile, "HOPTRAIL_KAFKA_TLS=true", "HOPTRAIL_KAFKA_USER=" + services.User, "HOPTRAIL_LOG_LEVEL=debug",
	}}
	for name, secret := range secrets {
		s.More = append(s.More, "HOPTRAIL_"+name+"_FILE="+tempFile(t, secret+"\n"))
	}
	discreet := func(output string) {
		t.Helper()
		if strings.Contains(output, telltale) {
			t.Errorf("a password was printed:\n%s", output)
		}
	}

	api, collector := s.Prepare(t, "api"), s.Prepare(t, "collector", "--kafka-sasl", "scram-sha-512")
	redirectors := []*harness.Process{s.Prepare(t, "redirector"), s.Prepare(t, "redirector", "--kafka-sasl", "scram-sha-256")}
	processes := append(redirectors, api, collector)
	cluster.StartTogether(t, processes...)
	l := api.Create(t, harness.Object{"url": "https://example.com/"})
	for _, r := range redirectors {
		r.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
		if strings.Contains(r.Output(), "Redis") {
			t.Errorf("Redis was not reached:\n%s", r.Output())
		}
	}
	api.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})
	for _, p := range processes {
		harness.Must(t, p.Stop())
		discreet(p.Output())
	}

	wrong := func(name string) string {
		return "HOPTRAIL_" + name + "_FILE=" + tempFile(t, strings.Replace(secrets[name], telltale, telltale+"x", 1))
	}
	for want, setting := range map[string]string{
		"Access denied": wrong("MYSQL"), "Authentication failed": wrong("CLICKHOUSE"), "SASL Authentication Failed": wrong("KAFKA_PASSWORD"),
		"certificate": "SSL_CERT_FILE=" + tempFile(t, ""),
	} {
		p := s.Prepare(t, "collector")
		p.Env = append(p.Env, setting)
		if err := p.Start(); err == nil || !strings.Contains(err.Error(), "ended at its start") || !strings.Contains(p.Output(), want) {
			t.Errorf("want a collector that ends with %q, got %v", want, err)
		}
		discreet(p.Output())
	}

	// A redirector that Kafka refuses still redirects, and loses nothing.
	refused := redirectors[0]
	refused.Env = append(refused.Env, wrong("KAFKA_PASSWORD"))
	cluster.StartTogether(t, refused, api, collector)
	refused.Visit(t, "/"+l.Slug).Expect(t, http.StatusFound)
	awaitOutput(t, refused, "SASL Authentication Failed")
	refused.Kill()
	refused.Env = refused.Env[:len(refused.Env)-1]
	harness.Must(t, refused.Start())
	api.AwaitSummary(t, "", harness.Summary{Clicks: 3, Visitors: 1})
	discreet(refused.Output())
}
