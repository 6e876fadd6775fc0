package enrich

import (
	"context"
	"log/slog"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/geo"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
	"github.com/hoptrail/hoptrail/pkg/click"
)

const (
	iPhone = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148"
	day    = 24 * time.Hour
)

var noon = time.Date(2030, 6, 1, 12, 0, 0, 0, time.UTC)

func openStore(t testing.TB) *sqlstore.Store {
	store, err := sqlstore.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "links.sqlite"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func enricherAt(t testing.TB, now time.Time, salts SaltStore) *Enricher {
	e := New(geo.Open(nil, t.TempDir(), slog.New(slog.DiscardHandler)), salts)
	e.now = func() time.Time { return now }
	return e
}

// visit enriches a click from an iPhone in Britain at noon, after a change.
func visit(t testing.TB, e *Enricher, change func(*click.Event)) clickstore.Click {
	t.Helper()
	event := click.Event{
		ID: 7, Time: noon, Workspace: 1, Link: 2, Domain: 3, Destination: "https://example.com/", IP: netip.MustParseAddr("81.2.69.142"), UserAgent: iPhone,
	}
	change(&event)
	clicks, err := e.Append(context.Background(), nil, []click.Event{event})
	if err != nil {
		t.Fatal(err)
	}
	return clicks[0]
}

// fixedSalt makes visitor hashes repeatable.
type fixedSalt struct{}

func (fixedSalt) Salt(context.Context, int64, time.Time) ([]byte, error) { return []byte("salt"), nil }

func TestAClickGetsEveryDimensionAndTheSameVisitorInEveryRelease(t *testing.T) {
	const destination = "https://example.com/?utm_source=a&utm_medium=social&utm_campaign=%E6%98%A5+sale&utm_term=t#?utm_content=no"
	got := visit(t, enricherAt(t, noon, fixedSalt{}), func(e *click.Event) {
		e.Destination, e.Rule, e.Variant, e.Query = destination, "iOS", "B", "x=1&utm_source=b&utm_source=c&utm_term=50%off"
		e.UserAgent, e.Referrer, e.Language = iPhone+" Instagram 401", "https://user@WWW.Example.org:8443/private?id=1", "en;q=0.5,de-AT"
	})
	want := clickstore.Click{
		ID: 7, Time: noon, Workspace: 1, Link: 2, Domain: 3, Visitor: 6858833322961729614, Destination: destination, Rule: "iOS", Variant: "B", Trigger: "link",
		Country: "GB", Language: "de", Device: "mobile", OS: "iOS", Browser: "Safari", App: "Instagram", Referrer: "example.org", Channel: "social",
		UTMSource: "b", UTMMedium: "social", UTMCampaign: "春 sale", UTMTerm: "50%off", Signs: sign.Inspected,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
}

func TestAHEADRequestIsABotWhateverItsAgent(t *testing.T) {
	e := enricherAt(t, noon, fixedSalt{})
	for header, want := range map[string]string{iPhone: "Unknown head_request", "curl/8.1": "curl http_library"} {
		if c := visit(t, e, func(e *click.Event) { e.Head, e.UserAgent = true, header }); c.Bot+" "+c.BotReason != want {
			t.Errorf("%s is %q for %q", header, c.Bot, c.BotReason)
		}
	}
}

func TestLanguagesAreReportedWithoutTheirRegion(t *testing.T) {
	e := enricherAt(t, noon, fixedSalt{})
	for header, want := range map[string]string{
		"zh-Hans-CN,zh;q=0.9": "zh", "EN_us": "en", "fr-CH, x-?!;q=z": "fr", "*": "", "*,ja;q=0.5": "ja", "und": "", "": "", "<script>": "",
		"sv," + strings.Repeat("en;q=0.1,", 100): "sv", strings.Repeat("a", 500): "",
	} {
		if got := visit(t, e, func(e *click.Event) { e.Language = header }).Language; got != want {
			t.Errorf("%q gives %q, want %q", header, got, want)
		}
	}
}

func TestTheChannelFollowsTheStrongestSign(t *testing.T) {
	e := enricherAt(t, noon, fixedSalt{})
	for _, c := range []struct{ referrer, query, app, host, channel string }{
		{channel: "direct"},
		{referrer: "direct", channel: "direct"},
		{referrer: "https://www.google.co.uk/", host: "google.co.uk", channel: "search"},
		{referrer: "https://www.google.com/", query: "a=1&gclid=x", host: "google.com", channel: "paid"},
		{referrer: "https://mail.google.com/mail/u/0", host: "mail.google.com", channel: "email"},
		{referrer: "android-app://com.google.android.gm/", host: "mail.google.com", channel: "email"},
		{referrer: "https://docs.google.com/", host: "docs.google.com", channel: "referral"},
		{referrer: "https://gemini.google.com/", host: "gemini.google.com", channel: "ai"},
		{referrer: "https://google.github.io/", host: "google.github.io", channel: "referral"},
		{referrer: "https://l.facebook.com/l.php?u=1", query: "fbclid=x", host: "l.facebook.com", channel: "social"},
		{referrer: "t.co/abc", host: "t.co", channel: "social"},
		{referrer: "https://t.co/abc", query: "utm_medium=Email", host: "t.co", channel: "email"},
		{referrer: "https://example.org/" + strings.Repeat("x", 6000), host: "example.org", channel: "referral"},
		{referrer: "https://example.org/", query: "utm_source=chatgpt.com", host: "example.org", channel: "ai"},
		{app: " MicroMessenger/8", channel: "messaging"},
		{app: " aweme_36", channel: "video"},
	} {
		got := visit(t, e, func(e *click.Event) { e.Referrer, e.Query, e.UserAgent = c.referrer, c.query, iPhone+c.app })
		if got.Referrer != c.host || got.Channel != c.channel {
			t.Errorf("%.200v: got %q and %q", c, got.Referrer, got.Channel)
		}
	}
	if got := visit(t, e, func(e *click.Event) { e.QR, e.Query = true, "utm_medium=email" }); got.Trigger != "qr" || got.Channel != "qr" {
		t.Errorf("a scan has the trigger %q and the channel %q", got.Trigger, got.Channel)
	}
}

func TestAVisitorIsOneAddressAndAgentInOneWorkspaceAndDay(t *testing.T) {
	store := openStore(t)
	first := visit(t, enricherAt(t, noon, store), func(*click.Event) {}).Visitor
	// Another process sees the click as late as Kafka can deliver it.
	later := enricherAt(t, noon.Add(SaltLifetime), store)
	for name, c := range map[string]struct {
		same   bool
		change func(*click.Event)
	}{
		"another link":      {true, func(e *click.Event) { e.Link++ }},
		"later that day":    {true, func(e *click.Event) { e.Time = noon.Add(12*time.Hour - time.Millisecond) }},
		"a mapped address":  {true, func(e *click.Event) { e.IP = netip.MustParseAddr("::ffff:81.2.69.142") }},
		"the next day":      {false, func(e *click.Event) { e.Time = noon.Add(12 * time.Hour) }},
		"another workspace": {false, func(e *click.Event) { e.Workspace++ }},
		"another address":   {false, func(e *click.Event) { e.IP = e.IP.Next() }},
		"another agent":     {false, func(e *click.Event) { e.UserAgent += " " }},
	} {
		if got := visit(t, later, c.change).Visitor; got == 0 || (got == first) != c.same {
			t.Errorf("%s: %d beside %d", name, got, first)
		}
	}
	if got := visit(t, later, func(e *click.Event) { e.IP = netip.Addr{} }).Visitor; got != 0 {
		t.Errorf("a click with no address has the visitor %d", got)
	}
}

type askedDays struct {
	SaltStore
	days map[int64]bool
}

func (a askedDays) Salt(ctx context.Context, day int64, keepUntil time.Time) ([]byte, error) {
	a.days[day] = true
	return a.SaltStore.Salt(ctx, day, keepUntil)
}

func TestOldDaysShareOneSecretThatIsDeletedAfterTheImport(t *testing.T) {
	store := openStore(t)
	salts := askedDays{store, map[int64]bool{}}
	visitor := func(now time.Time, daysAgo int) uint64 {
		if err := store.DeleteSalts(t.Context(), now); err != nil {
			t.Fatal(err)
		}
		return visit(t, enricherAt(t, now, salts), func(e *click.Event) { e.Time = noon.AddDate(0, 0, -daysAgo) }).Visitor
	}
	first := visitor(noon, 400)
	if visitor(noon, 401) == first || visitor(noon.Add(day), 400) != first || len(salts.days) != 1 {
		t.Fatalf("want a visitor for each day, steady in a second run, from one secret; asked for %v", salts.days)
	}
	if visitor(noon.Add(2*day+SaltLifetime), 400) == first {
		t.Fatal("the secret was kept")
	}
}

func FuzzAnyHeadersGiveTextThatCanBeStored(f *testing.F) {
	f.Add("\xff\x00", "https://\xff\x00.example/", "\x80", "utm_source=%ff%00&utm_term="+strings.Repeat("é", 200))
	f.Add(strings.Repeat("é", 1500), "//"+strings.Repeat("İ", 200), ",,,", "utm_content=x"+strings.Repeat("\xff字", 200))
	e := enricherAt(f, noon, fixedSalt{})
	f.Fuzz(func(t *testing.T, agent, referrer, language, query string) {
		c := visit(t, e, func(e *click.Event) { e.UserAgent, e.Referrer, e.Language, e.Query = agent, referrer, language, query })
		for _, a := range clickstore.Attributes {
			if text := *a.Of(&c); !utf8.ValidString(text) || len(text) > MaxText || strings.Contains(text, "\x00") {
				t.Fatalf("%s is %q", a.Name, text)
			}
		}
	})
}
