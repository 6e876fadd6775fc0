package single

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/shopsuite"
)

func TestShopsAreCountedRightOnOneMachine(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t, "--trusted-proxies=127.0.0.0/8", "--log-level=debug")
	shopsuite.Run(t, p.Client, p.Client)

	harness.Equal(t, "the log has a secret", strings.Contains(p.Output(), shopsuite.Secret), false)
	files, err := filepath.Glob(filepath.Join(p.Data, "*.sqlite*"))
	harness.Must(t, err)
	var stored []byte
	for _, file := range files {
		content, err := os.ReadFile(file)
		harness.Must(t, err)
		stored = append(stored, content...)
	}
	for text, want := range map[string]bool{"cus_outcomes": true, shopsuite.BuyerEmail: false, shopsuite.BuyerName: false} {
		harness.Equal(t, "the link store has "+text, bytes.Contains(stored, []byte(text)), want)
	}
}

func TestAnIntegrationAndItsWaitingEventsOutlastARestore(t *testing.T) {
	t.Parallel()
	source, target := harness.Serve(t), harness.Prepare(t, "serve")
	i, click := shopsuite.Connect(t, source.Client, "stripe"), shopsuite.NewClick(t, source.Client)
	sale := shopsuite.Payment{ID: "late", Click: click.ID, Currency: "eur", Amount: 1000}
	i.Deliver(t, source.Client, sale.Refund("refund.created", "a", "succeeded", 250))

	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "", nil, "backup", "--server", source.AdminURL, "--api-key", harness.Key, archive)
	harness.Succeeds(t, "", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	i.Deliver(t, target.Client, sale.Checkout())
	click.Earns(t, target.Client, shopsuite.Euros(1, 7.5))
}
