//go:build cluster

package cluster_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/internet"
	"github.com/hoptrail/hoptrail/e2e/services"
)

// No test runs a container, so the file's settings start a plain process, on other ports and in another folder.
func TestTheComposeFileForOneMachineServesHTTPSAndBacksUp(t *testing.T) {
	t.Parallel()
	compose, err := services.Tool("docker-compose")
	harness.Must(t, err)
	var project composeProject
	env := append(os.Environ(), "SHORT_DOMAIN=go.test", "DASHBOARD_DOMAIN=links.test")
	config := harness.Tool{Env: env}.Run(t, compose, "--file", filepath.Join(harness.Root(), "deploy", "compose.yml"), "config", "--format", "json")
	harness.Must(t, json.Unmarshal([]byte(config), &project))
	harness.Equal(t, "containers", len(project.Services), 1)
	service := project.Services["hoptrail"]
	harness.Equal(t, "ports", service.Ports, []struct{ Published string }{{"80"}, {"443"}})

	p, secure := harness.Prepare(t, service.Command[0]), freeAddress(t)
	plain := strings.TrimPrefix(p.LinksURL, "http://")
	here := strings.NewReplacer(":8080", plain, ":8443", secure, service.Volumes[0].Target, p.Data)
	for name, value := range service.Environment {
		p.Env = append(p.Env, name+"="+here.Replace(value))
	}
	pebble := internet.StartPebble(t, internet.StartDNS(t, "go.test A 127.0.0.1", "links.test A 127.0.0.1"), plain, secure, 24*time.Hour)
	p.Env = append(p.Env, pebble.Env...)
	harness.Must(t, p.Start())
	browser := internet.Browser{Address: secure, Roots: pebble.Roots}
	harness.Eventually(t, time.Minute, "certificates and a backup", true, func() bool {
		archives, _ := filepath.Glob(filepath.Join(p.Data, "backups", "*.zst"))
		return len(archives) == 1 && browser.Serial("go.test") != "" && browser.Serial("links.test") != ""
	})
	l := p.Create(t, harness.Object{"url": "https://example.com/"})
	browser.Get(t, l.ShortURL).Expect(t, http.StatusFound)
}

func TestAnImagesBuildIsGivenAllOfTheProgramsSource(t *testing.T) {
	t.Parallel()
	ignored, err := os.ReadFile(filepath.Join(harness.Root(), ".dockerignore"))
	harness.Must(t, err)
	for path := range strings.Lines(harness.Tool{Dir: harness.Root()}.Run(t, "go", "list", "-deps", "./cmd/hoptrail")) {
		if own, ours := strings.CutPrefix(strings.TrimSpace(path), "github.com/hoptrail/hoptrail/"); ours {
			if top, _, _ := strings.Cut(own, "/"); !strings.Contains(string(ignored), "\n!"+top+"\n") {
				t.Fatalf(".dockerignore keeps %s out", own)
			}
		}
	}
}
