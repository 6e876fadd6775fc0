package password

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/fault"
)

func TestOnlyTheRightPasswordMatches(t *testing.T) {
	h := NewHasher()
	hash, err := h.Hash(t.Context(), "open sesame")
	if err != nil || !strings.HasPrefix(hash, "$argon2id$") {
		t.Fatalf("hash %q, error %v", hash, err)
	}
	for guess, want := range map[string]bool{"open sesame": true, "Open sesame": false, "": false, strings.Repeat("x", 5000): false} {
		if got, err := h.Matches(t.Context(), guess, hash); got != want || err != nil {
			t.Errorf("%.20q matches: %v, error %v", guess, got, err)
		}
	}
}

func TestAnOverlongPasswordIsRefused(t *testing.T) {
	if _, err := NewHasher().Hash(t.Context(), strings.Repeat("x", maxLength+1)); fault.KindOf(err) != fault.Invalid {
		t.Fatalf("error %v", err)
	}
}
