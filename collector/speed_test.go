package collector

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/enrich/geo/geotest"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// BenchmarkCollect is for profiling all that a collector does to a click but the insert.
func BenchmarkCollect(b *testing.B) {
	const batchSize = 30_000
	r, random := newRig(b), rand.New(rand.NewPCG(1, 2))
	var ranges []geotest.Range
	for i := range 64 * 256 {
		ranges = append(ranges, geotest.Range{CIDR: fmt.Sprintf("%d.%d.0.0/16", 20+i/256, i%256), Country: "GB", Region: fmt.Sprint("R", i%100), City: fmt.Sprint("C", i)})
	}
	cities, err := geotest.Database("GeoLite2-City", ranges...)
	must(b, err)
	folder := b.TempDir()
	must(b, os.WriteFile(filepath.Join(folder, "city.mmdb"), cities, 0o600))
	r.Places, r.Metrics = geo.Open(nil, folder, r.Log), prometheus.NewRegistry()
	r.Clicks = insertFunc(func(context.Context, []clickstore.Click) error { return nil })
	records := make([][]byte, batchSize)
	for i := range records {
		records[i] = click.Append(nil, &click.Event{
			ID: random.Uint64(), Time: time.Now(), Workspace: 1, Domain: 1, Link: int64(math.Pow(100_000, random.Float64())),
			Destination: "https://shop.example.com/spring?utm_source=newsletter&utm_medium=email&utm_campaign=spring",
			IP:          netip.AddrFrom4([4]byte{byte(20 + random.IntN(64)), byte(random.IntN(256)), byte(random.IntN(256)), 1}),
			UserAgent:   fmt.Sprintf("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.%d.0 Mobile Safari/537.36", random.IntN(2000)),
			Referrer:    fmt.Sprintf("https://site%d.example.org/page", random.IntN(200)), Language: "de-DE,de;q=0.9,en;q=0.8",
		})
	}
	c := New(r.Config)
	must(b, c.collect(b.Context(), records))
	b.ReportAllocs()
	for b.Loop() {
		must(b, c.collect(b.Context(), records))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batchSize), "ns/click")
}
