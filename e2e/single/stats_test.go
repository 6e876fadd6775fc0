package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/statsuite"
)

func TestStatisticsAreRightWhateverTheServersZone(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve", harness.GeoIPFlags(t)...)
	p.Env = append(p.Env, "TZ=Asia/Tokyo")
	harness.Must(t, p.Start())
	statsuite.Run(t, p.Client)
}
