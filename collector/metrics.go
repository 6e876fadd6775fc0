package collector

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	stored    prometheus.Counter
	skipped   *prometheus.CounterVec
	failures  prometheus.Counter
	batchTime prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer, setAside func() int64) metrics {
	with := promauto.With(registry)
	with.NewCounterFunc(prometheus.CounterOpts{
		Name: "hoptrail_collector_set_aside_total", Help: "Records that could not be read as clicks.",
	}, func() float64 { return float64(setAside()) })
	return metrics{
		stored: with.NewCounter(prometheus.CounterOpts{
			Name: "hoptrail_collector_stored_total", Help: "Clicks handed to the click store, repeats included.",
		}),
		skipped: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hoptrail_collector_skipped_total", Help: "Clicks left out because their link is purged or they are past retention.",
		}, []string{"reason"}),
		failures: with.NewCounter(prometheus.CounterOpts{
			Name: "hoptrail_collector_failures_total", Help: "Tries to store a batch that failed and were repeated.",
		}),
		batchTime: with.NewHistogram(prometheus.HistogramOpts{
			Name: "hoptrail_collector_batch_seconds", Help: "Time to enrich and store a batch.",
		}),
	}
}
