package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// outboxFixture is a sender on a real store, with a clock that the test moves and a format that it answers for.
type outboxFixture struct {
	*linkFixture
	store  *Store
	ahead  time.Duration
	answer outbox.Outcome
	mu     sync.Mutex
	// requests holds, for each request, its webhook or address and how many messages it was given.
	requests []string
}

func eachOutbox(t *testing.T, test func(*outboxFixture, context.Context)) {
	eachStore(t, func(t *testing.T, s *Store) {
		test(&outboxFixture{linkFixture: newLinkFixture(t, s, shortcode.Scrambled), store: s}, t.Context())
	})
}

func (f *outboxFixture) clock() time.Time { return time.Now().Add(f.ahead) }

func (f *outboxFixture) webhook(format string, events ...outbox.Type) outbox.Webhook {
	w := outbox.Webhook{Workspace: 1, Format: format, URL: "https://example.com/" + format, Choice: outbox.Choice{Events: events}}
	_, err := f.store.AddWebhook(f.t.Context(), &w, 10)
	f.ok(err)
	return w
}

// send moves the clock, lets some senders race for what is due, and returns their requests.
func (f *outboxFixture) send(later time.Duration) []string {
	f.ahead, f.requests = f.ahead+later, nil
	send := func(_ context.Context, to outbox.Receiver, messages []outbox.Message) outbox.Outcome {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.requests = append(f.requests, fmt.Sprint(to.ID, messages[0].Address, "×", len(messages)))
		return f.answer
	}
	var senders [3]*outbox.Sender
	for i := range senders {
		senders[i] = outbox.NewSender(f.store, f.clock,
			outbox.Format{Name: "json", Send: send}, outbox.Format{Name: "chat", Gap: time.Hour, Send: send}, outbox.Format{Name: "mail", Direct: true, Send: send})
		f.ok(senders[i].Dispatch(f.t.Context()))
	}
	for _, s := range senders {
		s.Wait()
	}
	slices.Sort(f.requests)
	return f.requests
}

func (f *outboxFixture) events(w outbox.Webhook) map[outbox.State]int64 {
	tallies, err := f.store.MessageTallies(f.t.Context(), w.ID)
	f.ok(err)
	events := map[outbox.State]int64{}
	for _, t := range tallies {
		events[t.State] = t.Events
	}
	return events
}

var anAlert = outbox.Event{Workspace: 1, Type: outbox.Alert, Time: time.Now()}

func TestAnEventGoesOnceUnderItsKeyToThoseItIsFor(t *testing.T) {
	eachOutbox(t, func(f *outboxFixture, ctx context.Context) {
		f.webhook("json", outbox.Alert)
		other := f.webhook("json", outbox.Report)
		keyed := anAlert
		keyed.Key = "spike"
		chosen, mailed, foreign := keyed, keyed, keyed
		chosen.Webhook, mailed.To = other.ID, outbox.Address{Format: "mail", Address: "ada@example.com"}
		foreign.Workspace, foreign.Webhook = 2, other.ID

		failure := errors.New("the change failed")
		f.equal("rolled back", errors.Is(f.store.transact(ctx, func(tx *gorm.DB) error { return errors.Join(publish(tx, keyed), failure) }), failure), true)
		f.equal("after a change that failed", f.send(0), []string(nil))
		f.ok(f.store.Publish(ctx, keyed, chosen, mailed, foreign, keyed))
		f.equal("the first time", f.send(0), []string{"0ada@example.com×1", "1×1", "2×1"})
		kept, err := anyRow(f.store.read(ctx).Table("messages").Where("webhook_id = 0 AND (subject <> '' OR data IS NOT NULL)"))
		f.ok(err)
		f.equal("a sent mail's content is kept", kept, false)
		f.ok(outbox.Tidy(ctx, f.store, f.clock().Add(outbox.LogKept+time.Hour)))
		f.equal("the log after a week", f.events(other), map[outbox.State]int64{})
		f.ok(f.store.Publish(ctx, keyed, chosen, mailed))
		f.equal("the second time", f.send(0), []string(nil))
	})
}

