package sqlstore

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/pkg/shortcode"
)

// fileLinks stores links in folders 1 and 2 and in none, and the newest half in folder 3. The counter then claims a large
// install, so that lists use their indexes.
func fileLinks(f *linkFixture, s *Store, n int) []*link.Link {
	for id := range int64(3) {
		f.ok(s.AddFolder(f.t.Context(), &link.Folder{ID: id + 1, Workspace: 1, Name: fmt.Sprint(id)}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	links := make([]*link.Link, n)
	for i := range links {
		links[i] = &link.Link{
			Workspace: 1, Domain: 1, Slug: fmt.Sprint("s", i), ExternalID: fmt.Sprint("e", i), CreatedBy: fmt.Sprint(1 + random.IntN(9)/8),
			CreatedAt: f.now.Add(time.Duration(i/7) * time.Second), Clicks: max(0, random.Int64N(9)-5),
			Settings: link.Settings{Folder: random.Int64N(3), Archived: random.IntN(20) == 0, Tags: []string{fmt.Sprint("t", random.IntN(9)/8)}},
		}
		if i >= n/2 {
			links[i].Folder = 3
		}
	}
	f.ok(s.InsertLinks(f.t.Context(), links, nil, link.Entry{}))
	f.ok(s.writer.Exec("UPDATE counters SET value = 1000000 WHERE name = 'links'").Error)
	return links
}

func TestFilteredListsAndTheirCountsEqualAPlainScanAndReadOnlyIndexes(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		links, queries := fileLinks(f, s, 1600), recordLinkQueries(f, s)
		for _, hidden := range [][]int64{nil, {1, 3}} {
			actor := account.Actor{Workspace: 1, Role: account.Viewer, Hidden: hidden}
			for _, in := range []link.Listing{
				{}, {Folder: new(int64(2))}, {Folder: new(int64(0)), CreatedBy: "2"}, {CreatedBy: "1"}, {CreatedBy: "2", NotTags: []string{"t1"}},
				{NotTags: []string{"t0"}}, {Tags: []string{"t0"}}, {Shelf: link.Archive}, {ExternalID: new("e1500")},
			} {
				for _, in.Order = range []link.Order{link.Newest, link.LeastClicked} {
					want := scan(links, actor, in)
					var got []int64
					for in.Cursor, in.Limit = "", 30; ; in.Limit = 700 {
						page, next, err := f.List(ctx, actor, in)
						f.ok(err)
						got = append(got, convert(page, func(l link.Link) int64 { return l.ID })...)
						if in.Cursor = next; next == "" {
							break
						}
					}
					f.equal(fmt.Sprintf("%+v without %v", in, hidden), got, want)
					count, err := f.Count(ctx, actor, in)
					f.ok(err)
					f.equal(fmt.Sprintf("the count of %+v without %v", in, hidden), count, link.Count{Links: len(want), Exact: true})
				}
			}
			_, _, err := f.CountTags(ctx, actor, "", 10)
			f.ok(err)
		}
		checkPlans(f, s, queries)
	})
}

func scan(links []*link.Link, actor account.Actor, in link.Listing) (ids []int64) {
	kept := slices.DeleteFunc(slices.Clone(links), func(l *link.Link) bool {
		return !actor.Sees(l.Folder) || l.Shelf() != in.Shelf || l.Folder != *cmp.Or(in.Folder, &l.Folder) || l.CreatedBy != cmp.Or(in.CreatedBy, l.CreatedBy) ||
			l.ExternalID != *cmp.Or(in.ExternalID, &l.ExternalID) || slices.Equal(l.Tags, in.NotTags) || (in.Tags != nil && !slices.Equal(l.Tags, in.Tags))
	})
	if in.Order == link.Newest {
		slices.Reverse(kept)
	} else {
		slices.SortStableFunc(kept, func(a, b *link.Link) int { return cmp.Compare(a.Clicks, b.Clicks) })
	}
	for _, l := range kept {
		ids = append(ids, l.ID)
	}
	return ids
}

// recordLinkQueries collects each query of links with its values. It leaves out those with a long list of ids, which
// are much of so small a table.
func recordLinkQueries(f *linkFixture, s *Store) map[string][]any {
	queries := map[string][]any{}
	record := func(db *gorm.DB) {
		if text := db.Statement.SQL.String(); !db.DryRun && strings.Contains(text, "links") && len(db.Statement.Vars) < 60 {
			queries[text] = slices.Clone(db.Statement.Vars)
		}
	}
	f.ok(s.reader.Callback().Query().After("gorm:query").Register("record", record))
	f.ok(s.reader.Callback().Row().After("gorm:row").Register("record", record))
	return queries
}

// checkPlans fails on a query that reads the whole of a table of links, and on a walk that sorts.
func checkPlans(f *linkFixture, s *Store, queries map[string][]any) {
	explain := "EXPLAIN QUERY PLAN "
	if s.mysql {
		explain = "EXPLAIN FORMAT=TRADITIONAL "
		f.ok(s.writer.Exec("ANALYZE TABLE links, link_tags").Error)
	}
	f.equal("there are queries to check", len(queries) > 20, true)
	for query, values := range maps.Clone(queries) {
		var steps []map[string]any
		f.ok(s.reader.Raw(explain+query, values...).Scan(&steps).Error)
		for _, step := range steps {
			detail := fmt.Sprintf("%s %s %s %s", step["detail"], step["table"], step["type"], step["Extra"])
			whole := wholeTable.MatchString(detail)
			sorts := strings.Contains(query, "AS `key`") && (strings.Contains(detail, "TEMP B-TREE") || strings.Contains(detail, "filesort"))
			if whole || sorts {
				f.t.Errorf("%s\nhas the step %s", query, detail)
			}
		}
	}
}

var wholeTable = regexp.MustCompile(`^SCAN (links|t)\b| (links|t) (ALL|index) `)

func TestCountingAndRenamingStopAtTheirLimitsAndSaySo(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		one := f.create(link.Request{Fields: link.Fields{URL: new("https://example.com/"), Tags: &[]string{"all"}}}).Link
		// Doubling in SQL is quicker than making the links.
		var columns []string
		types, err := s.writer.Migrator().ColumnTypes("links")
		f.ok(err)
		for _, c := range types {
			if !slices.Contains([]string{"id", "slug", "request_hash"}, c.Name()) {
				columns = append(columns, quoted(c.Name()))
			}
		}
		copyLinks := fmt.Sprintf("INSERT INTO links (id, slug, %[1]s) SELECT id + @n, id + @n, %[1]s FROM links WHERE id + @n <= @last", strings.Join(columns, ", "))
		for n := 1; n <= link.MaxCounted; n *= 2 {
			f.ok(s.writer.Exec(copyLinks, map[string]any{"n": n, "last": link.MaxCounted + 1}).Error)
		}
		f.ok(s.writer.Exec("INSERT INTO link_tags SELECT 1, 'all', id FROM links WHERE id > 1").Error)
		for _, exact := range []bool{false, true} {
			want := link.Count{Links: link.MaxCounted, Exact: exact}
			count, err := f.Count(ctx, linkOwner, link.Listing{})
			f.ok(err)
			tags, _, err := f.CountTags(ctx, linkOwner, "", 1)
			f.ok(err)
			f.equal("the counts", []link.Count{count, tags[0].Count}, []link.Count{want, want})
			_, err = f.Delete(ctx, linkOwner, []int64{one.ID})
			f.ok(err)
		}
		changed, done, err := f.RenameTags(ctx, linkOwner, []string{"all"}, "every")
		f.ok(err)
		f.equal("the first part of a renaming", []any{changed, done}, []any{link.MaxRenamed, false})
	})
}

