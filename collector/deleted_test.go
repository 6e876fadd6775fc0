package collector

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func TestAReplayRevivesNoClickOfADeletedWorkspace(t *testing.T) {
	r := newRig(t)
	owner := account.User{Email: "ann@example.com"}
	must(t, r.links.AddFirstUser(t.Context(), &owner))
	must(t, r.links.DeleteWorkspace(t.Context(), account.FirstWorkspace, owner.ID, time.Now()))
	r.record(2, 2)
	r.drain()
	r.expectStored()
}
