package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const wantedClicksPerSecond = 20_000

// clickReceiver verifies batches and counts their clicks, each message once.
type clickReceiver struct {
	mu       sync.Mutex
	verifier *standardwebhooks.Webhook
	seen     map[string]bool
	failure  error
	// The clock starts with the first batch, whose own clicks are left out of the rate.
	first, last           time.Time
	clicks, untimed, size int64
}

func (r *clickReceiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	body := make([]byte, request.ContentLength)
	if _, err := io.ReadFull(request.Body, body); err != nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.verifier.Verify(body, request.Header); err != nil {
		r.failure = err
	}
	if id := request.Header.Get(standardwebhooks.HeaderWebhookID); !r.seen[id] {
		r.seen[id], r.last = true, time.Now()
		r.clicks, r.size = r.clicks+int64(bytes.Count(body, []byte(`"dimensions":`))), r.size+int64(len(body))
	}
	if r.first.IsZero() {
		r.first, r.untimed = r.last, r.clicks
	}
}

// benchWebhooks times serve, on one core, from stored clicks to a receiver that has verified them.
func benchWebhooks(b *bench) error {
	s, err := b.newSite("--outbound-allow", "127.0.0.1")
	if err != nil {
		return err
	}
	r := &clickReceiver{seen: map[string]bool{}}
	receiver := httptest.NewServer(r)
	b.cleanup(receiver.Close)
	var webhook struct{ Secret string }
	fields := harness.Object{"url": receiver.URL, "events": []string{"click"}, "batch": true, "bots": true}
	if err := b.call(s.Client, http.MethodPost, "/webhooks", fields, &webhook); err != nil {
		return err
	}
	if r.verifier, err = standardwebhooks.NewWebhook(webhook.Secret); err != nil {
		return err
	}
	clicks, err := s.storeClicksAndRest()
	if err != nil {
		return err
	}
	// The few bots ahead of the first person had no verdict to wait for, and must not start the clock.
	r.mu.Lock()
	r.first = time.Time{}
	r.mu.Unlock()
	if err := s.Start(); err != nil {
		return err
	}
	var cpuBefore time.Duration
	err = b.await("the receiver", 5*time.Minute, 20*time.Millisecond, func() (_ bool, err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.first.IsZero() {
			cpuBefore, err = cpuTime(s.PID())
		}
		return r.clicks >= clicks, errors.Join(err, r.failure)
	})
	if err != nil {
		return err
	}
	cpu, err := cpuTime(s.PID())
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clicks != clicks {
		return fmt.Errorf("%d clicks arrived, of %d", r.clicks, clicks)
	}
	if clicks == r.untimed {
		return fmt.Errorf("%d clicks are too few to time", clicks)
	}
	rate := float64(clicks-r.untimed) / r.last.Sub(r.first).Seconds()
	b.progress("%d clicks in %d batches and %s, at %s of processor time each", clicks, len(r.seen), showBytes(r.size), showTime((cpu-cpuBefore)/time.Duration(clicks-r.untimed)))
	b.report(row{
		what: "Clicks delivered to a webhook in signed batches, by serve on one core", figure: showRate(rate),
		target: goal(showRate(wantedClicksPerSecond)+" or more", rate >= wantedClicksPerSecond),
	})
	return nil
}

// storeClicksAndRest stores some seconds of traffic, and leaves the site stopped until none of its clicks has to wait
// for what its visitor does next.
func (s *site) storeClicksAndRest() (clicks int64, err error) {
	const verdictWait = 21 * time.Second
	if _, err := s.visit(8); err != nil {
		return 0, err
	}
	if err := s.drain(); err != nil {
		return 0, err
	}
	rested := time.Now().Add(verdictWait)
	if clicks, err = s.redirected(); err != nil {
		return 0, err
	}
	if err := errors.Join(s.checkCounted(clicks), s.Stop()); err != nil {
		return 0, err
	}
	time.Sleep(time.Until(rested))
	return clicks, nil
}