func TestNoLinkGoesIntoAFolderThatHasJustBeenDeleted(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		f, ctx := newLinkFixture(t, s, shortcode.Sequence), t.Context()
		const gone = 7
		l := f.create(link.Request{Fields: link.Fields{URL: new("https://example.com/")}}).Link
		_, moved := s.UpdateLinks(ctx, []int64{l.ID}, func(l *link.Link) (link.Entry, error) {
			l.Folder = gone
			return link.Entry{Action: link.Edited}, nil
		})
		made := s.InsertLinks(ctx, []*link.Link{{Workspace: 1, Domain: 1, Slug: "new", Settings: link.Settings{Folder: gone}}}, nil, link.Entry{})
		f.equal("refusals", []fault.Kind{fault.KindOf(moved), fault.KindOf(made)}, []fault.Kind{fault.Invalid, fault.Invalid})
	})
}

func TestUpsertsFromTwoProcessesMakeOneLinkForEachExternalID(t *testing.T) {
	eachStore(t, func(t *testing.T, s *Store) {
		const ids = 10
		var made atomic.Int64
		var wg sync.WaitGroup
		for process := range 2 {
			f := newLinkFixture(t, s, shortcode.Sequence)
			wg.Go(func() {
				for i := range ids {
					url := fmt.Sprint("https://example.com/", process)
					r, err := f.Create(t.Context(), linkOwner, link.Request{Upsert: true, Fields: link.Fields{URL: &url, ExternalID: new(fmt.Sprint(i))}})
					if err != nil || r.Link.URL != url {
						t.Errorf("got %+v, %v", r, err)
					}
					if r.Created {
						made.Add(1)
					}
				}
			})
		}
		wg.Wait()
		if links, _, err := s.LinkTotals(t.Context(), 1, nil); links != ids || made.Load() != ids {
			t.Errorf("%d links, of which %d were reported as new (%v)", links, made.Load(), err)
		}
	})
}
