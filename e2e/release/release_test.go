//go:build release

// Package release tests the ways in which Hoptrail reaches its users.
package release

import (
	"debug/buildinfo"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func doesTheMainJob(t *testing.T, program string, emulator ...string) {
	t.Helper()
	p := harness.Prepare(t, "serve")
	p.Program, p.Wrapper = program, emulator
	harness.Must(t, p.Start())
	l := p.Create(t, harness.Object{"url": "https://example.com/sale"})
	reply := p.Visit(t, "/"+l.Slug, "X-Forwarded-For", "81.2.69.142").Expect(t, http.StatusFound)
	harness.Equal(t, "Location", reply.Header.Get("Location"), l.URL)
	p.AwaitSummary(t, "country=GB&device=desktop&tz=Asia/Kathmandu", harness.Summary{Clicks: 1, Visitors: 1})

	page, err := p.Do(t.Context(), http.MethodGet, p.AdminURL+"/", nil)
	harness.Must(t, err)
	harness.Equal(t, "the dashboard has a script", strings.Contains(string(page.Body), "/assets/"), true)
	harness.Must(t, p.Stop())
}

func TestEachArchiveRunsElsewhereAndHoldsEveryLicence(t *testing.T) {
	harness.Tool{Dir: harness.Root()}.Run(t, "make", "dist", "VERSION=1.2.3")
	t.Run("this machine", func(t *testing.T) { checkArchive(t, runtime.GOOS+"-"+runtime.GOARCH) })
	t.Run("arm64", func(t *testing.T) { checkArchive(t, "linux-arm64", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu") })
}

func checkArchive(t *testing.T, platform string, emulator ...string) {
	dir := t.TempDir()
	harness.Tool{Dir: dir}.Run(t, "tar", "-xzf", filepath.Join(harness.Root(), "dist", "hoptrail-1.2.3-"+platform+".tar.gz"), "--strip-components=1")

	program := filepath.Join(dir, "hoptrail")
	version := slices.Concat(emulator, []string{program, "version"})
	harness.Equal(t, "version", strings.Fields(harness.Tool{Dir: dir}.Run(t, version...))[1], "1.2.3")
	doesTheMainJob(t, program, emulator...)

	info, err := buildinfo.ReadFile(program)
	harness.Must(t, err)
	wanted := []string{"LICENSE", "NOTICE.md", "licenses/dashboard.md", "licenses/go/LICENSE", "licenses/duckdb-third-party.txt"}
	for _, module := range info.Deps {
		wanted = append(wanted, "licenses/"+module.Path)
	}
	for _, path := range wanted {
		if _, err := os.Stat(filepath.Join(dir, path)); err != nil {
			t.Error(err)
		}
	}
}

func TestTheLicencesCoverTheCodeInsideDuckDB(t *testing.T) {
	dir := t.TempDir()
	harness.Tool{Dir: dir}.Run(t, filepath.Join(harness.Root(), "scripts", "licenses.sh"), "licenses")
	texts, err := os.ReadFile(filepath.Join(dir, "licenses", "duckdb-third-party.txt"))
	harness.Must(t, err)
	for _, part := range []string{"brotli", "fmt", "icu", "jemalloc", "libpg_query", "mbedtls", "re2", "utf8proc", "yyjson", "zstd"} {
		if !strings.Contains(string(texts), "third_party/"+part+"/LICENSE ====") {
			t.Errorf("the licence of %s is missing", part)
		}
	}
}

func TestGoInstallFromACloneNeedsNothingOfIt(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	harness.Tool{Dir: clone}.Run(t, "git", "clone", "--quiet", "file://"+harness.Root(), ".")
	harness.Tool{Dir: clone}.Run(t, "env", "GOBIN="+bin, "go", "install", "./cmd/hoptrail")
	harness.Must(t, os.RemoveAll(clone))
	doesTheMainJob(t, filepath.Join(bin, "hoptrail"))
}

func TestTheStaticBuildSaysWhichBuildHasTheEmbeddedStores(t *testing.T) {
	program := filepath.Join(t.TempDir(), "hoptrail")
	harness.Tool{Dir: harness.Root()}.Run(t, "env", "CGO_ENABLED=0", "go", "build", "-o", program, "./cmd/hoptrail")
	output, err := exec.CommandContext(t.Context(), program, "serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "CGO_ENABLED=1") || strings.Count(string(output), "\n") != 1 {
		t.Errorf("error %v, output:\n%s", err, output)
	}
}
