package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/absuite"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestABTestsAndConversionTracking(t *testing.T) {
	t.Parallel()
	absuite.Run(t, harness.Serve(t, harness.GeoIPFlags(t)...).Client)
}
