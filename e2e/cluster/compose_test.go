//go:build cluster

package cluster_test

import (
	"encoding/json"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// composeProject is docker-compose.yml as Compose resolves it, in a copy of the checkout with fresh secrets.
type composeProject struct {
	dir      string
	Services map[string]composeService
	Networks map[string]struct {
		IPv6 bool `json:"enable_ipv6"`
	}
}

type composeService struct {
	Image       string
	Tmpfs       []string
	Networks    map[string]any
	Command     []string
	Environment map[string]string
	Ports       []struct{ Published string }
	Secrets     []struct{ Source string }
	Volumes     []struct{ Type, Source, Target string }
	Healthcheck struct{ Test []string }
}

func loadCompose(t *testing.T, env ...string) composeProject {
	compose, err := services.Tool("docker-compose")
	harness.Must(t, err)
	p := composeProject{dir: t.TempDir()}
	harness.Tool{}.Run(t, "cp", "-R", filepath.Join(harness.Root(), "docker-compose.yml"), filepath.Join(harness.Root(), "deploy"), p.dir)
	harness.Tool{}.Run(t, filepath.Join(p.dir, "deploy", "make-secrets.sh"))
	env = append(env, "SHORT_DOMAIN=go.short.test", "DASHBOARD_DOMAIN=links.short.test")
	config := harness.Tool{Env: append(os.Environ(), env...)}.Run(t, compose, "--file", filepath.Join(p.dir, "docker-compose.yml"), "config", "--format", "json")
	harness.Must(t, json.Unmarshal([]byte(config), &p))
	return p
}

func (p composeProject) secret(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(p.dir, "secrets", name))
	harness.Must(t, err)
	return string(content)
}

func TestTheComposeFileIsPinnedCheckedAndClosed(t *testing.T) {
	t.Parallel()
	p := loadCompose(t)
	volumeOf := map[string]string{}
	for name, s := range p.Services {
		if s.Image != "" && !regexp.MustCompile(`:\d+\.\d+`).MatchString(s.Image) {
			t.Errorf("%s: the image %s is not pinned", name, s.Image)
		}
		if len(s.Healthcheck.Test) == 0 {
			t.Errorf("%s has no health check", name)
		}
		if (len(s.Ports) > 0) != (name == "caddy") {
			t.Errorf("%s publishes %v", name, s.Ports)
		}
		for variable, value := range s.Environment {
			secret, isFile := strings.CutPrefix(value, "/run/secrets/")
			if isFile && !slices.Contains(s.Secrets, struct{ Source string }{secret}) {
				t.Errorf("%s is not given the secret %s", name, secret)
			} else if !isFile && strings.Contains(variable, "PASSWORD") {
				t.Errorf("%s has %s in the open", name, variable)
			}
		}
		for _, v := range s.Volumes {
			if _, err := os.Stat(v.Source); v.Type == "bind" && err != nil {
				t.Errorf("%s: %v", name, err)
			} else if v.Type == "volume" && v.Source != "geoip" {
				volumeOf[v.Source] += name
			}
		}
	}
	harness.Equal(t, "who uses each volume", volumeOf, map[string]string{
		"spool-1": "redirector-1", "spool-2": "redirector-2", "collector": "collector", "api": "api",
		"caddy": "caddy", "mysql": "mysql", "clickhouse": "clickhouse", "kafka": "kafka",
	})

	first := p.secret(t, "mysql_url")
	harness.Tool{}.Run(t, filepath.Join(p.dir, "deploy", "make-secrets.sh"))
	if p.secret(t, "mysql_url") != first || loadCompose(t).secret(t, "mysql_url") == first {
		t.Error("a password must stay the same in one install, and differ between two")
	}
}

// No test runs a container, so this holds only what Compose makes of the file.
func TestTheComposeFileKeepsIPv6AddressesAndGivesTheImagesUserItsTemporaryFolder(t *testing.T) {
	t.Parallel()
	p := loadCompose(t)
	for network := range p.Services["caddy"].Networks {
		harness.Equal(t, "IPv6 on "+network, p.Networks[network].IPv6, true)
	}
	harness.Equal(t, "IPv6 when switched off", loadCompose(t, "IPV6=false").Networks["front"].IPv6, false)
	dockerfile, err := os.ReadFile(filepath.Join(p.dir, "deploy", "Dockerfile"))
	harness.Must(t, err)
	user := regexp.MustCompile(`(?m)^USER (\d+):(\d+)`).FindStringSubmatch(string(dockerfile))
	for name, s := range p.Services {
		if s.Image != "" {
			continue
		}
		harness.Equal(t, name+"'s tmpfs", s.Tmpfs, []string{"/tmp:uid=" + user[1] + ",gid=" + user[2] + ",mode=1777"})
		// Docker gives a network a random prefix from fd00::/8, and Caddy may then connect from it.
		harness.Equal(t, name+" trusts Caddy over IPv6", slices.ContainsFunc(strings.Split(s.Environment["HOPTRAIL_TRUSTED_PROXIES"], ","), func(network string) bool {
			return netip.MustParsePrefix(network).Contains(netip.MustParseAddr("fd12:3456:789a::2"))
		}), true)
	}
}
