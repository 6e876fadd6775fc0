package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/brandsuite"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestCustomersSeeTheBrandOnOneMachine(t *testing.T) {
	t.Parallel()
	brandsuite.Run(t, harness.Serve(t, "--outbound-allow=127.0.0.1").Client)
}
