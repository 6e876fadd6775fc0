//go:build cluster

package sqlstore

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func init() {
	openers["mysql"] = func(t *testing.T) (*Store, error) {
		return OpenMySQL(t.Context(), freshMySQL(t), slog.New(slog.DiscardHandler))
	}
}

// freshMySQL returns the address of a database that does not exist yet, and is dropped after the test.
func freshMySQL(t *testing.T) string {
	server, err := url.Parse(os.Getenv("HOPTRAIL_MYSQL"))
	if err != nil || server.Scheme != "mysql" {
		t.Fatal("set HOPTRAIL_MYSQL to a mysql:// URL; make services starts a server")
	}
	name := "test_" + strings.ToLower(rand.Text())
	server.Path = "/" + name
	t.Cleanup(func() {
		config, _ := mysqlConfig(server.String())
		pool, _ := mysqlPool(config)
		defer pool.Close()
		if _, err := pool.ExecContext(context.Background(), "DROP DATABASE "+name); err != nil {
			t.Error(err)
		}
	})
	return server.String()
}

func TestManyProcessesCanCreateOneDatabaseAtOnce(t *testing.T) {
	address := freshMySQL(t)
	var group errgroup.Group
	secrets := make([]string, 5)
	for i := range secrets {
		group.Go(func() error {
			s, err := OpenMySQL(t.Context(), address, slog.New(slog.DiscardHandler))
			if err != nil {
				return err
			}
			defer s.Close()
			secrets[i], err = s.Secret(t.Context(), "shared")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, secret := range secrets {
		if secret == "" || secret != secrets[0] {
			t.Fatalf("the processes disagree on a secret: %q", secrets)
		}
	}
}
