package single

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestImportAndExportCommandsWorkOnAFolderOrThroughAServer(t *testing.T) {
	t.Parallel()
	p, dir := harness.Prepare(t, "serve"), t.TempDir()
	says := func(want string, succeeds bool, args ...string) {
		t.Helper()
		cmd, err := harness.Command(append(args, "--data", p.Data)...)
		harness.Must(t, err)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(output), want) {
			t.Fatalf("%q gave %v, and not %q:\n%s", args, err, want, output)
		}
	}
	harness.Must(t, os.WriteFile(filepath.Join(dir, "links.csv"), []byte("slug,Ziel\nmenu,example.com/a\nbad,\n"), 0o600))
	harness.Must(t, os.WriteFile(filepath.Join(dir, "clicks.csv"), []byte("slug,time\nmenu,2024-01-01\nmenu,2024-01-01\n"), 0o600))
	says("name the data folder", false, "export", "links")
	says("Line 3: The URL is missing.\n1 created, 0 unchanged, 1 failed.", false, "import", "links.csv", "--map", "url:Ziel", "--result", "result.xlsx")
	says("2 created", true, "import", "clicks", "clicks.csv")
	says("", true, "export", "clicks", "direct.ndjson")

	harness.Must(t, p.Start())
	says("--api-key", false, "import", "links.csv")
	remote := func(args ...string) []string { return append(args, "--server", p.AdminURL, "--api-key", p.Key) }
	says("map option", false, remote("import", "links.csv")...)
	says("0 created, 1 unchanged, 1 failed.", false, remote("import", "result.xlsx", "--map", "url:Ziel", "--result", "again.csv")...)
	says("0 created, 2 unchanged", true, remote("import", "clicks", "direct.ndjson", "--dry-run")...)
	says(p.LinksURL+"/menu,https://example.com/a,", true, remote("export", "links")...)
	again, err := os.ReadFile(filepath.Join(dir, "again.csv"))
	harness.Must(t, err)
	harness.Equal(t, "result", csvRows(t, again)[1], []string{"menu", "example.com/a", "unchanged", p.LinksURL + "/menu", "", "2"})
	p.AwaitSummary(t, allTime, harness.Summary{Clicks: 2})
}
