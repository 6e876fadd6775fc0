package transfer_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/retention"
	"github.com/hoptrail/hoptrail/internal/stats"
	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// sizes holds a way to open an empty install in each size. The cluster tag adds the servers.
var sizes = map[string]func(*testing.T) *install{"duckdb": newInstall}

func eachSize(t *testing.T, test func(*install)) {
	t.Parallel()
	for name, open := range sizes {
		t.Run(name, func(t *testing.T) { test(open(t)) })
	}
}

type row = map[string]any

func (in *install) prepare(rows transfer.Rows) (*transfer.Export, error) {
	rows.View.Actor = in.actor
	if rows.View.Traffic == "" {
		rows.View.Traffic = clickstore.All
	}
	return in.transfer.Prepare(in.Context(), stats.NewService(in.clicks, in.store, nil, link.Origin{Scheme: "https", Host: "hop.test"}), rows)
}

// fetch returns an export's rows by their keys, and the next cursor.
func (in *install) fetch(rows transfer.Rows, cursor string) (map[string]row, string) {
	in.Helper()
	rows.Cursor = cursor
	export, err := in.prepare(rows)
	in.must(err)
	var file bytes.Buffer
	in.must(export.Write(in.Context(), sheet.NDJSON, &file))
	keyed := map[string]row{}
	for line := range bytes.Lines(file.Bytes()) {
		var r row
		in.must(json.Unmarshal(line, &r))
		key := r["key"].(string)
		if keyed[key] != nil {
			in.Fatalf("one file has the key %s twice", key)
		}
		keyed[key] = r
	}
	return keyed, export.Next
}

// table is what a nightly job keeps.
type table struct {
	of     transfer.Rows
	cursor string
	rows   map[string]row
}

func newTable(of transfer.Rows) *table { return &table{of, transfer.Start, map[string]row{}} }

func (t *table) load(in *install) (changes map[string]row) {
	in.Helper()
	changes, t.cursor = in.fetch(t.of, t.cursor)
	for key, r := range changes {
		if t.rows[key] = r; r["deleted"] == true {
			delete(t.rows, key)
		}
	}
	return changes
}

func (in *install) addLink(slug string, tags ...string) int64 {
	made, err := in.links.Create(in.Context(), in.actor, link.Request{Fields: link.Fields{URL: new("https://example.com/" + slug), Slug: &slug, Tags: &tags}})
	in.must(err)
	return made.Link.ID
}

func (in *install) sell(e record.Entry) error {
	_, _, err := in.store.EnterConversion(in.Context(), e, retention.Horizon{})
	return errors.Join(err, in.clicks.AddConversions(in.Context(), []clickstore.Conversion{e.Conversion}))
}

func (in *install) sales() *conversion.Service {
	return &conversion.Service{Links: in.links, Ledger: conversion.Ledger{Store: in.store, Clicks: in.clicks}, Now: time.Now}
}

var march = time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)

func saleOn(c clickstore.Click, id uint64, name, customer string, amount int64) record.Entry {
	return record.Entry{Customer: customer, Conversion: clickstore.Conversion{
		ID: id, Workspace: c.Workspace, Link: c.Link, ClickTime: c.Time, ClickID: c.ID, Time: c.Time.Add(time.Hour), Name: name, Amount: amount, Currency: "EUR",
	}}
}

// world changes an install at random, in every way that a cursor must tell.
type world struct {
	*install
	*rand.Rand
	linkIDs []int64
	stored  []clickstore.Click
	sold    []record.Entry
}

func pick[T any](w *world, of ...T) T { return of[w.IntN(len(of))] }

func (w *world) change() error {
	ctx := w.Context()
	switch n := w.IntN(20); {
	case n < 5 || len(w.stored) == 0:
		// Ids and times are few, so that different clicks share them, and some are replays with another verdict.
		batch := make([]clickstore.Click, 1+w.IntN(6))
		for i := range batch {
			bot := pick(w, "", "", "Slackbot")
			batch[i] = clickstore.Click{
				Workspace: w.actor.Workspace, Link: pick(w, w.linkIDs...), ID: w.Uint64N(4), Time: march.Add(time.Duration(w.IntN(12)) * 9 * time.Hour),
				Country: pick(w, "DE", "CN"), Bot: bot, BotReason: map[string]string{"Slackbot": "preview"}[bot],
			}
		}
		w.stored = append(w.stored, batch...)
		return w.clicks.Insert(ctx, batch)
	case n < 11:
		c := pick(w, w.stored...)
		c.BotReason = pick(w, "", "", "marked", "scanner")
		c.Bot = c.BotReason
		return w.clicks.Revise(ctx, []clickstore.Click{c})
	case n < 15 || len(w.sold) == 0:
		e := saleOn(pick(w, w.stored...), w.Uint64(), pick(w, "sale", "signup"), pick(w, "ann", "bo", ""), pick[int64](w, 199_900, -50_000))
		w.sold = append(w.sold, e)
		return w.sell(e)
	case n < 17:
		return unlessMissing(w.sales().Delete(ctx, w.actor, pick(w, w.sold...).ID))
	case n < 18:
		return unlessMissing(w.sales().EraseCustomer(ctx, w.actor, pick(w, "ann", "bo")))
	default:
		_, err := w.links.Update(ctx, w.actor, pick(w, w.linkIDs...), link.Fields{Slug: new(fmt.Sprint("moved-", w.Uint32()))})
		return err
	}
}

