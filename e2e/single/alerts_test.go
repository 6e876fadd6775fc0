package single

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/alertsuite"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func prepareForAlerts(t *testing.T) *harness.Process {
	p := harness.Prepare(t, "serve")
	p.Env = append(p.Env, alertsuite.Env...)
	return p
}

func TestAlertsAndChecksWorkOnOneMachine(t *testing.T) {
	t.Parallel()
	p := prepareForAlerts(t)
	harness.Must(t, p.Start())
	alertsuite.Run(t, p.Client)
}

func TestARestoreKeepsTheSettingsAndTheBrokenLinksAndRepeatsNoAlert(t *testing.T) {
	t.Parallel()
	source, target, site := prepareForAlerts(t), prepareForAlerts(t), alertsuite.NewSite(t)
	harness.Must(t, source.Start())
	h := alertsuite.Listen(t, source.Client, harness.Object{})
	source.Create(t, harness.Object{"slug": "gone", "url": site.Answer("/gone", 404), "fallback_url": site.URL + "/home"})
	source.Create(t, harness.Object{"slug": "dies", "url": site.Answer("/dies", 200)})
	source.Call(t, "PATCH", "/alerts", harness.Object{"check_destinations": true, "expiry": true}).Expect(t, 200)
	alertsuite.Await(t, h, "links_broken", 1)
	harness.Eventually(t, time.Minute, "a check is stored", true, func() bool { return site.Asked("/dies") > 1 })
	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "", nil, "backup", "--server", source.AdminURL, "--api-key", harness.Key, archive)
	site.Answer("/dies", 404)
	alertsuite.Await(t, h, "links_broken", 2)
	source.Kill()
	harness.Succeeds(t, "", nil, "restore", "--data", target.Data, archive)
	// With so short a pause between two alerts, a repeat would come before the next one.
	target.Env = append(target.Env, "HOPTRAIL_ALERTS_EVERY=100ms")
	harness.Must(t, target.Start())
	target.Answers(t, "/gone", "302 "+site.URL+"/home")
	alertsuite.AwaitBroken(t, target.Client, "dies", "gone")
	target.Create(t, harness.Object{"slug": "next", "url": site.Answer("/next", 404), "expires_at": time.Now().Add(time.Hour)})
	alertsuite.Await(t, h, "expiry_near", 1)
	if next := alertsuite.Await(t, h, "links_broken", 3); next.Count != 1 || !strings.Contains(next.Text, "/next") {
		t.Errorf("the next alert is %+v", next)
	}
}
