//go:build cluster

package cluster_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// deployment is the compose file's services as plain processes. Only addresses and paths differ from the containers'.
type deployment struct {
	processes map[string]*harness.Process
	// web reaches Caddy whatever the host in the URL.
	web      *http.Transport
	caddyLog func() string
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

func deploy(t *testing.T) *deployment {
	https := freeAddress(t)
	// Caddy signs its own certificates, installs nothing on this machine, and listens only on loopback.
	project := loadCompose(t, fmt.Sprintf("CADDY_OPTIONS=local_certs\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port %s\nhttps_port %s",
		portOf(freeAddress(t)), portOf(https)))
	shared := cluster.Fresh(t)
	mysql := privateServer(t, services.MySQL, services.Options{Password: project.secret(t, "mysql_password")})
	clickHouse := privateServer(t, services.ClickHouse, services.Options{Password: project.secret(t, "clickhouse_password")})
	harness.Must(t, mysql.Start())
	harness.Must(t, clickHouse.Start())
	redis := freeAddress(t)

	d := &deployment{processes: map[string]*harness.Process{}}
	places := []string{
		"mysql:3306", mysql.Address, "clickhouse:9000", clickHouse.Address, "kafka:9092", shared.Kafka, "redis:6379", redis,
		"/run/secrets", filepath.Join(project.dir, "secrets"), "/etc/caddy", filepath.Join(project.dir, "deploy"), "10.0.0.0/8", "127.0.0.0/8",
	}
	for name, s := range project.Services {
		if s.Image == "" {
			p := harness.Prepare(t, s.Command[0], s.Command[1:]...)
			d.processes[name] = p
			places = append(places, name+":8080", strings.TrimPrefix(p.LinksURL, "http://"), name+":8081", strings.TrimPrefix(p.AdminURL, "http://"))
		}
	}
	here := strings.NewReplacer(places...)
	for _, name := range []string{"mysql_url", "clickhouse_url", "redis_url"} {
		harness.Must(t, os.WriteFile(filepath.Join(project.dir, "secrets", name), []byte(here.Replace(project.secret(t, name))), 0o600))
	}
	settings := func(name string) (env []string) {
		own := strings.NewReplacer("0.0.0.0:", name+":")
		for variable, value := range project.Services[name].Environment {
			if value != "/data" {
				env = append(env, variable+"="+here.Replace(own.Replace(value)))
			}
		}
		return env
	}
	command := func(name string, more ...string) []string {
		words := strings.Split(here.Replace(strings.Join(project.Services[name].Command, "\n")), "\n")
		program, err := services.Tool(words[0])
		harness.Must(t, err)
		return append(append([]string{program}, words[1:]...), more...)
	}

	background(t, nil, command("redis", "--bind", "127.0.0.1", "--port", portOf(redis)))
	for name, p := range d.processes {
		p.Env = append(append(p.Env, settings(name)...), "HOPTRAIL_KAFKA_TOPIC="+shared.Name)
		harness.Must(t, p.Start())
		binary, _ := harness.Binary() // It has just run.
		harness.Tool{Env: append(os.Environ(), p.Env...)}.Run(t, append([]string{binary}, project.Services[name].Healthcheck.Test[2:]...)...)
	}
	d.startCaddy(t, append(settings("caddy"), "ASK_PORT="+portOf(freeAddress(t))), command("caddy"), https)
	return d
}

// background runs a program until the test ends, and returns what reads its output so far.
func background(t *testing.T, env, command []string) (printed func() string) {
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	harness.Must(t, err)
	printed = func() string {
		text, _ := os.ReadFile(output.Name())
		return string(text)
	}
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.TempDir(), append(os.Environ(), env...), output, output
	harness.Must(t, cmd.Start())
	t.Cleanup(func() {
		defer output.Close()
		if err := cmd.Wait(); t.Failed() {
			t.Logf("%s ended with %v, and printed:\n%s", command[0], err, printed())
		}
	})
	return printed
}

func (d *deployment) startCaddy(t *testing.T, env, command []string, https string) {
	home := t.TempDir()
	env = append(env, "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home)

	// A policy with no issuer of its own would ask a public authority, so this is checked before Caddy runs.
	var adapted struct {
		Apps struct {
			TLS struct {
				Automation struct {
					Policies []struct {
						Subjects []string
						Issuers  []struct{ Module string }
					}
				}
			}
		}
	}
	config := harness.Tool{Env: append(os.Environ(), env...)}.Run(t, append([]string{command[0], "adapt"}, command[2:]...)...)
	harness.Must(t, json.Unmarshal([]byte(config), &adapted))
	coversAll := false
	for _, policy := range adapted.Apps.TLS.Automation.Policies {
		harness.Equal(t, "issuers", policy.Issuers, []struct{ Module string }{{"internal"}})
		coversAll = coversAll || len(policy.Subjects) == 0
	}
	harness.Equal(t, "a policy covers every host", coversAll, true)

	d.caddyLog = background(t, env, command)
	roots := x509.NewCertPool()
	await(t, "Caddy has its root certificate", func() bool {
		root, _ := os.ReadFile(filepath.Join(home, "caddy", "pki", "authorities", "local", "root.crt"))
		return roots.AppendCertsFromPEM(root)
	})
	d.web = &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, https)
		},
	}
	t.Cleanup(d.web.CloseIdleConnections)
}

