package app

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hoptrail/hoptrail/collector"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/ingest/kafka"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
)

// shipDrainTime is how long a stopping redirector goes on shipping. The rest stay in its spool.
const shipDrainTime = 5 * time.Second

// prepareCarrying enrolls the spool, which must come before its first click. Once the click store is open, carry starts to
// move the clicks there, through Kafka if there is one.
func (n *node) prepareCarrying(ctx context.Context, spooled *spool.Spool) (carry func() error, err error) {
	if len(n.settings.Kafka.Kafka) == 0 {
		return n.prepareCollecting(ctx, spooled)
	}
	topic, err := n.openTopic()
	if err != nil {
		return nil, err
	}
	ship, err := n.prepareShipping(ctx, spooled, topic)
	return func() error {
		if err := n.ownTopic(ctx, topic); err != nil {
			return err
		}
		if _, err := n.collectTopic(ctx, topic); err != nil {
			return err
		}
		ship()
		return nil
	}, err
}

// prepareCollecting enrolls a spool whose clicks go straight into the click store.
func (n *node) prepareCollecting(ctx context.Context, spooled *spool.Spool) (collect func() error, err error) {
	var started atomic.Pointer[collector.Collector]
	setAside := func() int64 {
		if c := started.Load(); c != nil {
			return c.SetAside()
		}
		return 0
	}
	err = n.enroll(ctx, freshness.Part{
		Role: freshness.RoleSpool, Spool: n.spoolID(spooled), Backlog: plusSetAside(spooled.Backlog, setAside), Tally: spooled.Tally, Warnings: n.proxyWarnings,
	})
	return func() error {
		n.startUpkeep()
		started.Store(n.newCollector(spooled))
		n.start(freshness.RoleSpool, started.Load().Run)
		return nil
	}, err
}

// prepareShipping enrolls a spool whose clicks go to Kafka.
func (n *node) prepareShipping(ctx context.Context, spooled *spool.Spool, topic *kafka.Topic) (ship func(), err error) {
	err = n.enroll(ctx, freshness.Part{
		Role: freshness.RoleSpool, Spool: n.spoolID(spooled), Ships: true, Backlog: spooled.Backlog, Tally: spooled.Tally,
		Warnings: func() []freshness.Warning { return append(n.proxyWarnings(), topic.Warnings()...) },
	})
	return func() {
		n.start(freshness.RoleSpool, func(ctx context.Context) error { return topic.Ship(ctx, spooled, shipDrainTime) })
	}, err
}

// collectTopic moves clicks from Kafka into the click store.
func (n *node) collectTopic(ctx context.Context, topic *kafka.Topic) (*kafka.Progress, error) {
	n.startUpkeep()
	consumer := topic.Consume(n.settings.Kafka.group())
	n.onStop(consumer.Close)
	progress := kafka.NewProgress(consumer, n.monitor.Shipped)
	n.start("consumer progress", progress.Run)
	with := promauto.With(n.metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "hoptrail_kafka_consumer_lag", Help: "Clicks in the topic that the whole group has yet to store."},
		func() float64 { return float64(progress.Backlog().Clicks) })
	with.NewCounterFunc(prometheus.CounterOpts{Name: "hoptrail_kafka_expired_clicks_total", Help: "Clicks that Kafka deleted before they were read."},
		func() float64 { return float64(progress.Backlog().Dropped) })
	c := n.newCollector(consumer)
	if err := n.enroll(ctx, freshness.Part{
		Role: freshness.RoleCollector, Backlog: plusSetAside(progress.Backlog, c.SetAside), Tally: consumer.Tally, Warnings: topic.Warnings,
	}); err != nil {
		return nil, err
	}
	n.start(freshness.RoleCollector, c.Run)
	return progress, nil
}

// enroll starts a stage's reports. Start the stage after them, so that the last report follows its drain.
func (n *node) enroll(ctx context.Context, part freshness.Part) error {
	part.Name, _ = os.Hostname() // A stage works as well with no name.
	reports, err := n.monitor.Enroll(ctx, part)
	if err != nil {
		return err
	}
	n.start("pipeline reports", reports)
	return nil
}

func plusSetAside(backlog func() freshness.Backlog, setAside func() int64) func() freshness.Backlog {
	return func() freshness.Backlog {
		b := backlog()
		b.SetAside += setAside()
		return b
	}
}
