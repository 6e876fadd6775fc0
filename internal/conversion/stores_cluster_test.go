//go:build cluster

package conversion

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

	"github.com/hoptrail/hoptrail/internal/clickstore/clickhouse"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func init() {
	sizes["cluster"] = func(t *testing.T) (processes [2]stores) {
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
		t.Cleanup(func() {
			links, err := sql.Open("mysql", linksAt.User.String()+"@tcp("+linksAt.Host+")/")
			must(t, err)
			options, err := ch.ParseDSN(clicksAt.String())
			must(t, err)
			for _, db := range []*sql.DB{links, ch.OpenDB(options)} {
				_, err := db.ExecContext(context.Background(), "DROP DATABASE "+name)
				must(t, errors.Join(err, db.Close()))
			}
		})
		for i := range processes {
			links, err := sqlstore.OpenMySQL(t.Context(), linksAt.String(), log)
			must(t, err)
			clicks, err := clickhouse.Open(t.Context(), clicksAt.String(), log)
			must(t, err)
			t.Cleanup(func() { must(t, errors.Join(links.Close(), clicks.Close())) })
			processes[i] = stores{links, clicks}
		}
		return processes
	}
}
