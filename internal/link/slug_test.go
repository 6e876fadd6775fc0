package link

import (
	"slices"
	"strings"
	"testing"
)

func TestASlugThatCouldNotBeVisitedIsRefused(t *testing.T) {
	for _, slug := range []string{
		"", "a?b", "a#b", ".", "..", ".health", " ", "a b", "a\u00a0b", "a\u200bb", "a%20b", `a\b`, "/a", "a/", "a//b", "a/../b",
		"robots.txt", "Favicon.ico", "\xff", strings.Repeat("a", MaxSlugLength+1),
	} {
		if got, err := CleanSlug(slug); err == nil {
			t.Errorf("%q was accepted as %q", slug, got)
		}
	}
}

func TestSlugsAreKeptAsTypedInNFC(t *testing.T) {
	for given, want := range map[string]string{
		"Kq7": "Kq7", "🍋": "🍋", "👩‍🍳": "👩‍🍳", "春节": "春节", "cafe\u0301": "caf\u00e9", "2026/plan.pdf": "2026/plan.pdf", "c++": "c++",
	} {
		if got, err := CleanSlug(given); got != want || err != nil {
			t.Errorf("%q became %q, error %v", given, got, err)
		}
	}
}

func TestSearchWordsCoverTextWithoutSpaces(t *testing.T) {
	want := []string{"2026", "sale", "spring", "动", "春节", "活动", "节活"}
	if got := Words("spring-sale 春节活动2026 sale"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
