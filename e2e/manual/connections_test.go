package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

var dialling = regexp.MustCompile(`http\.(Client\b|Transport\b|Get\(|Post\(|DefaultClient)|net\.(Dial|Resolver|DefaultResolver)|tls\.Dial|fetch\.Client|Dialer`)

// turnedOnBy holds, for each package that can open a connection, words of its row on the privacy page.
var turnedOnBy = map[string]string{
	"cmd/hoptrail":               "`--server`",
	"internal/app":               "`hoptrail health`",
	"internal/brand":             "fill a preview",
	"internal/certs":             "`--acme-directory`",
	"internal/chat":              "a chat's URL",
	"internal/currency/exchange": "`--rates-url`",
	"internal/deadlink":          "`check_destinations`",
	"internal/dnscheck":          "`--dns-resolver`",
	"internal/doctor":            "`hoptrail doctor`",
	"internal/enrich/geo":        "`--geoip-update`",
	"internal/fetch":             "looks its host up",
	"internal/ingest/kafka":      "`--kafka`",
	"internal/mail":              "`--smtp`",
	"internal/oidc":              "`--oidc-issuer`",
	"internal/outbox":            "A webhook's",
	"internal/redis":             "`--redis`",
	"internal/webhook":           "A webhook's",
}

func TestThePrivacyPageListsEveryPackageThatConnects(t *testing.T) {
	checkout := os.DirFS(harness.Root())
	page, err := fs.ReadFile(checkout, "docs/reference/privacy.md")
	harness.Must(t, err)
	_, table, _ := strings.Cut(string(page), "## Outside connections")
	table, _, _ = strings.Cut(table, "\n## ")
	for _, top := range []string{"api", "cmd", "collector", "internal", "pkg", "redirector"} {
		harness.Must(t, fs.WalkDir(checkout, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(checkout, name)
			if words, known := turnedOnBy[path.Dir(name)]; dialling.Match(source) && (!known || !strings.Contains(table, words)) {
				t.Errorf("%s can open a connection: give it a row on the privacy page, and one in turnedOnBy", name)
			}
			return err
		}))
	}
}
