package single

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestASettingCanComeFromAFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "key")
	harness.Must(t, os.WriteFile(file, []byte("\uFEFF"+harness.Key+"\r\n"), 0o600))
	p := harness.Prepare(t, "serve")
	p.Env = slices.DeleteFunc(p.Env, func(v string) bool { return strings.HasPrefix(v, "HOPTRAIL_INITIAL_API_KEY=") })
	p.Env = append(p.Env, "HOPTRAIL_INITIAL_API_KEY_FILE="+file)
	harness.Must(t, p.Start())
	p.Call(t, http.MethodGet, "/links", nil).Expect(t, http.StatusOK)
}

func TestAServerSettingThatCannotWorkGetsOneLineWithNoSecret(t *testing.T) {
	t.Parallel()
	empty := filepath.Join(t.TempDir(), "empty")
	harness.Must(t, os.WriteFile(empty, []byte("\n"), 0o600))
	const secret = "mysql://ann:hunter2@127.0.0.1:1/links"
	for want, c := range map[string]struct{ command, env string }{
		"needs --mysql and --kafka":      {"redirector", "HOPTRAIL_MYSQL=" + secret},
		"--kafka and --clickhouse":       {"collector --kafka 127.0.0.1:1", "HOPTRAIL_MYSQL=" + secret},
		"needs --mysql and --clickhouse": {"api", "HOPTRAIL_MYSQL=" + secret},
		"percent-encoded":                {"serve", "HOPTRAIL_MYSQL=mysql://ann:hunter2/x@127.0.0.1:1/links"},
		"no scheme or password":          {"serve", "HOPTRAIL_KAFKA=ann:hunter2@127.0.0.1:1"},
		"HOPTRAIL_MYSQL_FILE: no such":   {"serve", "HOPTRAIL_MYSQL_FILE=" + secret},
		"is empty":                       {"serve", "HOPTRAIL_MYSQL_FILE=" + empty},
		"not both":                       {"serve", "HOPTRAIL_INITIAL_API_KEY_FILE=" + empty},
	} {
		args := strings.Fields(c.command)
		p := harness.Prepare(t, args[0], append(args[1:], "--log-level=warn")...)
		p.Env = append(p.Env, c.env)
		err := p.Start()
		if output := p.Output(); err == nil || !strings.Contains(output, want) || strings.Count(output, "\n") != 1 || strings.Contains(output, "hunter2") {
			t.Errorf("want one line with %q, got %q", want, output)
		}
	}
}
