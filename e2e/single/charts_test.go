package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestViewsAreComparedSavedAndNoted(t *testing.T) {
	t.Parallel()
	admin := harness.Serve(t, harness.GeoIPFlags(t)...).Client
	statsuite.Comparisons(t, admin)
	statsuite.ViewsAndNotes(t, admin)
}
