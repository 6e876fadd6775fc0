//go:build cluster

package kafka

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freshTopic(t testing.TB, partitions int) (context.Context, *Topic) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	topic, err := Open(Config{Brokers: strings.Split(os.Getenv("HOPTRAIL_KAFKA"), ","), Topic: "test-" + rand.Text(), Partitions: partitions}, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatalf("set HOPTRAIL_KAFKA; make services starts a server: %v", err)
	}
	store, err := sqlstore.OpenSQLite(ctx, filepath.Join(t.TempDir(), "links.sqlite"))
	must(t, err)
	t.Cleanup(func() { store.Close() })
	topic.Bind(Install{ID: "first", Positions: store})
	must(t, topic.Await(ctx))
	t.Cleanup(func() {
		_, err := topic.client.DeleteTopics(context.Background(), &kafka.DeleteTopicsRequest{Topics: []string{topic.config.Topic}})
		must(t, err)
		topic.Close()
	})
	return ctx, topic
}

func consume(t testing.TB, topic *Topic) *Consumer {
	c := topic.Consume(topic.config.Topic)
	t.Cleanup(func() { c.Close() })
	return c
}

func clicks(count int) [][]byte {
	random := mathrand.New(mathrand.NewPCG(1, 2))
	records := make([][]byte, count)
	for i := range records {
		link := random.Int64N(100_000)
		records[i] = click.Append(nil, &click.Event{
			ID: random.Uint64(), Time: time.Now(), Workspace: 1, Link: link, Domain: 1, Language: "en-GB,en;q=0.9",
			Destination: fmt.Sprint("https://example.com/offers/", link), IP: netip.AddrFrom4([4]byte{81, byte(i), byte(link), byte(i >> 8)}),
			UserAgent: fmt.Sprintf("Mozilla/5.0 (Linux; Android %d; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.0.0 Mobile Safari/537.36", random.IntN(16), random.IntN(150)),
		})
	}
	return records
}

func TestEveryRecordArrivesWholeEvenWhenNothingCompresses(t *testing.T) {
	ctx, topic := freshTopic(t, 3)
	records := clicks(20_000)
	for range 40 {
		noise := make([]byte, 100<<10)
		rand.Read(noise)
		records = append(records, noise)
	}
	missing := map[string]bool{}
	for _, record := range records {
		missing[string(record)] = true
	}
	must(t, topic.send(ctx, records))
	for c := consume(t, topic); len(missing) > 0; must(t, c.Commit(ctx)) {
		batch, err := c.Fetch(ctx)
		must(t, err)
		for _, record := range batch {
			if !missing[string(record)] {
				t.Fatalf("a record was changed or repeated: %.40q", record)
			}
			delete(missing, string(record))
		}
	}
}

func TestOnlyACommitMovesTheGroupOn(t *testing.T) {
	ctx, topic := freshTopic(t, 1)
	expect := func(c *Consumer, want string) {
		t.Helper()
		batch, err := c.Fetch(ctx)
		if got := fmt.Sprintf("%s", batch); err != nil || got != want {
			t.Fatalf("fetched %s, %v; want %s", got, err, want)
		}
	}
	first := consume(t, topic)
	must(t, topic.send(ctx, [][]byte{[]byte("stored")}))
	expect(first, "[stored]")
	must(t, first.Commit(ctx))
	must(t, topic.send(ctx, [][]byte{[]byte("pending")}))
	expect(first, "[pending]")
	expect(first, "[pending]")
	must(t, first.Close())
	expect(consume(t, topic), "[pending]")
}

func TestProgressPassesATimeOnlyOnceItsClicksAreCommitted(t *testing.T) {
	ctx, topic := freshTopic(t, 1)
	c := consume(t, topic)
	var shipped time.Time
	progress := NewProgress(c, func(context.Context) (time.Time, error) { return shipped, nil })
	expect := func(second, wantThrough, wantLag int64) {
		t.Helper()
		// A new cluster needs a moment to elect the group's coordinator.
		for shipped = time.Unix(second, 0); progress.sample(ctx) != nil; time.Sleep(100 * time.Millisecond) {
			must(t, ctx.Err())
		}
		if got := progress.Backlog(); got.Through.Unix() != wantThrough || got.Clicks != wantLag {
			t.Fatalf("at %d: through %d with a lag of %d, want %d and %d", second, got.Through.Unix(), got.Clicks, wantThrough, wantLag)
		}
	}
	expect(1, 1, 0)
	must(t, topic.send(ctx, clicks(5)))
	_, err := c.Fetch(ctx)
	must(t, err)
	expect(2, 1, 5)
	must(t, c.Commit(ctx))
	must(t, topic.send(ctx, clicks(3)))
	expect(3, 2, 3)
}

func TestProgressVouchesForKafkaOnlyOnceItHasAnswered(t *testing.T) {
	ctx, topic := freshTopic(t, 6)
	progress := NewProgress(consume(t, topic), func(context.Context) (time.Time, error) { return time.Unix(1, 0), nil })
	if progress.Ping(ctx) == nil {
		t.Fatal("Kafka counts as answering before it was asked")
	}
	go func() { _ = progress.Run(ctx) }() // It never fails.
	for ; progress.Ping(ctx) != nil; time.Sleep(time.Millisecond) {
		must(t, ctx.Err())
	}
	if through := progress.Backlog().Through; through.Unix() != 1 {
		t.Fatalf("Kafka counts as answering, but the group is through %v", through)
	}
}

func TestAnOffsetPastTheEndStartsTheTopicOver(t *testing.T) {
	ctx, topic := freshTopic(t, 1)
	must(t, topic.send(ctx, clicks(5)))
	c := consume(t, topic)
	_, err := c.Fetch(ctx)
	must(t, err)
	for _, offsets := range c.offsets {
		offsets[0] = 1000
	}
	must(t, c.Commit(ctx))
	must(t, c.Close())
	if batch, err := consume(t, topic).Fetch(ctx); len(batch) != 5 {
		t.Fatalf("fetched %d clicks, %v", len(batch), err)
	}
}

func BenchmarkShip(b *testing.B) {
	ctx, topic := freshTopic(b, 6)
	records := clicks(30_000)
	b.ReportAllocs()
	b.ResetTimer()
	for left := b.N; left > 0; left -= len(records) {
		must(b, topic.send(ctx, records[:min(left, len(records))]))
	}
}

func BenchmarkConsume(b *testing.B) {
	ctx, topic := freshTopic(b, 6)
	records := clicks(30_000)
	for left := b.N; left > 0; left -= len(records) {
		must(b, topic.send(ctx, records[:min(left, len(records))]))
	}
	c := consume(b, topic)
	b.ReportAllocs()
	b.ResetTimer()
	for left := b.N; left > 0; must(b, c.Commit(ctx)) {
		batch, err := c.Fetch(ctx)
		must(b, err)
		left -= len(batch)
	}
}
