package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/gofrs/flock"

	"github.com/hoptrail/hoptrail/internal/app"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

var silent = console{in: strings.NewReader(""), out: io.Discard, err: io.Discard}

func TestACommandThatNeedsAnInstallCreatesNothingInAWrongFolder(t *testing.T) {
	empty := t.TempDir()
	for _, command := range []string{"reset-password ann@example.com", "export links", "export clicks", "import clicks -", "backup -"} {
		for _, data := range []string{empty, filepath.Join(empty, "mistyped")} {
			err := run(t.Context(), append(strings.Fields(command), "--data", data), silent)
			if err == nil || !strings.Contains(err.Error(), "there is no links.sqlite in "+data) {
				t.Errorf("%s: got %v", command, err)
			}
		}
	}
	err := run(t.Context(), []string{"backup", "-", "--data", empty, "--mysql", "mysql://127.0.0.1:1/links"}, silent)
	if err == nil || !strings.Contains(err.Error(), "there is no clicks.duckdb") {
		t.Errorf("with only the links on a server: got %v", err)
	}
	if made, _ := os.ReadDir(empty); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}

func TestACommandOpensNoStoreInAFolderThatIsInUse(t *testing.T) {
	data := t.TempDir()
	lock := flock.New(filepath.Join(data, "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	if err := run(t.Context(), []string{"import", "-", "--data", data}, silent); !errors.Is(err, app.ErrInUse) {
		t.Errorf("got %v", err)
	}
	if made, _ := os.ReadDir(data); len(made) != 1 {
		t.Errorf("the folder holds %v", made)
	}
}

func TestNothingIsImportedOrExportedDuringARestore(t *testing.T) {
	data := t.TempDir()
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(data, "links.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(store.BeginRestore(t.Context(), "checksum", 1), store.Close(), os.WriteFile(filepath.Join(data, "clicks.duckdb"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"import -", "export links"} {
		err := run(t.Context(), append(strings.Fields(command), "--data", data), silent)
		if err == nil || !strings.Contains(err.Error(), "a restore into these stores") {
			t.Errorf("%s: got %v", command, err)
		}
	}
}

func TestAnInterruptedCommandFailsAndAnInterruptedServerDoesNot(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := run(ctx, []string{"demo", "--data", t.TempDir()}, silent); err == nil || !strings.HasPrefix(err.Error(), "interrupted") {
		t.Errorf("demo: got %v", err)
	}
	if err := run(ctx, []string{"serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"}, silent); err != nil {
		t.Errorf("serve: got %v", err)
	}
}

func TestPortZeroIsPrintedAsThePortThatWasTaken(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	args := []string{"serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:"}
	ended := make(chan error)
	go func() {
		err := run(ctx, args, console{out: out, err: io.Discard})
		out.Close()
		ended <- err
	}()
	var origins []string
	for lines := bufio.NewScanner(printed); len(origins) < 3 && lines.Scan(); {
		origins = append(origins, regexp.MustCompile(`http://[^/]+`).FindAllString(lines.Text(), -1)...)
	}
	if len(origins) != 3 || origins[2] != origins[1] {
		t.Errorf("the links, the dashboard and the set-up link are at %q", origins)
	} else {
		for _, address := range []string{origins[0] + "/.health", origins[1] + "/healthz"} {
			resp, err := http.Get(address)
			if err != nil {
				t.Error(err)
			} else if resp.Body.Close(); resp.StatusCode != http.StatusOK {
				t.Errorf("%s answered %s", address, resp.Status)
			}
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestOnlyCommandsThatDownloadShowTheDownloadFlags(t *testing.T) {
	parser, err := kong.New(&cli{}, kong.PostBuild(shareRoleFlags), kong.PostBuild(hideUnusedFlags))
	if err != nil {
		t.Fatal(err)
	}
	var showing []string
	for _, command := range parser.Model.Leaves(true) {
		for _, flag := range command.Flags {
			if !flag.Hidden && (flag.Name == "maxmind-key" || flag.Name == "geoip-mirror") {
				showing = append(showing, command.Path())
			}
		}
	}
	if got := strings.Join(showing, ", "); got != "serve, serve, redirector, redirector, collector, collector, api, api, doctor, doctor, geoip update, geoip update" {
		t.Errorf("shown by %s", got)
	}
}
