package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite docs/settings.md")

const (
	settingsPage = "../../docs/settings.md"
	// settingsMark ends the part of the page that is not generated.
	settingsMark = "<!-- The rest is made from the flags by `make generate`. -->\n"
)

func TestTheSettingsReferenceMatchesTheFlags(t *testing.T) {
	parser, err := kong.New(&cli{}, kong.Name("hoptrail"), kong.PostBuild(hideUnusedFlags))
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(settingsPage)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(page), settingsMark)
	want := introduction + settingsMark + reference(t, parser.Model.Leaves(true))
	if *update {
		page = []byte(want)
		if err := os.WriteFile(settingsPage, page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, string(page)); diff != "" {
		t.Errorf("docs/settings.md is stale; run 'make generate' (-want +got):\n%s", diff)
	}
}

// reference lists each flag once, with the commands that take it.
func reference(t *testing.T, commands []*kong.Node) string {
	var page strings.Builder
	page.WriteString("\n## Commands\n\n| Command | Does |\n|---|---|\n")
	var rows []string
	takenBy := map[string][]string{}
	for _, command := range commands {
		usage := command.Path()
		for _, argument := range command.Positional {
			usage += " " + argument.Summary()
		}
		fmt.Fprintf(&page, "| `%s` | %s |\n", usage, command.Help)
		for _, f := range slices.Concat(command.AllFlags(true)[1:]...) {
			if f.Help == "" {
				t.Errorf("--%s has no help", f.Name)
			}
			fallback := ""
			if f.Default != "" {
				fallback = "`" + f.Default + "`"
			}
			row := fmt.Sprintf("| `--%s` | %s | %s |", f.Name, fallback, f.Help)
			if takenBy[row] == nil {
				rows = append(rows, row)
			}
			takenBy[row] = append(takenBy[row], command.Path())
		}
	}
	page.WriteString("\n## Flags\n\n| Flag | Default | Meaning | Commands |\n|---|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&page, "%s %s |\n", row, strings.Join(takenBy[row], ", "))
	}
	return page.String()
}
