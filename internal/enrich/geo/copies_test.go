package geo

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheCopyThatAKilledProcessLeftIsRemovedAndNothingElse(t *testing.T) {
	folder := t.TempDir()
	files := []struct {
		name  string
		age   time.Duration
		stays bool
	}{{".copy-1", time.Hour, false}, {".copy-2", time.Minute, true}, {"notes.txt", time.Hour, true}}
	for _, f := range files {
		path, written := filepath.Join(folder, f.name), time.Now().Add(-f.age)
		if err := errors.Join(os.WriteFile(path, []byte("half"), 0o600), os.Chtimes(path, written, written)); err != nil {
			t.Fatal(err)
		}
	}
	Open(nil, folder, slog.New(slog.DiscardHandler))
	for _, f := range files {
		if _, err := os.Stat(filepath.Join(folder, f.name)); (err == nil) != f.stays {
			t.Errorf("%s should stay: %v, but: %v", f.name, f.stays, err)
		}
	}
}
