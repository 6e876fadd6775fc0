package memo

import (
	"strings"
	"testing"
	"unsafe"
)

func TestAResultIsComputedOnceAndTheTableStaysBounded(t *testing.T) {
	calls := 0
	squares := New(10, func(n int) int { calls++; return n * n })
	for n := range 1000 {
		if first, second := squares.Get(n), squares.Get(n); first != n*n || second != n*n {
			t.Fatalf("the square of %d is %d, and then %d", n, first, second)
		}
	}
	if calls != 1000 || len(squares.results) > 10 {
		t.Fatalf("%d calls and %d results kept, want 1000 and at most 10", calls, len(squares.results))
	}
}

func TestAKeyMayComeFromAReusedBuffer(t *testing.T) {
	trimmed := New(10, strings.TrimSpace)
	buffer := []byte(" one ")
	trimmed.Get(unsafe.String(&buffer[0], len(buffer)))
	copy(buffer, " two ")
	if got := trimmed.Get(" one "); got != "one" {
		t.Fatalf("got %q", got)
	}
}
