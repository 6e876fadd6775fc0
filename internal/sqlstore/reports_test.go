package sqlstore

import (
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
)

func TestAReportsPasswordAndEndChangeApart(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		editor := account.Actor{Workspace: 1, Role: account.Editor}
		r, err := m.Share(t.Context(), editor, account.Scope{Whole: true}, "", account.Protection{})
		m.expect("", err)
		end := m.now.Add(time.Hour)
		for i, step := range []struct {
			change account.ProtectionChange
			locked bool
			end    time.Time
		}{
			{account.ProtectionChange{Password: new(teamPassword)}, true, time.Time{}},
			{account.ProtectionChange{ExpiresAt: &end}, true, end},
			{account.ProtectionChange{}, true, end},
			{account.ProtectionChange{Password: new("")}, false, end},
			{account.ProtectionChange{ExpiresAt: &time.Time{}}, false, time.Time{}},
		} {
			got, err := m.ProtectReport(t.Context(), editor, r.ID, step.change)
			m.expect("", err)
			if locked := got.PasswordHash != ""; locked != step.locked || !got.ExpiresAt.Equal(step.end) {
				t.Errorf("step %d: locked is %t and the end %v, want %t and %v", i, locked, got.ExpiresAt, step.locked, step.end)
			}
		}
	})
}
