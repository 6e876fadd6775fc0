package useragent

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheRuleEditorOffersExactlyTheSystemsThatAreTold(t *testing.T) {
	source, err := os.ReadFile("../../../dashboard/src/links/editor/choices.ts")
	if err != nil {
		t.Fatal(err)
	}
	_, list, _ := strings.Cut(string(source), "const systems = [")
	list, _, _ = strings.Cut(list, "];")
	var offered, told []string
	for _, match := range regexp.MustCompile(`(label: |note: )?"([^"]+)"`).FindAllStringSubmatch(list, -1) {
		if match[1] == "" {
			offered = append(offered, match[2])
		}
	}
	for _, system := range systems {
		told = append(told, system.name)
	}
	slices.Sort(offered)
	slices.Sort(told)
	if !slices.Equal(offered, told) {
		t.Errorf("the editor offers %q, and visitors are given %q", offered, told)
	}
}
