package sqlstore

import (
	"path/filepath"
	"testing"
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