func unlessMissing(err error) error {
	if fault.KindOf(err) == fault.NotFound {
		return nil
	}
	return err
}

func viewOf(filters ...clickstore.Filter) stats.Request { return stats.Request{Filters: filters} }

func is(d clickstore.Dimension, value string) clickstore.Filter {
	return clickstore.Filter{Dimension: d, Values: []string{value}}
}

func TestATableKeptFromCursorsEqualsAFullExport(t *testing.T) {
	eachSize(t, func(in *install) {
		w := &world{install: in, Rand: rand.New(rand.NewPCG(17, 1)), linkIDs: []int64{in.addLink("first", "mail"), in.addLink("second")}}
		tables := []*table{
			newTable(transfer.Rows{Kind: transfer.Clicks}),
			newTable(transfer.Rows{Kind: transfer.Clicks, View: stats.Request{Traffic: clickstore.Human, From: "2025-03-02", To: "2025-03-04"}}),
			newTable(transfer.Rows{Kind: transfer.Clicks, View: viewOf(is("bot_reason", "marked"), is("country", "DE"))}),
			newTable(transfer.Rows{Kind: transfer.Clicks, View: viewOf(is("tag", "mail"), clickstore.Filter{Dimension: "bot", Values: []string{"scanner"}, Exclude: true})}),
			newTable(transfer.Rows{Kind: transfer.Conversions}),
			newTable(transfer.Rows{Kind: transfer.Conversions, View: viewOf(is("tag", "mail"), is("event", "sale"))}),
			newTable(transfer.Rows{Kind: transfer.Conversions, Customer: "ann"}),
		}
		filled, removed := map[int]bool{}, map[transfer.Kind]bool{}
		for night := range 8 {
			w.linkIDs = append(w.linkIDs, in.addLink(fmt.Sprint("new-", night), pick(w, "mail", "web")))
			var writer sync.WaitGroup
			var failure error
			writer.Go(func() {
				for i := 0; i < 16 && failure == nil; i++ {
					failure = w.change()
				}
			})
			// On odd nights the job also runs during the writes, in a process that has just started.
			for _, kept := range tables[:night%2*len(tables)] {
				kept.load(in.anotherProcess())
			}
			writer.Wait()
			in.must(failure)
			for i, kept := range tables {
				if night%3 == 0 {
					in.fetch(kept.of, kept.cursor) // This download is lost.
				}
				for _, r := range kept.load(in) {
					removed[kept.of.Kind] = removed[kept.of.Kind] || r["deleted"] == true
				}
				full, _ := in.fetch(kept.of, transfer.Start)
				in.equal(fmt.Sprintf("table %d after night %d", i, night), kept.rows, full)
				if len(full) > 0 {
					filled[i] = true
				}
			}
		}
		in.equal("tables that had rows", len(filled), len(tables))
		in.equal("rows were removed", removed, map[transfer.Kind]bool{transfer.Clicks: true, transfer.Conversions: true})
	})
}

