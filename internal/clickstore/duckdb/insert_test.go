//go:build cgo && unix

package duckdb

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

// BenchmarkInsert reports the processor time of storing a live click, with its share of checkpoints.
func BenchmarkInsert(b *testing.B) {
	store, err := Open(b.Context(), filepath.Join(b.TempDir(), "clicks.duckdb"), Options{Memory: 1 << 30, Threads: 1})
	if err != nil {
		b.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	text := func(format string, values int) string { return fmt.Sprintf(format, random.IntN(1+random.IntN(values))) }
	clicks := make([]clickstore.Click, 100_000)
	for i := range clicks {
		clicks[i] = clickstore.Click{
			Workspace: 1, Domain: 1, Link: random.Int64N(100_000), Visitor: random.Uint64(), Trigger: "link",
			Destination: text("https://example.com/landing/page-%d", 100_000), Country: text("%d", 99), Language: text("l%d", 20),
			Device: text("device%d", 3), OS: text("system%d", 6), Browser: text("browser%d", 12),
			Referrer: text("www.referrer-%d.example", 30), Channel: text("channel%d", 5),
		}
	}
	const batch = 10_000
	now, stored, before := time.Now(), 0, processorTime()
	for b.Loop() {
		some := clicks[stored%len(clicks):][:batch]
		for i := range some {
			some[i].ID, some[i].Time = random.Uint64(), now.Add(time.Duration(stored+i)*20*time.Microsecond)
		}
		if err := store.Insert(b.Context(), some); err != nil {
			b.Fatal(err)
		}
		stored += batch
	}
	if err := store.Close(); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(processorTime()-before)/float64(stored), "cpu-ns/click")
}

func processorTime() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It cannot fail for this process.
	return usage.Utime.Nano() + usage.Stime.Nano()
}
