package freshness

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

type metrics struct {
	monitor                            *Monitor
	delay, dropped, setAside, troubled *prometheus.Desc
}

// NewMetrics returns the health of the whole pipeline as metrics. They are absent while the link store is down.
func NewMetrics(monitor *Monitor) prometheus.Collector {
	return metrics{
		monitor:  monitor,
		delay:    prometheus.NewDesc("hoptrail_pipeline_delay_seconds", "How far the statistics' as_of is behind the present.", nil, nil),
		dropped:  prometheus.NewDesc("hoptrail_pipeline_dropped_clicks_total", "Clicks that any process has ever lost.", nil, nil),
		troubled: prometheus.NewDesc("hoptrail_pipeline_troubled_stages", "Spools and collectors that are stuck, or dropping clicks.", []string{"trouble"}, nil),
		setAside: prometheus.NewDesc("hoptrail_pipeline_set_aside_total", "Unreadable records that any process has ever set aside.", nil, nil),
	}
}

func (m metrics) Describe(to chan<- *prometheus.Desc) {
	to <- m.delay
	to <- m.dropped
	to <- m.setAside
	to <- m.troubled
}

func (m metrics) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	if health, err := m.monitor.Health(ctx); err == nil {
		to <- prometheus.MustNewConstMetric(m.delay, prometheus.GaugeValue, time.Since(health.AsOf).Seconds())
		to <- prometheus.MustNewConstMetric(m.dropped, prometheus.CounterValue, float64(health.Dropped))
		to <- prometheus.MustNewConstMetric(m.setAside, prometheus.CounterValue, float64(health.SetAside))
		stages := map[Trouble]float64{}
		for _, stage := range health.Stages {
			stages[stage.Trouble]++
		}
		for _, trouble := range []Trouble{Stuck, Dropping} {
			to <- prometheus.MustNewConstMetric(m.troubled, prometheus.GaugeValue, stages[trouble], string(trouble))
		}
	}
}
