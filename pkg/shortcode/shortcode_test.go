package shortcode

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func generator(t *testing.T, c Config) *Generator {
	t.Helper()
	g, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestNumbersHaveTheirKnownCodes(t *testing.T) {
	for config, codes := range map[Config]map[int64]string{
		{Sequence, "base62", 6, ""}: {39729551080: "RwTji8", 60: "aaaaa8", 39720770707: "Rwis8d"},
		{Sequence, "base36", 3, ""}: {35: "aa9", 46656: "baaa"},
		{Hashids, "abcdefghijklmnopqrstuvwxyz1234567890", 7, "this is my salt"}: {1: "3joed16", 2: "8lop31w", 3: "l6o3k1n", 4: "leo2418"},
		{Hashids, "base62", 12, "盐"}:                                            {0: "3dKrkG1eXm5l", math.MaxInt64: "AWzMPnvK6gwvW"},
		{Hashids, "cfhistuCFHISTUab", 9, "salt"}:                                {5: "basababsb", 1000: "bbbbbbabaaa"},
		{Hashids, "0123456789abdegj", 3, ""}:                                    {7: "5e7", 123456: "djbdg9e"},
	} {
		for n, want := range codes {
			if got, err := generator(t, config).Encode(n); got != want || err != nil {
				t.Errorf("%s of %d is %q (error %v), want %q", config.Strategy, n, got, err, want)
			}
		}
	}
}

func TestAURLHasItsKnownCodesAndMoreWhenTheyAreTaken(t *testing.T) {
	g := generator(t, Config{MD5, "base62", 7, ""})
	want := []string{"Bwtzcm", "FbytAz", "snEarF", "rrguDe"}
	if got := g.ForURL("https://example.com/", 0); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if next := g.ForURL("https://example.com/", 1); len(next) != 4 || slices.Contains(want, next[0]) {
		t.Errorf("the next round is %v", next)
	}
}

func TestScrambledCodesFillALengthBeforeTheyGrowAndNeverRepeat(t *testing.T) {
	g := generator(t, Config{Scrambled, "abcdefg", 3, "salt"})
	seen := map[string]bool{}
	for n := range int64(7 * 7 * 7 * 7 * 7) {
		code, _ := g.Encode(n)
		if seen[code] || len(code) != len(g.digits(uint64(n), 3)) {
			t.Fatalf("%d has the code %q; seen before: %v", n, code, seen[code])
		}
		seen[code] = true
	}
}

func TestScrambledCodesDependOnTheSaltAndShareNoPrefix(t *testing.T) {
	one, other := generator(t, Config{Scrambled, "base62", 12, "one"}), generator(t, Config{Scrambled, "base62", 12, "other"})
	for _, n := range []int64{1, 2, 1000, math.MaxInt64 - 1} {
		code, _ := one.Encode(n)
		next, _ := one.Encode(n + 1)
		salted, _ := other.Encode(n)
		if len(code) != 12 || code[:3] == next[:3] || code[:3] == salted[:3] {
			t.Errorf("%d: %q, its neighbour %q, with another salt %q", n, code, next, salted)
		}
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for config, want := range map[Config]string{
		{"random", "base62", 7, ""}:  `"random"`,
		{Sequence, "base62", 2, ""}:  "from 3 to 12",
		{Sequence, "base62", 13, ""}: "from 3 to 12",
		{Sequence, "abca", 7, ""}:    "'a' twice",
		{Sequence, "ab/", 7, ""}:     "'/'",
		{Sequence, "a", 7, ""}:       "at least 2",
		{Hashids, "abc", 7, ""}:      "16",
		{MD5, "abcdef", 7, ""}:       "needs 32",
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: error %v, want one with %s", config, err, want)
		}
	}
}