func TestAMessageIsTriedForThreeDaysAndAtOnceWhenItsReceiverIsBack(t *testing.T) {
	eachOutbox(t, func(f *outboxFixture, ctx context.Context) {
		w := f.webhook("json", outbox.Alert)
		f.answer.Err = errors.New("down")
		f.ok(f.store.Publish(ctx, anAlert))
		tries := len(f.send(0))
		for f.events(w)[outbox.Pending] > 0 && tries < 20 {
			log, err := f.store.Messages(ctx, w.ID, "", 0, 1)
			f.ok(err)
			f.equal("before it is due", f.send(log[0].DueAt.Sub(f.clock())-4*time.Second), []string(nil))
			tries += len(f.send(4 * time.Second))
		}
		f.equal("tries", tries, 13)
		f.equal("days", int(f.ahead.Hours()/24), 3)

		f.ok(f.store.RequeueFailed(ctx, w.Queue(), f.clock()))
		for range 8 {
			f.equal("sent again", f.send(3*time.Hour), []string{"1×1"})
		}
		f.answer.Err = nil
		f.ok(f.store.Publish(ctx, anAlert))
		f.equal("a success brings the waiting retry forward", f.send(0), []string{"1×1", "1×1"})
		f.equal("states", f.events(w), map[outbox.State]int64{outbox.Delivered: 2})
	})
}

func TestAChatIsSentWhatHasGatheredAtThePaceOfItsURL(t *testing.T) {
	eachOutbox(t, func(f *outboxFixture, ctx context.Context) {
		first, second := f.webhook("chat", outbox.Alert), f.webhook("chat", outbox.Report)
		f.ok(f.store.Publish(ctx, anAlert, anAlert, anAlert))
		f.answer.Left = 1
		f.equal("gathered", f.send(0), []string{"1×3"})
		f.equal("what did not fit waits", f.events(first), map[outbox.State]int64{outbox.Delivered: 2, outbox.Pending: 1})
		f.answer.Left = 0
		f.ok(f.store.Publish(ctx, outbox.Event{Workspace: 1, Type: outbox.Report, Webhook: second.ID}))
		f.equal("too soon", f.send(50*time.Minute), []string(nil))
		f.equal("requests to one URL", len(f.send(11*time.Minute)), 1)
		f.equal("requests to one URL", len(f.send(61*time.Minute)), 1)
		f.equal("the other webhook", f.events(second), map[outbox.State]int64{outbox.Delivered: 1})
	})
}

func TestABacklogPastItsLimitLosesItsOldestAndSaysSo(t *testing.T) {
	eachOutbox(t, func(f *outboxFixture, ctx context.Context) {
		w := f.webhook("json", outbox.Click)
		batches := make([]outbox.Message, outbox.MaxBacklog/1000+3)
		for i := range batches {
			batches[i] = outbox.NewMessage(w.Queue(), 1, outbox.Click, f.clock())
			batches[i].Events = 1000
		}
		f.ok(insertMessages(f.store.write(ctx), batches, f.clock()))
		dropped := func(later time.Duration) int64 {
			f.ok(outbox.Tidy(ctx, f.store, f.clock().Add(later)))
			w, err := f.store.Webhook(ctx, 1, w.ID)
			f.ok(err)
			return w.Dropped
		}
		f.equal("dropped", [2]int64{dropped(0), dropped(0)}, [2]int64{3000, 3000})
		log, err := f.store.Messages(ctx, w.ID, outbox.Dropped, 0, 10)
		f.ok(err)
		f.equal("which", convert(log, func(m outbox.Message) string { return m.ID }), []string{batches[2].ID, batches[1].ID, batches[0].ID})

		f.ok(f.store.write(ctx).Exec("UPDATE messages SET state = 'delivered' WHERE id > 10").Error)
		dropped(0)
		f.equal("the log", f.events(w), map[outbox.State]int64{outbox.Dropped: 3000, outbox.Pending: 7000, outbox.Delivered: 10_000})
		f.equal("dropped after a week", dropped(outbox.LogKept+time.Hour), int64(10_000))
	})
}
