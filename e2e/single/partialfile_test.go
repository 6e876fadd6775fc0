package single

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheNextBackupRemovesWhatAKilledOneLeftAndNothingElse(t *testing.T) {
	t.Parallel()
	p, folder := harness.Serve(t), t.TempDir()
	// A download that never ends keeps the first backup in mid-write.
	stalled := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, 64<<10))
		<-r.Context().Done()
	}))
	defer stalled.Close()
	first, err := harness.Command("backup", "--server", stalled.URL, "--api-key", harness.Key, filepath.Join(folder, "monday.zst"))
	harness.Must(t, err)
	harness.Must(t, first.Start())
	kill := func() { _, _ = first.Process.Kill(), first.Wait() }
	defer kill()
	var partial string
	harness.Eventually(t, time.Minute, "the first backup has begun", true, func() bool {
		found, _ := filepath.Glob(filepath.Join(folder, "monday.zst.partial-*"))
		if len(found) != 1 {
			return false
		}
		partial = filepath.Base(found[0])
		info, err := os.Stat(found[0])
		return err == nil && info.Size() > 0
	})
	for _, name := range []string{"film.partial-1", "tuesday.zst.partial-123"} {
		harness.Must(t, os.WriteFile(filepath.Join(folder, name), []byte("content"), 0o600))
	}
	backUp := func() (names []string) {
		harness.Succeeds(t, "Wrote", nil, "backup", "--server", p.AdminURL, "--api-key", harness.Key, filepath.Join(folder, "tuesday.zst"))
		entries, err := os.ReadDir(folder)
		harness.Must(t, err)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	harness.Equal(t, "files while the first backup runs", backUp(), []string{"film.partial-1", partial, "tuesday.zst"})
	kill()
	harness.Equal(t, "files after it was killed", backUp(), []string{"film.partial-1", "tuesday.zst"})
}
