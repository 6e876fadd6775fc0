//go:build cluster

package cluster

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTwoAPIsShareOneSetUpLinkInitialKeyAndSession(t *testing.T) {
	t.Parallel()
	stack := Fresh(t)
	first, second := stack.Prepare(t, "api"), stack.Prepare(t, "api")
	StartTogether(t, first, second)
	harness.Equal(t, "the second set-up token", second.SetupToken(t), first.SetupToken(t))

	owner := first.SetUp(t)
	owner.AdminURL = second.AdminURL
	keys := harness.Get[harness.List[struct{ ID string }]](t, owner, "/keys").Items
	harness.Equal(t, "initial keys", len(keys), 1)

	usage := harness.Get[harness.Object](t, first.Client, "/admin/usage")
	harness.Equal(t, "an empty cluster's links and clicks", []any{usage["links"], usage["clicks"]}, []any{0.0, 0.0})
	owner.Call(t, "DELETE", "/keys/"+keys[0].ID, nil).Expect(t, 204)
	first.Call(t, "GET", "/links", nil).Expect(t, 401)
}
