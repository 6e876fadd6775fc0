package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/ordersuite"
)

func TestLinksStayInOrderOnOneMachine(t *testing.T) {
	t.Parallel()
	ordersuite.Run(t, harness.Serve(t).Client)
}
