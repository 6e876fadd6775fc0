package redis

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/link"
)

func TestVersion1OfAnEntryNeverChanges(t *testing.T) {
	const golden = `{"stamp":9,"id":7,"workspace":2,"url":"https://a.example/","status":307,"forward_query":true,"pass_click_id":true,"taken_down":true,` +
		`"deleted_at":"2030-01-01T00:00:00Z","starts_at":"2030-01-02T00:00:00Z","expires_at":"2030-01-03T00:00:00Z","expired_url":"https://b.example/",` +
		`"max_clicks":5,"password_hash":"hash","rules":[{"name":"1","url":"https://c.example/","countries":["DE"]}],` +
		`"variants":[{"name":"A","url":"https://d.example/","weight":3}]}`
	day := func(n int) time.Time { return time.Date(2030, 1, n, 0, 0, 0, 0, time.UTC) }
	want := link.Link{ID: 7, Workspace: 2, Domain: 3, Slug: "menu", TakenDown: true, DeletedAt: day(1), Settings: link.Settings{
		URL: "https://a.example/", RedirectStatus: 307, ForwardQuery: true, PassClickID: true, StartsAt: day(2), ExpiresAt: day(3),
		ExpiredURL: "https://b.example/", MaxClicks: 5, PasswordHash: "hash",
		Rules:    []link.Rule{{Name: "1", URL: "https://c.example/", Countries: []string{"DE"}}},
		Variants: []link.Variant{{Name: "A", URL: "https://d.example/", Weight: 3}},
	}}
	if encoded, err := encode(&want, 9); err != nil || string(encoded) != golden {
		t.Errorf("encoded as %s, %v", encoded, err)
	}
	got, readAt, err := decode(want.Address(), []byte(golden))
	if diff := cmp.Diff(want, got); err != nil || readAt != 9 || diff != "" {
		t.Errorf("read at %d, %v, (-want +got):\n%s", readAt, err, diff)
	}
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := Open(t.Context(), Config{URL: "redis://:hunter2%zz@127.0.0.1:1/0", Log: slog.Default()})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("Open gave %v", err)
	}
}
