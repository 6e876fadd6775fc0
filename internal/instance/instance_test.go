package instance_test

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/instance"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

func TestOwningAWorkspaceGivesNoRightsOverTheInstall(t *testing.T) {
	// The service has no stores, so a call that got past its check would panic.
	s, ctx, owner := instance.NewService(instance.Config{}), t.Context(), account.Actor{Workspace: 1, User: 1, Role: account.Owner}
	refusals := map[string]error{"SetRetentionDays": s.SetRetentionDays(ctx, owner, 1), "WriteBackup": s.WriteBackup(ctx, owner, io.Discard)}
	_, refusals["Usage"] = s.Usage(ctx, owner)
	_, _, refusals["Health"] = s.Health(ctx, owner)
	_, refusals["UpdateGeoIP"] = s.UpdateGeoIP(ctx, owner)
	_, refusals["GeoIP for a stranger"] = s.GeoIP(account.Actor{})
	for name, err := range refusals {
		if fault.KindOf(err) != fault.Forbidden {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnImpossibleRetentionLeavesTheOldOne(t *testing.T) {
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	s, admin := instance.NewService(instance.Config{Store: store}), account.Operator("test")
	if err := s.SetRetentionDays(t.Context(), admin, 36_500); err != nil {
		t.Fatal(err)
	}
	for _, days := range []int{-1, 36_501} {
		if err := s.SetRetentionDays(t.Context(), admin, days); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%d days: got %v", days, err)
		}
	}
	if days, err := s.RetentionDays(t.Context()); days != 36_500 {
		t.Errorf("the retention is %d days (%v)", days, err)
	}
}
