package shortcode_test

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func TestReadableCodesHaveNoCharactersThatLookAlike(t *testing.T) {
	g, err := shortcode.New(shortcode.Config{Strategy: shortcode.Scrambled, Alphabet: "readable", Length: 7})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[rune]bool{}
	for n := range int64(500) {
		code, err := g.Encode(n)
		if err != nil || strings.ContainsAny(code, "0o1ilzsbgqvr") || code != strings.ToLower(code) {
			t.Fatalf("the code of %d is %q, %v", n, code, err)
		}
		for _, r := range code {
			seen[r] = true
		}
	}
	if len(seen) != 24 {
		t.Errorf("codes use %d characters, want 24", len(seen))
	}
}
