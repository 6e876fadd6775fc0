package sqlstore

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

func (f *linkFixture) listAll(in link.Listing) (ids []int64) {
	f.t.Helper()
	for {
		page, next, err := f.List(f.t.Context(), linkOwner, in)
		f.ok(err)
		ids = append(ids, convert(page, func(l link.Link) int64 { return l.ID })...)
		if in.Cursor = next; next == "" {
			return ids
		}
	}
}

// The same listings run on a small install, which walks, and on a large one, which uses its indexes.
func TestPagesHoldExactlyTheMatchingLinksInOrder(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, random := newLinkFixture(t, s, shortcode.Scrambled), rand.New(rand.NewPCG(1, 2))
		titles := []string{"Spring sale", "Spring sale", "Spring Größe", "春节活动", "100%_off"}
		links := f.createAll(3000, func(i int) link.Request {
			r := linkTo(fmt.Sprintf("https://e.com/page/%d", i), fmt.Sprintf("slug-%d", i))
			r.Title, r.Tags, r.Archived = &titles[random.IntN(len(titles))], &[]string{"all", fmt.Sprint("t", i%7)}, new(i%10 == 0)
			r.Import = &link.Import{CreatedAt: f.now.AddDate(0, 0, -random.IntN(4)), OpeningClicks: random.Int64N(3)}
			return r
		})
		for _, made := range []int{len(links), walkLimit + 1} {
			f.ok(s.write(t.Context()).Exec("UPDATE counters SET value = ? WHERE name = 'links'", made).Error)
			for i, c := range []struct {
				listing link.Listing
				matches func(l link.Link) bool
			}{
				{link.Listing{}, func(link.Link) bool { return true }},
				{link.Listing{Shelf: link.Archive}, func(link.Link) bool { return true }},
				{link.Listing{Search: "SPRING"}, func(l link.Link) bool { return strings.HasPrefix(l.Title, "Spring") }},
				{link.Listing{Search: "GRÖSSE spri"}, func(l link.Link) bool { return l.Title == "Spring Größe" }},
				{link.Listing{Search: "节活"}, func(l link.Link) bool { return l.Title == "春节活动" }},
				{link.Listing{Search: "%_"}, func(l link.Link) bool { return l.Title == "100%_off" }},
				{link.Listing{Search: "https://hop.example/slug-2999"}, func(l link.Link) bool { return l.Slug == "slug-2999" }},
				{link.Listing{Search: "https://e.com/page/2998"}, func(l link.Link) bool { return l.Slug == "slug-2998" }},
				{link.Listing{Search: "nothing"}, func(link.Link) bool { return false }},
				{link.Listing{Tags: []string{"all", "t3"}, Domain: "hop.example"}, func(l link.Link) bool { return l.Tags[1] == "t3" }},
			} {
				in := c.listing
				in.Order, in.Limit = []link.Order{link.Newest, link.Oldest, link.MostClicked, link.LeastClicked}[(i+made)%4], 333
				want := slices.DeleteFunc(slices.Clone(links), func(l link.Link) bool { return l.Shelf() != in.Shelf || !c.matches(l) })
				slices.SortFunc(want, func(a, b link.Link) int {
					return cmp.Or(cmp.Compare(in.Order.Position(&a).Key, in.Order.Position(&b).Key), cmp.Compare(a.ID, b.ID))
				})
				if !in.Order.Ascending() {
					slices.Reverse(want)
				}
				if got := f.listAll(in); !slices.Equal(got, convert(want, func(l link.Link) int64 { return l.ID })) {
					t.Errorf("%+v with %d links made: got %d links, want %d in order", in, made, len(got), len(want))
				}
			}
		}
		tags, err := f.Tags(t.Context(), linkOwner)
		f.ok(err)
		f.equal("tags", tags, []string{"all", "t0", "t1", "t2", "t3", "t4", "t5", "t6"})
	})
}
