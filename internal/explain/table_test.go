//go:build cgo

package explain

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/clickstore/duckdb"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// threeLinks is a link store in which links 1 and 2 have the tag "a", and link 2 also "b".
type threeLinks struct{ stats.Links }

func (threeLinks) Taggings(context.Context, int64) ([]clickstore.Tagged, error) {
	return []clickstore.Tagged{{Link: 1, Tag: "a"}, {Link: 2, Tag: "a"}, {Link: 2, Tag: "b"}}, nil
}

func (threeLinks) LinkIDsTagged(_ context.Context, _ int64, tags []string) ([]int64, error) {
	return map[string][]int64{"a": {1, 2}, "b": {2}}[tags[0]], nil
}

func (threeLinks) DomainsEverUsed(context.Context, int64) ([]link.Domain, error) {
	return []link.Domain{{ID: 2, Host: "go.example.org"}}, nil
}

func (threeLinks) LinksByID(context.Context, []int64) (map[int64]link.Link, error) {
	return map[int64]link.Link{}, nil
}

func TestASmallViewCountsInMemoryAsALargeOneDoesByQueries(t *testing.T) {
	ctx, r := t.Context(), rand.New(rand.NewPCG(1, 1))
	store, err := duckdb.Open(ctx, filepath.Join(t.TempDir(), "clicks.duckdb"), duckdb.Options{Memory: 1 << 30, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	pick := func(values ...string) string { return values[r.IntN(len(values))] }
	var clicks []clickstore.Click
	var conversions []clickstore.Conversion
	for id := range uint64(300) {
		c := clickstore.Click{
			ID: id + 1, Workspace: 1, Link: 1 + r.Int64N(3), Domain: 2, Time: time.Date(2025, 3, 1, r.IntN(72), 0, 0, 0, time.UTC),
			Country: pick("DE", "CN", ""), Referrer: pick("", "l.instagram.com", "instagram.com", "a.example"), Bot: pick("", "", "curl"),
		}
		if c.Bot != "" {
			c.BotReason = "http_library"
		}
		clicks = append(clicks, c)
		for n := range r.Uint64N(3) {
			conversions = append(conversions, clickstore.Conversion{
				ID: 3*id + n + 1, Workspace: 1, Link: c.Link, ClickTime: c.Time, ClickID: c.ID, Time: c.Time.AddDate(0, 0, r.IntN(9)),
				Name: pick("sale", "sale", "lead"), Amount: 5000 * (r.Int64N(9) - 2), Currency: pick("EUR", "USD"),
			})
		}
	}
	if err := store.Insert(ctx, clicks); err != nil {
		t.Fatal(err)
	}
	if err := store.AddConversions(ctx, conversions); err != nil {
		t.Fatal(err)
	}
	for _, metric := range []Metric{Clicks, Conversions, Revenue} {
		v := &view{statistics: stats.NewService(store, threeLinks{}, nil, link.Origin{}), measure: measure{metric: metric, currency: "EUR"}, request: stats.Request{
			Actor: account.Operator("test"), From: "2025-03-03", To: "2025-03-03", Zone: "Asia/Kathmandu", Compare: stats.PreviousPeriod,
			Filters: []clickstore.Filter{{Dimension: clickstore.ByEvent, Values: []string{"sale"}}},
		}}
		inMemory, err := readTable(ctx, v)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []segment{nil, {{Dimension: "tag", Value: "a"}, {Dimension: "source", Value: "Instagram"}}} {
			for _, by := range []clickstore.Dimension{"link", "tag", "domain", "source", "country"} {
				got, _ := inMemory.split(ctx, s, by)
				want, err := v.split(ctx, s, by)
				if err != nil || len(want) == 0 || !reflect.DeepEqual(talliesOf(got), talliesOf(want)) {
					t.Errorf("%s of %v by %s: got %v, want %v, %v", metric, s, by, got, want, err)
				}
			}
		}
	}
}
