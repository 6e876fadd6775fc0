package jobs

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

type metrics struct {
	runner                  *Runner
	ran, succeeded, failing *prometheus.Desc
}

// NewMetrics returns the status of the whole install's jobs as metrics.
func NewMetrics(runner *Runner) prometheus.Collector {
	// Prometheus keeps the label "job" for itself.
	labels := []string{"name"}
	return metrics{
		runner:    runner,
		ran:       prometheus.NewDesc("hoptrail_job_last_run_timestamp_seconds", "When a job's last run ended.", labels, nil),
		succeeded: prometheus.NewDesc("hoptrail_job_last_success_timestamp_seconds", "When a job last succeeded, or 0.", labels, nil),
		failing:   prometheus.NewDesc("hoptrail_job_failing", "1 if a job's last run failed.", labels, nil),
	}
}

func (m metrics) Describe(to chan<- *prometheus.Desc) {
	to <- m.ran
	to <- m.succeeded
	to <- m.failing
}

func (m metrics) Collect(to chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	// While the link store is down, this process's own jobs are still known.
	statuses, _ := m.runner.Statuses(ctx)
	for _, s := range statuses {
		failing := 0.0
		if s.Failing() {
			failing = 1
		}
		to <- prometheus.MustNewConstMetric(m.ran, prometheus.GaugeValue, seconds(s.RanAt), s.Name)
		to <- prometheus.MustNewConstMetric(m.succeeded, prometheus.GaugeValue, seconds(s.SucceededAt), s.Name)
		to <- prometheus.MustNewConstMetric(m.failing, prometheus.GaugeValue, failing, s.Name)
	}
}

func seconds(t time.Time) float64 { return float64(max(0, t.Unix())) }
