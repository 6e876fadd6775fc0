package alert_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/alert"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/ingest/freshness"
	"github.com/hoptrail/hoptrail/internal/jobs"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

// fixture has everything on, an admin who reads the alerts by mail, and a pipeline whose health the test sets.
type fixture struct {
	*alert.Service
	t      *testing.T
	store  *sqlstore.Store
	health freshness.Health
	now    time.Time
	links  int
}

func newFixture(t *testing.T) *fixture {
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	f := &fixture{t: t, store: store, now: time.Date(2026, 3, 3, 10, 5, 0, 0, time.UTC)}
	f.ok(err)
	t.Cleanup(func() { store.Close() })
	f.health = freshness.Health{AsOf: f.now, Dropped: 5}
	f.Service = &alert.Service{
		Store: store, CanMail: true, Every: 30 * time.Second, ActorOf: account.NewService(store, slog.Default(), time.Now).ActorOf,
		Health: func(context.Context) (freshness.Health, error) { return f.health, nil },
		Directory: func(context.Context) (*link.Directory, error) {
			return link.NewDirectory(link.Origin{Scheme: "https", Host: "go.example"}, []link.Domain{{ID: link.DefaultDomain}}), nil
		},
	}
	admin := &account.User{Email: "admin@example.com", Admin: true}
	f.ok(store.AddFirstUser(t.Context(), admin))
	by, on := account.Actor{Workspace: 1, User: admin.ID, Role: account.Owner, Admin: true}, new(true)
	_, err = f.Change(t.Context(), by, alert.Fields{Traffic: on, Limits: on, Expiry: on, Pipeline: on})
	f.ok(err)
	_, err = f.SetMail(t.Context(), by, true)
	f.ok(err)
	return f
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// expect runs a job after some time, and takes the letters that it has written. Each must hold its wanted text.
func (f *fixture) expect(job jobs.Job, after time.Duration, want ...string) {
	f.t.Helper()
	f.now = f.now.Add(after)
	f.ok(job.Run(f.t.Context(), f.now))
	_, messages, err := f.store.ClaimMessages(f.t.Context(), outbox.Queue{Format: mail.FormatName}, outbox.Portion{Messages: 100, Events: 100}, time.Now(), time.Now().Add(time.Hour))
	f.ok(err)
	var got []string
	for _, m := range messages {
		var letter mail.Letter
		f.ok(json.Unmarshal(m.Data, &letter))
		got = append(got, m.Address+" "+letter.Text())
	}
	if !slices.EqualFunc(got, want, strings.Contains) {
		f.t.Fatalf("got %q, want %q", got, want)
	}
}

func (f *fixture) expiring(n int, in time.Duration) {
	var links []*link.Link
	for range n {
		f.links++
		links = append(links, &link.Link{Workspace: 1, Domain: 1, Slug: fmt.Sprint("s", f.links), Settings: link.Settings{ExpiresAt: f.now.Add(in)}})
	}
	f.ok(f.store.InsertLinks(f.t.Context(), links, nil, link.Entry{At: f.now, Action: link.Created}))
}

func TestLinksThatArriveInBatchesOrExpireInTurnMakeOneLetterOnce(t *testing.T) {
	f := newFixture(t)
	job := f.LinksJob()
	f.expiring(1, 95*time.Hour)
	f.expect(job, 0)
	f.expect(job, f.Every)
	for range 3 {
		f.expiring(4, 24*time.Hour)
		f.expect(job, f.Every)
	}
	f.expect(job, f.Every, "13 links expire soon")
	afterRestart := f.LinksJob()
	f.expect(afterRestart, 23*time.Hour)
	f.expect(afterRestart, f.Every)
}

func TestTrafficWaitsForThePipelineAndTheVerdictsAndIsToldOnceADay(t *testing.T) {
	f := newFixture(t)
	silence := func(_ context.Context, _ clickstore.Query, edges []time.Time) ([]int64, error) {
		return append(slices.Repeat([]int64{100}, len(edges)-2), 0), nil
	}
	// Only the hour from nine is silent, as it would look while its clicks are on their way.
	volume := func(ctx context.Context, q clickstore.Query, edges []time.Time) ([]int64, error) {
		if edges[0].Hour() < 9 {
			return slices.Repeat([]int64{100}, len(edges)-1), nil
		}
		return silence(ctx, q, edges)
	}
	var failure error
	verdicts := f.Following(jobs.Job{Run: func(context.Context, time.Time) error { return failure }})
	job := f.TrafficJob(volume)

	f.health.AsOf = f.now.Add(-30 * time.Minute)
	f.expect(verdicts, 0)
	f.expect(job, 0)
	f.health.AsOf, failure = f.now, errors.New("no verdicts")
	if err := verdicts.Run(t.Context(), f.now); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	f.expect(job, 0)
	failure = nil
	f.expect(verdicts, 0)
	f.expect(job, 0, "from 2026-03-03 09:00 UTC: 0. About 100 are usual")
	f.expect(f.TrafficJob(volume), 0)
	f.health.AsOf = f.now.Add(time.Hour)
	f.expect(verdicts, time.Hour)
	f.expect(job, 0)
}

func TestTroubleInThePipelineIsToldOnceAndAgainOnlyWhenItIsNew(t *testing.T) {
	f := newFixture(t)
	// Each run is by a new job, as after a restart.
	run := func(after time.Duration, want ...string) {
		t.Helper()
		f.health.AsOf = f.now.Add(after)
		f.expect(f.PipelineJob(), after, want...)
	}
	run(0)
	f.health.Dropped += 3
	run(time.Minute, "could not be recorded: 3.")
	f.health.Dropped += 40
	run(time.Minute)
	run(time.Hour, "could not be recorded: 40.")

	f.health.Stages = []freshness.Stage{{Role: "spool", Name: "a", Trouble: freshness.Stuck}}
	run(time.Minute, "spool a: stuck")
	run(2 * time.Hour)
	f.health.Stages = nil
	run(time.Minute)
	// A stage that has died reports nothing, and as_of stands still.
	f.expect(f.PipelineJob(), 4*time.Minute)
	f.expect(f.PipelineJob(), time.Minute, "not reaching the statistics")
}

func TestALetterNamesOnlyTheLinksThatItsReaderSeesAndThePipelineIsForAdmins(t *testing.T) {
	f := newFixture(t)
	invitation := account.Invitation{Workspace: 1, Role: account.Viewer, ExpiresAt: time.Now().Add(time.Hour)}
	viewer, folder := &account.User{Email: "viewer@example.com"}, &link.Folder{Workspace: 1, Name: "Board", Limited: true}
	f.ok(f.store.AddInvitation(t.Context(), []byte("hash"), &invitation))
	f.ok(f.store.Redeem(t.Context(), invitation, viewer, time.Now()))
	f.ok(f.store.SetAlertMail(t.Context(), 1, viewer.ID, true))
	f.ok(f.store.AddFolder(t.Context(), folder))
	hidden := &link.Link{Workspace: 1, Domain: 1, Slug: "merger", Settings: link.Settings{Folder: folder.ID, ExpiresAt: f.now.Add(time.Hour)}}
	f.ok(f.store.InsertLinks(t.Context(), []*link.Link{hidden}, nil, link.Entry{At: f.now, Action: link.Created}))
	f.expiring(1, time.Hour)
	job := f.LinksJob()
	f.expect(job, 0)
	f.expect(job, f.Every, "admin@example.com 2 links expire soon", "viewer@example.com 1 link expires soon\n\nhttps://go.example/s1: 2026-03-03 11:05 UTC\n\n")
	f.health.Dropped++
	f.expect(f.PipelineJob(), 0, "admin@example.com Clicks were dropped")
}

type restoredStore struct {
	*sqlstore.Store
	at time.Time
}

func (s restoredStore) RestoredAt(context.Context) (time.Time, error) { return s.at, nil }

func TestTheClicksThatARestoreLostAreNoFallInTraffic(t *testing.T) {
	f := newFixture(t)
	f.Store, f.now = restoredStore{f.store, f.now}, f.now.Truncate(time.Hour)
	job := f.TrafficJob(func(_ context.Context, _ clickstore.Query, edges []time.Time) ([]int64, error) {
		return append(slices.Repeat([]int64{100}, len(edges)-2), 0), nil
	})
	// The hours end before the restore, during it, and wholly after it.
	for _, want := range [][]string{nil, nil, {"far below the usual"}} {
		f.ok(f.store.SetTrafficJudged(t.Context(), f.now))
		f.expect(job, time.Hour, want...)
	}
}
