package backup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/backup"
)

func TestAScheduleKeepsItsNewestArchivesAndTouchesNoOtherFile(t *testing.T) {
	in, folder := newInstall(t), t.TempDir()
	in.addLink("a", clicked)
	others := []string{"hoptrail-20200101-000000.zst", "hoptrail-abcdefgh-20990101-000000.zst", "hoptrail-zzzzzzzz-20200101-000000.zst"}
	for _, name := range others {
		must(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	job := backup.Schedule{Source: backup.Source{Links: in.links, Clicks: in.clicks}, Folder: folder, Install: "abcdefghijk", Keep: 2}.Job()
	if done := job.Done(); !done.IsZero() {
		t.Errorf("with no archive of its own, it was done at %v", done)
	}
	first := time.Date(2025, 1, 1, 3, 0, 0, 0, time.UTC)
	for day := range 3 {
		must(t, job.Run(t.Context(), first.AddDate(0, 0, day)))
	}
	must(t, in.links.Close())
	if err := job.Run(t.Context(), first.AddDate(0, 0, 3)); err == nil || !strings.Contains(err.Error(), "no archive was added") {
		t.Errorf("with a store that fails: %v", err)
	}
	in.reopen()

	entries, err := os.ReadDir(folder)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	want := []string{others[0], "hoptrail-abcdefgh-20250102-030000.zst", "hoptrail-abcdefgh-20250103-030000.zst", others[1], others[2]}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
	if done := job.Done(); !done.Equal(first.AddDate(0, 0, 2)) {
		t.Errorf("it was done at %v", done)
	}
}
