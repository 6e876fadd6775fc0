package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/sqlstore"
)

var (
	listTopics = strings.Fields("spring summer autumn winter launch webinar podcast coupon survey careers pricing demo guide news")
	listEpoch  = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
)

// listedLink returns the i-th link. A topic is on a fixed share of the links, a campaign and its tag on 2,000 neighbours,
// a product on one link in 10,000, and a slug on one. Two links in three have no clicks.
func listedLink(i int) *link.Link {
	created := listEpoch.Add(time.Duration(i) * time.Second)
	return &link.Link{
		Workspace: 1, Domain: link.DefaultDomain, Slug: fmt.Sprintf("%08x", uint32(i)*2654435761), CreatedAt: created, UpdatedAt: created,
		Clicks: max(0, int64(i*7919%3000-2000)),
		Settings: link.Settings{
			URL: fmt.Sprintf("https://example.com/p%04d", i%10_000), Title: listTopics[i%len(listTopics)],
			Tags: []string{fmt.Sprintf("c%04d", i/2000)}, RedirectStatus: 302,
		},
	}
}

// listLinks times pages of the links API on SQLite at two sizes, ten times apart.
func listLinks(b *bench) error {
	large := sized(b, 250_000, 5_000_000)
	sizes := [2]int{large / 10, large}
	var servers [2]*harness.Process
	for i, size := range sizes {
		var err error
		if servers[i], err = b.process("serve"); err != nil {
			return err
		}
		if err := addListedLinks(b, servers[i].Data, size); err != nil {
			return err
		}
	}
	b.progress("measuring")
	for _, p := range servers {
		if err := p.Start(); err != nil {
			return err
		}
	}
	pages := [2][]listPage{listPages(sizes[0]), listPages(sizes[1])}
	for n, page := range pages[1] {
		var times [2]time.Duration
		for i, p := range servers {
			var err error
			if times[i], err = timed(101, func() error { return pages[i][n].check(b, p.Client) }); err != nil {
				return err
			}
		}
		b.report(row{
			what: fmt.Sprintf("%d links: %s", large, page.what), figure: showTime(times[1]),
			baseline: showTime(times[0]) + " for a tenth", ratio: over(times[1], times[0]), target: atMost(3),
		})
	}
	return nil
}

func addListedLinks(b *bench, data string, to int) error {
	if err := os.Mkdir(data, 0o700); err != nil {
		return err
	}
	store, err := sqlstore.OpenSQLite(b.ctx, filepath.Join(data, "links.sqlite"))
	if err != nil {
		return err
	}
	defer store.Close()
	const batch = 50_000
	for from := 0; from < to; from += batch {
		links := make([]*link.Link, min(batch, to-from))
		for i := range links {
			links[i] = listedLink(from + i)
		}
		if err := store.InsertLinks(b.ctx, links, nil, link.Entry{At: listEpoch, Action: link.Imported}); err != nil {
			return err
		}
		if from%(10*batch) == 0 {
			b.progress("%d links stored", from+len(links))
		}
	}
	return nil
}

// listPage is a request, and the number of the link that must come first in its answer.
type listPage struct {
	what, query string
	first       int
}

func listPages(size int) []listPage {
	newest := func(matches func(*link.Link) bool) int {
		i := size - 1
		for !matches(listedLink(i)) {
			i--
		}
		return i
	}
	unclicked := newest(func(l *link.Link) bool { return l.Clicks == 0 && l.CreatedAt.Before(listedLink(200).CreatedAt) })
	return []listPage{
		{"first page", "", size - 1},
		{"last page", fmt.Sprintf("cursor=%d_51", listedLink(50).CreatedAt.UnixMilli()), 49},
		{"first page by clicks", "sort=most_clicked", newest(func(l *link.Link) bool { return l.Clicks == 999 })},
		{"last pages by clicks", "sort=most_clicked&cursor=0_201", unclicked},
		{"search for one slug", "search=" + url.QueryEscape(listedLink(1234).Slug), 1234},
		{"search for a common word", "search=webinar", newest(func(l *link.Link) bool { return l.Title == "webinar" })},
		{"search for a word on 1 link in 10,000", "search=p0042", newest(func(l *link.Link) bool { return strings.HasSuffix(l.URL, "p0042") })},
		{"an old campaign's tag", "tag=c0001", 3999},
	}
}

func (page listPage) check(b *bench, c harness.Client) error {
	var got harness.List[harness.Link]
	if err := b.call(c, "GET", "/links?"+page.query, nil, &got); err != nil {
		return err
	}
	if want := listedLink(page.first).Slug; len(got.Items) == 0 || got.Items[0].Slug != want {
		return fmt.Errorf("%s: the page of %d links does not start with %s", page.what, len(got.Items), want)
	}
	return nil
}
