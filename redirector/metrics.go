package redirector

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"
)

type metrics struct {
	hits, misses prometheus.Counter
	responses    *prometheus.CounterVec
	// found spares the usual response a look-up by label.
	found prometheus.Counter
	// complaints keeps an outage from filling the log.
	complaints rate.Sometimes
}

func newMetrics(registry prometheus.Registerer) *metrics {
	with := promauto.With(registry)
	responses := with.NewCounterVec(prometheus.CounterOpts{
		Name: "hoptrail_redirector_responses_total", Help: "Responses of the public listener, by status.",
	}, []string{"status"})
	return &metrics{
		hits:       with.NewCounter(prometheus.CounterOpts{Name: "hoptrail_link_cache_hits_total", Help: "Visits whose link was in memory."}),
		misses:     with.NewCounter(prometheus.CounterOpts{Name: "hoptrail_link_cache_misses_total", Help: "Visits whose slug was not in memory, unknown slugs included."}),
		responses:  responses,
		found:      responses.WithLabelValues("302"),
		complaints: rate.Sometimes{Interval: 10 * time.Second},
	}
}

func (m *metrics) answered(status int) {
	if status == fasthttp.StatusFound {
		m.found.Inc()
		return
	}
	m.responses.WithLabelValues(strconv.Itoa(status)).Inc()
}
