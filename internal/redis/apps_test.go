package redis

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/link"
)

func TestAnEntryKeepsHowALinkForwardsAndWhichAppItOpens(t *testing.T) {
	want := link.Link{ID: 7, Slug: "item", Settings: link.Settings{
		Rules:  []link.Rule{{Apps: []string{"WeChat"}}},
		Extras: link.Extras{ForwardPath: true, InheritUTM: true, OpenApp: link.OpenApp{Android: &link.AppTarget{URL: "shop://a", StoreURL: "https://b.example/", Package: "c.d"}}},
	}}
	encoded, err := encode(&want, 1)
	if err != nil {
		t.Fatal(err)
	}
	got, _, err := decode(want.Address(), encoded)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