func TestACursorSendsOnlyWhatChanged(t *testing.T) {
	eachSize(t, func(in *install) {
		id := in.addLink("spring")
		history := make([]clickstore.Click, 300)
		for i := range history {
			history[i] = clickstore.Click{Workspace: in.actor.Workspace, Link: id, ID: uint64(i), Time: march.Add(time.Duration(i) * time.Hour)}
		}
		in.must(in.clicks.Insert(in.Context(), history))
		in.must(errors.Join(in.sell(saleOn(history[0], 1, "sale", "", 10_000)), in.sell(saleOn(history[1], 2, "sale", "", 10_000))))
		people := newTable(transfer.Rows{Kind: transfer.Clicks, View: stats.Request{Traffic: clickstore.Human}})
		sales := newTable(transfer.Rows{Kind: transfer.Conversions})
		// ClickHouse repeats the last few seconds.
		for deadline := time.Now().Add(time.Minute); len(people.load(in))+len(sales.load(in)) > 0; time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				in.Fatal("rows keep coming, though nothing changes")
			}
		}
		in.equal("rows kept", []int{len(people.rows), len(sales.rows)}, []int{300, 2})

		late, tomorrow, marked := history[5], history[6], history[200]
		late.ID, tomorrow.Time, marked.Bot, marked.BotReason = 1000, time.Now().Add(24*time.Hour), "Marked", "marked"
		in.must(in.clicks.Insert(in.Context(), []clickstore.Click{late, tomorrow, history[7]}))
		in.must(in.clicks.Revise(in.Context(), []clickstore.Click{marked}))
		in.must(errors.Join(in.sell(saleOn(history[0], 3, "refund", "", -10_000)), in.sales().Delete(in.Context(), in.actor, 2)))
		deleted := func(kept *table) map[any]any {
			byID := map[any]any{}
			for _, r := range kept.load(in) {
				byID[r["id"]] = r["deleted"]
			}
			return byID
		}
		in.equal("clicks", deleted(people), map[any]any{"c_00000000000003e8": false, "c_0000000000000006": false, "c_00000000000000c8": true})
		in.equal("conversions", deleted(sales), map[any]any{"3": false, "2": true})
	})
}

func TestACursorThatWouldLeaveAGapIsRefused(t *testing.T) {
	in := newInstall(t)
	id := in.addLink("spring")
	in.addLink("summer", "mail")
	clicks, tagged := transfer.Rows{Kind: transfer.Clicks}, transfer.Rows{Kind: transfer.Clicks, View: viewOf(is("tag", "mail"))}
	_, cursor := in.fetch(clicks, transfer.Start)
	_, ofTag := in.fetch(tagged, transfer.Start)
	refused := func(in *install, rows transfer.Rows, cursor, cause string) {
		t.Helper()
		rows.Cursor = cursor
		_, err := in.prepare(rows)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok || refusal.Code != "invalid_cursor" || !strings.Contains(refusal.Message, cause) {
			t.Errorf("got %v, want a refusal with %q", err, cause)
		}
	}
	for _, text := range []string{"2025-03-01", cursor[:len(cursor)-4], cursor + "AAAA", " "} {
		refused(in, clicks, text, "not a cursor")
	}
	refused(in, clicks, cursor[:4]+"__"+cursor[6:], "altered")
	refused(in, transfer.Rows{Kind: transfer.Conversions}, cursor, "another export")
	refused(in, transfer.Rows{Kind: transfer.Clicks, View: stats.Request{Traffic: clickstore.Human}}, cursor, "another export")
	refused(in, transfer.Rows{Kind: transfer.Clicks, View: stats.Request{From: "2025-01-01"}}, cursor, "another export")
	refused(in, transfer.Rows{Kind: transfer.Clicks, View: viewOf(is("country", "DE"))}, cursor, "another export")
	refused(in.anotherWorkspace(), clicks, cursor, "another export")
	refused(in, tagged, cursor, "other links")

	_, err := in.links.Update(t.Context(), in.actor, id, link.Fields{Tags: &[]string{"mail"}})
	in.must(err)
	refused(in, tagged, ofTag, "entered or left its tag")

	in.fetch(clicks, cursor+"\r\n")

	// The archive holds the secret that signed the cursor.
	secret, err := in.store.CursorSecret(t.Context())
	in.must(err)
	schema, err := in.store.SchemaVersion(t.Context())
	in.must(err)
	in.must(in.store.BeginRestore(t.Context(), "checksum", schema))
	setting := []sql.NullString{{String: "secret.export_cursors", Valid: true}, {String: secret, Valid: true}}
	in.must(in.store.LoadRows(t.Context(), "settings", []string{"name", "value"}, [][]sql.NullString{setting}))
	in.must(in.store.EndRestore(t.Context()))
	refused(in, clicks, cursor, "before a restore")
}

func TestAFailedDownloadIsAnError(t *testing.T) {
	in := newInstall(t)
	export, err := in.prepare(transfer.Rows{Kind: transfer.Clicks, Cursor: transfer.Start})
	in.must(err)
	reader, broken := io.Pipe()
	in.must(reader.Close())
	if err := export.Write(t.Context(), sheet.Parquet, broken); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
