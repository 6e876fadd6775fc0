package sqlstore

import (
	"errors"
	"slices"
	"testing"
)

func TestARestoreRemembersTheInstallThatItReplacedThroughAnInterruption(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		first, err := s.InstallID(ctx)
		err = errors.Join(err, s.BeginRestore(ctx, "sum", 1), s.BeginRestore(ctx, "sum", 1), s.EndRestore(ctx))
		replaced, readErr := s.ReplacedInstalls(ctx)
		if err := errors.Join(err, readErr); err != nil || !slices.Equal(replaced, []string{first}) {
			t.Fatalf("replaced %v, want %s: %v", replaced, first, err)
		}
	})
}
