package single

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

func prepareForWebhooks(t *testing.T, args ...string) *harness.Process {
	p := harness.Prepare(t, "serve", args...)
	p.Env = append(p.Env, hooksuite.Env...)
	return p
}

func TestWebhooksAreDeliveredOnOneMachine(t *testing.T) {
	t.Parallel()
	p := prepareForWebhooks(t, "--log-level=debug")
	harness.Must(t, p.Start())
	hooksuite.Run(t, p.Client)
	for _, secret := range []string{hooksuite.Token, "whsec_", "chats-secret"} {
		harness.Equal(t, "the log has "+secret, strings.Contains(p.Output(), secret), false)
	}
}

func TestEachEventArrivesUnderOneIDWhenServeIsKilled(t *testing.T) {
	t.Parallel()
	p := prepareForWebhooks(t)
	harness.Must(t, p.Start())
	hooksuite.Crash(t, p.Client, 3, p)
}

func TestAWebhookOutlastsARestoreWhichSendsNothingAgain(t *testing.T) {
	t.Parallel()
	source, target := prepareForWebhooks(t), prepareForWebhooks(t)
	harness.Must(t, source.Start())
	var restored atomic.Bool
	h := hooksuite.Add(t, source.Client, harness.Object{"events": []string{"click", "link.created"}}, func(int, *http.Request) (int, string) {
		if restored.Load() {
			return http.StatusOK, ""
		}
		return http.StatusBadGateway, ""
	})
	source.Call(t, "PATCH", "/workspace", harness.Object{"language": "zh"}).Expect(t, 200)
	source.Create(t, harness.Object{"url": "https://example.com/", "slug": "before"})
	source.Visit(t, "/before")
	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "", nil, "backup", "--server", source.AdminURL, "--api-key", harness.Key, archive)
	source.Kill()
	harness.Succeeds(t, "", nil, "restore", "--data", target.Data, archive)
	restored.Store(true)
	harness.Must(t, target.Start())
	target.Create(t, harness.Object{"url": "https://example.com/", "slug": "after"})
	target.Visit(t, "/after")
	h.Expect(t, "link.created after", "click after")
	harness.Equal(t, "the language", harness.Get[harness.Object](t, target.Client, "/workspace")["language"], "zh")
}
