package sqlstore

import (
	"fmt"
	"testing"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// storeWithAccents gives a link the search text and words that it had before search ignored accents.
func (f *linkFixture) storeWithAccents(s *Store, l link.Link) {
	f.t.Helper()
	db, text := s.write(f.t.Context()), link.Fold(l.Slug+" "+l.Title+" e.com/")
	f.ok(unindex(db, &l))
	f.ok(db.Exec("UPDATE links SET search_text = ? WHERE id = ?", text, l.ID).Error)
	var index linkIndex
	index.add(&l, text)
	f.ok(index.insert(db))
}

func TestSearchIgnoresAccentsAndCopiedSlashesInOldAndNewLinksAtAnySize(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		titled := func(slug, title string) link.Link {
			r := linkTo("https://e.com/", slug)
			r.Title = &title
			return f.create(r).Link
		}
		old, edited, purged := titled("autumn-menu", "Café Łódź"), titled("edited", "Thé"), titled("purged", "Crème")
		// These put the old links beyond the first batch of the reindexing.
		f.createAll(valuesPerQuery, func(i int) link.Request { return linkTo("https://e.com/", fmt.Sprint("filler", i)) })
		for _, l := range []link.Link{old, edited, purged} {
			f.storeWithAccents(s, l)
		}
		f.ok(s.write(ctx).Exec("UPDATE counters SET value = (SELECT max(id) FROM links) WHERE name = 'accented_links'").Error)
		fresh, plain, gas := titled("new", "CAFE\u0301 noir"), titled("plain", "cafe"), titled("gas", "ガス")
		_, err := f.Update(ctx, linkOwner, edited.ID, link.Fields{Title: new("Tea")})
		f.ok(err)
		f.ok(f.Purge(ctx, linkOwner, []int64{purged.ID}))
		f.ok(s.ReindexAccents(ctx, f.now))

		var left []string
		f.ok(s.read(ctx).Table("link_words").Where("word IN ?", []string{"café", "łódź", "thé", "crème"}).Pluck("word", &left).Error)
		f.equal("words with accents left in the index", len(left), 0)
		for _, made := range []int64{gas.ID, walkLimit + 1} {
			f.ok(s.write(ctx).Exec("UPDATE counters SET value = ? WHERE name = 'links'", made).Error)
			for search, want := range map[string][]int64{
				"cafe": {old.ID, fresh.ID, plain.ID}, "Café": {old.ID, fresh.ID, plain.ID}, "lodz": {old.ID},
				"/autumn-menu": {old.ID}, "/autumn-menu/": {old.ID},
				"https://hop.example/autumn-menu/": {old.ID}, "hop.example/autumn-menu/?hop_qr=1": {old.ID},
				"ガス": {gas.ID}, "カス": nil,
			} {
				f.equal(fmt.Sprintf("%q among %d links", search, made), f.listAll(link.Listing{Search: search, Order: link.Oldest, Limit: 10}), want)
			}
		}
	})
}

func TestAnUpgradeQueuesTheStoredLinksForReindexing(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Scrambled), t.Context()
		const releasedSchema = 4
		tables, err := s.ownTables(s.read(ctx))
		f.ok(err)
		f.ok(s.dropTables(ctx, append(tables, versionsTable)))
		f.ok(s.migrateTo(ctx, releasedSchema))
		f.ok(s.write(ctx).Exec(`INSERT INTO links VALUES (7, 1, 1, 'old', 'old', NULL, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 302, 1, 1, 0, 0, 0,
			NULL, '', 'https://e.com/', '', 'Café', '', '', '', 'old café e.com/')`).Error)

		f.ok(migrate(ctx, s.pools[0], s.mysql))
		f.ok(s.ReindexAccents(ctx, f.now))
		f.equal("links found", f.listAll(link.Listing{Search: "cafe", Limit: 10}), []int64{7})
	})
}
