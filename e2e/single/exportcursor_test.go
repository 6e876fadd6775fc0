package single

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheExportCommandGoesOnFromItsCursorFile(t *testing.T) {
	t.Parallel()
	p, dir := harness.Prepare(t, "serve"), t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	read := func(name string) string {
		text, err := os.ReadFile(at(name))
		harness.Must(t, err)
		return string(text)
	}
	where := []string{"--data", p.Data}
	add := func(kind, file string) {
		harness.Must(t, os.WriteFile(at("in.csv"), []byte(file), 0o600))
		harness.Succeeds(t, " created", p.Env, append([]string{"import", kind, at("in.csv")}, where...)...)
	}
	export := func(name string) []string {
		return append([]string{"export", "clicks", at(name), "--cursor-file", at("cursor")}, where...)
	}
	night := func(name string, rows int) {
		t.Helper()
		harness.Succeeds(t, "", p.Env, export(name)...)
		harness.Equal(t, "rows in "+name, strings.Count(read(name), "\n"), rows)
	}
	add("links", "slug,url\nmenu,example.com/a\n")
	add("clicks", "slug,time\nmenu,2024-01-01\nmenu,2024-01-02\n")
	night("1.ndjson", 2)
	add("clicks", "slug,time\nmenu,2023-06-01\n")
	saved := read("cursor")
	harness.Fails(t, "may not be loaded yet", p.Env, export("1.ndjson")...)
	harness.Fails(t, "another export", p.Env, append(export("people.ndjson"), "--traffic", "human")...)
	harness.Equal(t, "the cursor after failures", read("cursor"), saved)
	night("2.ndjson", 1)

	harness.Must(t, p.Start())
	where = []string{"--server", p.AdminURL, "--api-key", p.Key}
	harness.Must(t, os.Remove(at("cursor")))
	night("3.ndjson", 3)
	night("4.ndjson", 0)
	harness.Succeeds(t, "Next cursor: ", p.Env, append([]string{"export", "conversions", at("sales.parquet"), "--cursor", "start"}, where...)...)
	harness.Equal(t, "the start of a Parquet file", read("sales.parquet")[:4], "PAR1")
}
