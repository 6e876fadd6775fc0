package app

import (
	"context"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/ingest/kafka"
	"github.com/hoptrail/hoptrail/internal/ingest/spool"
)

// shipDrainTime is how long a stopping redirector goes on shipping. The rest stay in its spool.
const shipDrainTime = 5 * time.Second

// carryClicks moves clicks from the spool to the click store, through Kafka if there is one.
func (n *node) carryClicks(ctx context.Context, spooled *spool.Spool) error {
	if len(n.settings.Kafka.Kafka) == 0 {
		return n.collectSpool(ctx, spooled)
	}
	topic, err := n.openTopic()
	if err != nil {
		return err
	}
	if err := n.ownTopic(ctx, topic); err != nil {
		return err
	}
	if _, err := n.collectTopic(ctx, topic); err != nil {
		return err
	}
	return n.shipSpool(ctx, spooled, topic)
}

// collectSpool moves clicks from the spool straight into the click store.
func (n *node) collectSpool(ctx context.Context, spooled *spool.Spool) error {
	n.startUpkeep()
	id := n.spoolID(spooled)
	c := n.newCollector(spooled)
	return n.startStage(ctx, freshness.Part{
		Role: freshness.RoleSpool, Spool: id, Backlog: plusSetAside(spooled.Backlog, c.SetAside), Tally: spooled.Tally, Warnings: n.proxyWarnings,
	}, c.Run)
}

// shipSpool moves clicks from the spool to Kafka.
func (n *node) shipSpool(ctx context.Context, spooled *spool.Spool, topic *kafka.Topic) error {
	id := n.spoolID(spooled)
	return n.startStage(ctx, freshness.Part{
		Role: freshness.RoleSpool, Spool: id, Ships: true, Backlog: spooled.Backlog, Tally: spooled.Tally,
		Warnings: func() []freshness.Warning { return append(n.proxyWarnings(), topic.Warnings()...) },
	}, func(ctx context.Context) error { return topic.Ship(ctx, spooled, shipDrainTime) })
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
	return progress, n.startStage(ctx, freshness.Part{
		Role: freshness.RoleCollector, Backlog: plusSetAside(progress.Backlog, c.SetAside), Tally: consumer.Tally, Warnings: topic.Warnings,
	}, c.Run)
}

// startStage starts a stage after its reports, so that the last report follows its drain.
func (n *node) startStage(ctx context.Context, part freshness.Part, run func(context.Context) error) error {
	part.Name, _ = os.Hostname() // A stage works as well with no name.
	reports, err := n.monitor.Enroll(ctx, part)
	if err != nil {
		return err
	}
	n.start("pipeline reports", reports)
	n.start(part.Role, run)
	return nil
}

func plusSetAside(backlog func() freshness.Backlog, setAside func() int64) func() freshness.Backlog {
	return func() freshness.Backlog {
		b := backlog()
		b.SetAside += setAside()
		return b
	}
}
