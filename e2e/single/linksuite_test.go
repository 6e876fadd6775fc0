package single

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/linksuite"
)

func TestLinksKeepTheirPromisesOnOneMachine(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	linksuite.Run(t, p.Client, p.Client)
}
