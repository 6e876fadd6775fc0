package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestAChangeIsExplainedBySegmentsThatCanBeOpened(t *testing.T) {
	t.Parallel()
	statsuite.Explanations(t, harness.Serve(t, harness.GeoIPFlags(t)...).Client)
}
