// Package surface checks that all that a release offered to programs is still there.
package surface

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// listFile has a line for each thing that a release offered. Only "make record-release" writes it.
const listFile = "testdata/released.txt"

var release = flag.String("release", "", "a release's checkout, with its binary built, to renew the list from")

func TestNothingThatWasReleasedIsMissing(t *testing.T) {
	checkout, program := *release, filepath.Join(*release, "hoptrail")
	if *release == "" {
		var err error
		checkout = harness.Root()
		program, err = harness.Binary()
		harness.Must(t, err)
	}
	server := harness.Prepare(t, "serve", "--base-url", "http://short.test")
	server.Program = program
	harness.Must(t, server.Start())
	cli := readCommandLine(t, program)
	offered := slices.Concat(cli.lines, documentedRoutes(t, server.Client), otherRoutes(t, server.Client), exportedNames(t, checkout))

	list, err := os.ReadFile(listFile)
	harness.Must(t, err)
	if len(list) == 0 && *release == "" {
		t.Fatal(listFile, "is empty")
	}
	for line := range strings.Lines(string(list)) {
		if line = strings.TrimSuffix(line, "\n"); !slices.Contains(offered, line) && !cli.accepts(t, line) {
			t.Errorf("released, and now missing: %s", line)
		}
	}

	if *release != "" && !t.Failed() {
		offered = append(offered, cli.hiddenFlags(t)...)
		slices.Sort(offered)
		harness.Must(t, os.WriteFile(listFile, []byte(strings.Join(slices.Compact(offered), "\n")+"\n"), 0o644))
	}
}