// get returns the status and the Location, or the error.
func (d *deployment) get(t *testing.T, url string) string {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	harness.Must(t, err)
	req.Header = http.Header{"User-Agent": {harness.Browser}, "X-Forwarded-For": {harness.London}, "Authorization": {"Bearer " + harness.Key}}
	resp, err := d.web.RoundTrip(req)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	_, err = io.Copy(io.Discard, resp.Body)
	harness.Must(t, err)
	return strings.TrimSpace(fmt.Sprint(resp.StatusCode, " ", resp.Header.Get("Location")))
}

func TestTheShippedCaddyfileAndSettingsRunACluster(t *testing.T) {
	d := deploy(t)
	api := d.processes["api"]
	awaitOutput(t, api, "https://links.short.test/setup?token=")
	harness.Eventually(t, patience, "the API", "200", func() string { return d.get(t, "https://links.short.test/api/v1/links") })
	harness.Equal(t, "the dashboard", d.get(t, "https://links.short.test/"), "200")
	for _, url := range []string{"links.short.test/metrics", "links.short.test//metrics", "links.short.test/%6detrics", "links.short.test/readyz", "go.short.test/metrics"} {
		harness.Equal(t, url, d.get(t, "https://"+url), "404")
	}

	long := "https://example.com/c%2B%2B/a%2Fb?pad=" + strings.Repeat("x", 8000)
	query := "ref=" + strings.Repeat("y", 2100)
	l := api.Create(t, harness.Object{"url": long})
	harness.Equal(t, "a long URL and a long visit", d.get(t, l.ShortURL+"?"+query), "302 "+long+"&"+query)

	if got := d.get(t, "https://brand.test/sale"); !strings.Contains(got, "tls:") {
		t.Errorf("a host that is not registered got a certificate: %s", got)
	}
	api.Call(t, http.MethodPost, "/domains", harness.Object{"host": "brand.test"}).Expect(t, http.StatusCreated)
	api.Create(t, harness.Object{"url": "https://example.com/sale", "slug": "sale", "domain": "brand.test"})
	harness.Eventually(t, patience, "a registered host", "302 https://example.com/sale", func() string { return d.get(t, "https://brand.test/sale") })

	for _, name := range []string{"redirector-1", "redirector-2"} {
		d.processes[name].Kill()
		for range 10 {
			harness.Equal(t, "a visit without "+name, d.get(t, l.ShortURL), "302 "+long)
		}
		harness.Must(t, d.processes[name].Start())
	}
	awaitAsOf(t, api.Client)
	harness.Equal(t, "clicks, whose own forwarding header is not believed", api.ClicksBy(t, "country", ""), map[string]int64{"": 22})
	d.tracksSales(t, api.Client)
}
