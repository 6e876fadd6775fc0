package spool

import (
	"runtime"
	"testing"
)

func TestASyncGivesBackTheProcessorThatItBorrowed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := open(t, t.TempDir())
	record(s, 1)
	must(t, s.Close())
	if got := runtime.GOMAXPROCS(0); got != 1 {
		t.Errorf("%d processors are left, of 1", got)
	}
}
