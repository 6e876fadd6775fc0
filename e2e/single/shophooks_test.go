package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/shopsuite"
)

func TestWhatShopsAndTheScriptReportReachesAWebhookOnce(t *testing.T) {
	t.Parallel()
	p := prepareForWebhooks(t)
	harness.Must(t, p.Start())
	shopsuite.Webhooks(t, p.Client)
}
