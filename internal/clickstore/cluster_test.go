//go:build cluster

package clickstore_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
)

func onClickHouse(t *testing.T, test func(*testing.T, *clickstore.Store)) {
	t.Run("clickhouse", func(t *testing.T) { test(t, openClickHouse(t, newDatabase(t))) })
}

// newDatabase returns the address of a database that does not exist yet, and is dropped after the test.
func newDatabase(t *testing.T) *url.URL {
	address, err := url.Parse(os.Getenv("HOPTRAIL_CLICKHOUSE"))
	if err != nil || address.Host == "" {
		t.Fatal("HOPTRAIL_CLICKHOUSE must name a server; `make services` starts one")
	}
	address.Path = "/test_" + rand.Text()
	return address
}

// open spreads the database over shards if HOPTRAIL_CLICKHOUSE_CLUSTER is set, as it is by a test in e2e/cluster.
func open(ctx context.Context, address *url.URL, log *slog.Logger) (*clickstore.Store, error) {
	if cluster := os.Getenv("HOPTRAIL_CLICKHOUSE_CLUSTER"); cluster != "" {
		return clickhouse.OpenCluster(ctx, address.String(), cluster, true, log)
	}
	return clickhouse.Open(ctx, address.String(), log)
}

func openClickHouse(t *testing.T, address *url.URL) *clickstore.Store {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	store, err := open(ctx, address, slog.New(slog.NewTextHandler(t.Output(), nil)))
	must(t, err)
	t.Cleanup(func() {
		must(t, store.Exec(context.Background(), "DROP DATABASE "+address.Path[1:]+" SYNC"))
		must(t, store.Close())
	})
	return store
}

func TestProcessesThatStartTogetherShareOneNewDatabase(t *testing.T) {
	address := newDatabase(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var processes sync.WaitGroup
	for i := range 6 {
		processes.Go(func() {
			store, err := open(ctx, address, slog.New(slog.NewTextHandler(t.Output(), nil)))
			if err == nil {
				defer store.Close()
				err = store.Insert(t.Context(), []clickstore.Click{{Workspace: 1, Link: 1, Time: start, ID: uint64(i / 2)}})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	q := clickstore.Query{Workspace: 1, From: start, To: start.Add(day)}
	expect(t, "totals", clickstore.Totals{Counts: clickstore.Counts{Clicks: 3}})(openClickHouse(t, address).Totals(t.Context(), q))
}

func TestAWrongPasswordEndsTheStart(t *testing.T) {
	address := newDatabase(t)
	address.User = url.UserPassword(address.User.Username(), "not-the-password")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := open(ctx, address, slog.New(slog.NewTextHandler(t.Output(), nil)))
	if err == nil || ctx.Err() != nil || strings.Contains(err.Error(), "not-the-password") {
		t.Errorf("got %v", err)
	}
}

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	address := newDatabase(t)
	must(t, openClickHouse(t, address).Exec(t.Context(), "INSERT INTO migrations VALUES (999)"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := open(ctx, address, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), "newer Hoptrail") {
		t.Errorf("got %v", err)
	}
}
