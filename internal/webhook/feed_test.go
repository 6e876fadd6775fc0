package webhook

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// install is a feeder on the real stores, with a clock that the test moves. It starts just before a midnight.
type install struct {
	*Feeder
	t          *testing.T
	store      *sqlstore.Store
	start, now time.Time
	job        jobs.Job
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newInstall(t *testing.T) *install {
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	must(t, err)
	clicks, err := duckdb.Open(t.Context(), filepath.Join(t.TempDir(), "clicks.duckdb"), duckdb.Options{Memory: 256 << 20, Threads: 1})
	must(t, err)
	t.Cleanup(func() { store.Close(); clicks.Close() })
	in := &install{t: t, store: store, start: time.Now().UTC().Truncate(day).Add(2*day - 5*time.Second)}
	in.now = in.start
	in.Feeder = &Feeder{Store: store, Clicks: clicks, AsOf: func(context.Context) (time.Time, error) { return in.now, nil }, Payloads: Payloads{
		Directory: func(context.Context) (*link.Directory, error) { return link.NewDirectory(link.Origin{}, nil), nil },
		Link:      func(_ *link.Directory, l link.Link) any { return map[string]string{"title": l.Title} },
	}}
	in.job = in.Job()
	links := []*link.Link{{Workspace: 1, Domain: 1, Slug: "short"}, {Workspace: 1, Domain: 1, Slug: "long"}}
	links[1].Title = strings.Repeat("a", 5000)
	must(t, store.InsertLinks(t.Context(), links, nil, link.Entry{Action: link.Created}))
	return in
}

func (in *install) webhook(choice outbox.Choice) int64 {
	choice.Events = []outbox.Type{outbox.Click}
	w := outbox.Webhook{Workspace: 1, Format: JSON, Choice: choice, ClicksFrom: in.now}
	_, err := in.store.AddWebhook(in.t.Context(), &w, 10)
	must(in.t, err)
	return w.ID
}

func (in *install) click(id uint64, second int, bot string) clickstore.Click {
	at := in.start.Add(time.Duration(second) * time.Second)
	return clickstore.Click{ID: id, Workspace: 1, Link: 1, Time: at, Visitor: id, Signs: sign.Inspected, Bot: bot, BotReason: bot}
}

func (in *install) add(clicks ...clickstore.Click) {
	must(in.t, in.Clicks.Insert(in.t.Context(), clicks))
}

// run moves the clock to a second and runs the job, after a round of verdicts if judged.
func (in *install) run(second int, judged bool) {
	in.now = in.start.Add(time.Duration(second) * time.Second)
	if judged {
		must(in.t, in.Following(jobs.Job{Run: func(context.Context, time.Time) error { return nil }}).Run(in.t.Context(), in.now))
	}
	must(in.t, in.job.Run(in.t.Context(), in.now))
}

func (in *install) messages(webhook int64) (all []outbox.Message) {
	log, err := in.store.Messages(in.t.Context(), webhook, "", 0, 100)
	must(in.t, err)
	for _, m := range slices.Backward(log) {
		m, err := in.store.Message(in.t.Context(), webhook, m.Number)
		must(in.t, err)
		all = append(all, m)
	}
	return all
}

func (in *install) expect(what string, webhook int64, want string) {
	in.t.Helper()
	var ids []string
	for _, m := range in.messages(webhook) {
		var c shownClick
		must(in.t, json.Unmarshal(m.Data, &c))
		ids = append(ids, c.ID)
	}
	if got := strings.Join(ids, " "); got != want {
		in.t.Fatalf("%s: the clicks are %q, want %q", what, got, want)
	}
}

func TestAClickIsSentOnceWhenItsVerdictStandsHoweverLateItIsStored(t *testing.T) {
	in := newInstall(t)
	people, everyone := in.webhook(outbox.Choice{}), in.webhook(outbox.Choice{Bots: true})
	imported := in.click(9, 1, "")
	imported.Imported = true
	in.add(in.click(8, -1, ""), imported, in.click(1, 1, "curl"), in.click(2, 2, ""), in.click(3, 7, ""))
	in.run(100, false)
	in.expect("while no verdict job runs", everyone, "1")
	in.run(21, true)
	in.expect("before the visitor's next 20 s are judged", people, "")
	must(t, in.Clicks.Revise(t.Context(), []clickstore.Click{in.click(3, 7, "scanner")}))
	in.run(100, true)
	in.expect("people", people, "2")
	in.expect("everyone", everyone, "1 2 3")

	// One click is replayed, two come late, and the scanner turns out to be a person. The process restarts meanwhile.
	in.add(in.click(2, 2, ""), in.click(4, 2, ""), in.click(5, 8, "curl"))
	must(t, in.Clicks.Revise(t.Context(), []clickstore.Click{in.click(3, 7, "")}))
	in.job = in.Job()
	in.run(200, true)
	in.run(300, false)
	in.expect("before the late clicks are judged", people, "2")
	for second := 400; second < 900; second += 100 {
		in.run(second, true)
	}
	in.expect("people", people, "2 4 3")
	in.expect("everyone", everyone, "1 2 3 4 5")
}

func TestABatchHoldsAtMostAThousandClicksAndAMegabyte(t *testing.T) {
	in := newInstall(t)
	short, long := in.webhook(outbox.Choice{Batch: true, Links: []int64{1}}), in.webhook(outbox.Choice{Batch: true, Links: []int64{2}})
	// A step fills up in the middle of the second millisecond.
	clicks := make([]clickstore.Click, stepClicks+800)
	for i := range clicks {
		if clicks[i] = in.click(uint64(i+1), i/2100, ""); i >= 4500 {
			clicks[i].Link = 2
		}
	}
	in.add(clicks...)
	in.run(100, true)
	in.run(101, true)
	for webhook, want := range map[int64]string{short: "[1000 1000 1000 1000 200 300]", long: "[194 106]"} {
		var sizes []int
		for _, m := range in.messages(webhook) {
			body, err := in.Payloads.body(t.Context(), m)
			var event struct{ Data struct{ Items []shownClick } }
			must(t, err)
			must(t, json.Unmarshal(body, &event))
			if sizes = append(sizes, m.Events); len(event.Data.Items) != m.Events || len(body) > batchBytes {
				t.Errorf("a batch of %d has %d items in %d bytes", m.Events, len(event.Data.Items), len(body))
			}
		}
		if fmt.Sprint(sizes) != want {
			t.Errorf("the batches are %v, want %s", sizes, want)
		}
	}
}
