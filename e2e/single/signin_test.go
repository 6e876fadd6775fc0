package single

import (
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/signinsuite"
	"github.com/hoptrail/hoptrail/internal/oidc/testprovider"
)

func TestEachSecretOfASignInIsGoodOnceAndOutlastsARestore(t *testing.T) {
	t.Parallel()
	provider := testprovider.Start(t)
	provider.Down.Store(true)
	source, target := harness.Serve(t, signinsuite.Flags(provider)...), harness.Prepare(t, "serve", signinsuite.Flags(provider)...)
	ann := signinsuite.Install{First: source, Second: source, Provider: provider}.Run(t)

	archive := filepath.Join(t.TempDir(), "backup.zst")
	harness.Succeeds(t, "2 users", nil, "backup", "--server", source.AdminURL, "--api-key", harness.Key, archive)
	harness.Succeeds(t, "2 users", nil, "restore", "--data", target.Data, archive)
	harness.Must(t, target.Start())
	restored := ann.Session
	restored.AdminURL = target.AdminURL
	for _, route := range []string{"/me", "/me/security", "/me/sessions", "/admin/users", "/password-reset?token=" + ann.Link} {
		harness.Equal(t, route, harness.Get[any](t, restored, route), harness.Get[any](t, ann.Session, route))
	}
	type policy struct {
		Passwords   bool
		MailDomains []any `json:"mail_domains"`
	}
	harness.Equal(t, "the policy", harness.Get[policy](t, restored, "/admin/sign-in"), harness.Get[policy](t, ann.Session, "/admin/sign-in"))
	install := signinsuite.Install{First: target, Second: target, Provider: provider}
	install.SignInWithCode(t, ann.UsedCode).Expect(t, 401)
	install.SignInWithCode(t, ann.Recovery).Expect(t, 200)

	harness.Succeeds(t, "--remove-two-factor", nil, "reset-password", "--data", target.Data, "ann@example.com")
	harness.Succeeds(t, "New password", nil, "reset-password", "--data", target.Data, "--remove-two-factor", "ann@example.com")
	browser, callback := install.Return(t)
	harness.Equal(t, "a sign-in with the codes off", browser.Call(t, "GET", callback, nil).Header.Get("Location"), "/links")
}
