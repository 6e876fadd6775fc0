package sqlstore

import (
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/retry"
)

// openers holds a way to open an empty store for each database. MySQL joins under the cluster tag.
var openers = map[string]func(*testing.T) (*Store, error){
	"sqlite": func(t *testing.T) (*Store, error) {
		return OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "a folder's links?.sqlite"))
	},
}

// eachStore runs a test against an empty store of each kind.
func eachStore(t *testing.T, test func(*testing.T, *Store)) {
	for name, open := range openers {
		t.Run(name, func(t *testing.T) {
			s, err := open(t)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { s.Close() })
			test(t, s)
		})
	}
}

func TestADatabaseFromANewerVersionIsRefusedWithoutAWait(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		if err := s.write(t.Context()).Exec("INSERT INTO " + versionsTable + " (version_id, is_applied) VALUES (999, TRUE)").Error; err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		err := retry.Until(ctx, slog.New(slog.DiscardHandler), "the store", func() error { return migrate(ctx, s.pools[0], s.mysql) })
		if err == nil || !strings.Contains(err.Error(), "version 999") || !strings.Contains(err.Error(), "use a newer Hoptrail") {
			t.Errorf("got %v", err)
		}
	})
}
