//go:build cluster

package transfer_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"testing"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func init() {
	sizes["clickhouse"] = func(t *testing.T) *install {
		t.Parallel()
		in := &install{T: t, actor: account.Actor{Workspace: account.FirstWorkspace, Role: account.Owner, Admin: true}}
		name, log := "test_"+strings.ToLower(rand.Text()), slog.New(slog.DiscardHandler)
		address := func(variable string) *url.URL {
			server, err := url.Parse(os.Getenv(variable))
			if err != nil || server.Host == "" {
				t.Fatalf("%s must name a server; `make services` starts one", variable)
			}
			server.Path = "/" + name
			return server
		}
		linksAt, clicksAt := address("HOPTRAIL_MYSQL"), address("HOPTRAIL_CLICKHOUSE")
		var err error
		in.store, err = sqlstore.OpenMySQL(t.Context(), linksAt.String(), log)
		in.must(err)
		// A test in e2e/cluster sets this, to spread the clicks over shards.
		if cluster := os.Getenv("HOPTRAIL_CLICKHOUSE_CLUSTER"); cluster != "" {
			in.clicks, err = clickhouse.OpenCluster(t.Context(), clicksAt.String(), cluster, true, log)
		} else {
			in.clicks, err = clickhouse.Open(t.Context(), clicksAt.String(), log)
		}
		in.must(err)
		t.Cleanup(func() {
			in.must(errors.Join(in.store.Close(), in.clicks.Close()))
			links, err := sql.Open("mysql", linksAt.User.String()+"@tcp("+linksAt.Host+")/")
			in.must(err)
			options, err := ch.ParseDSN(clicksAt.String())
			in.must(err)
			for _, db := range []*sql.DB{links, ch.OpenDB(options)} {
				_, err := db.ExecContext(context.Background(), "DROP DATABASE "+name)
				in.must(errors.Join(err, db.Close()))
			}
		})
		return in.anotherProcess()
	}
}
