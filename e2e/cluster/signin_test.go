//go:build cluster

package cluster

import (
	"testing"

	"github.com/hoptrail/hoptrail/e2e/signinsuite"
	"github.com/hoptrail/hoptrail/internal/oidc/testprovider"
)

func TestEachSecretOfASignInIsGoodOnceAcrossTwoAPIs(t *testing.T) {
	t.Parallel()
	stack, provider := Fresh(t), testprovider.Start(t)
	provider.Down.Store(true)
	first, second := stack.Prepare(t, "api", signinsuite.Flags(provider)...), stack.Prepare(t, "api", signinsuite.Flags(provider)...)
	StartTogether(t, first, second)
	signinsuite.Install{First: first, Second: second, Provider: provider}.Run(t)
}
