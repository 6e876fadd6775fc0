package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/link"
)

var (
	listTopics = strings.Fields("spring summer autumn winter launch webinar podcast coupon survey careers pricing demo guide news")
	listEpoch  = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
)

const (
	openFolders   = 9
	limitedFolder = openFolders + 1
)

// mailingStart is where the newest fifth of the links starts. They are a mailing's, made by a key in a limited folder.
func mailingStart(size int) int { return size - size/5 }

// listed returns the i-th of some links. A topic is on a fixed share of the links, a campaign with its tag and folder on
// 2,000 neighbours, a product on one link in 10,000, and a slug on one. Two links in three have no clicks, and one
// member has made one in a hundred.
func listed(i, size int) *link.Link {
	l := &link.Link{
		Slug: fmt.Sprintf("%08x", uint32(i)*2654435761), CreatedAt: listEpoch.Add(time.Duration(i) * time.Second), CreatedBy: "2",
		Clicks: max(0, int64(i*7919%3000-2000)),
		Settings: link.Settings{
			URL: fmt.Sprintf("https://example.com/p%04d", i%10_000), Title: listTopics[i%len(listTopics)],
			Tags: []string{fmt.Sprintf("c%04d", i/2000)}, Folder: int64(i / 2000 % (openFolders + 1)),
		},
	}
	if i >= mailingStart(size) {
		l.Folder, l.ExternalID, l.CreatedBy = limitedFolder, fmt.Sprint("crm-", i), "key-1"
	} else if i%100 == 0 {
		l.CreatedBy = "1"
	}
	return l
}

// listLinks times pages of the links API on SQLite at two sizes, ten times apart.
func listLinks(b *bench) error {
	large := sized(b, 250_000, 5_000_000)
	sizes := [2]int{large / 10, large}
	var servers [2]*harness.Process
	var outsiders [2]harness.Client
	for i, size := range sizes {
		var err error
		if servers[i], err = b.process("serve"); err != nil {
			return err
		}
		// A first start makes the click store, without which a data folder that has links does not open.
		if err := errors.Join(servers[i].Start(), servers[i].Stop()); err != nil {
			return err
		}
		started := time.Now()
		if err := loadListedLinks(b.ctx, servers[i].Data, size); err != nil {
			return err
		}
		b.progress("%d links stored in %s", size, showTime(time.Since(started)))
	}
	for i, p := range servers {
		if err := p.Start(); err != nil {
			return err
		}
		var made struct{ Key string }
		if err := b.call(p.Client, "POST", "/keys", harness.Object{"name": "Outside the limited folder"}, &made); err != nil {
			return err
		}
		outsiders[i] = p.Anonymous()
		outsiders[i].Key = made.Key
	}
	pages := [2][]listPage{listPages(sizes[0]), listPages(sizes[1])}
	for n, page := range pages[1] {
		var times [2]time.Duration
		for i, p := range servers {
			c := p.Client
			if page.outsider {
				c = outsiders[i]
			}
			var err error
			if times[i], err = timed(51, func() error { return pages[i][n].check(b, c) }); err != nil {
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

// listPage is a request, and the slug of the link that must come first in its answer, or the count that it must give.
type listPage struct {
	what, path string
	want       string
	// outsider asks as someone who does not see the limited folder.
	outsider bool
}

func listPages(size int) []listPage {
	slug := func(i int) string { return listed(i, size).Slug }
	newestBefore := func(end int, matches func(*link.Link) bool) string {
		i := end - 1
		for !matches(listed(i, size)) {
			i--
		}
		return slug(i)
	}
	mostClicked := func(l *link.Link) bool { return l.Clicks == 999 }
	unclicked := func(l *link.Link) bool { return l.Clicks == 0 }
	webinar := func(l *link.Link) bool { return l.Title == "webinar" }
	mailing, lastTag, atLimit := mailingStart(size), listed(size-1, size).Tags[0], fmt.Sprint(link.MaxCounted)
	return []listPage{
		{"first page", "", slug(size - 1), false},
		{"last page", fmt.Sprintf("?cursor=%d_51", listed(50, size).CreatedAt.UnixMilli()), slug(49), false},
		{"first page by clicks", "?sort=most_clicked", newestBefore(size, mostClicked), false},
		{"last pages by clicks", "?sort=most_clicked&cursor=0_201", newestBefore(200, unclicked), false},
		{"search for one slug", "?search=" + slug(1234), slug(1234), false},
		{"search for a common word", "?search=webinar", newestBefore(size, webinar), false},
		{"search for a word on 1 link in 10,000", "?search=p0042", newestBefore(size, func(l *link.Link) bool { return strings.HasSuffix(l.URL, "p0042") }), false},
		{"an old campaign's tag", "?tag=c0001", slug(3999), false},
		{"an external id", fmt.Sprint("?external_id=crm-", mailing), slug(mailing), false},
		{"without the newest campaign's tag", "?tag.not=" + lastTag, newestBefore(size, func(l *link.Link) bool { return l.Tags[0] != lastTag }), false},
		{"one member's links", "?created_by=1", slug(mailing - 100), false},
		{"one member's links by clicks", "?created_by=2&sort=most_clicked", newestBefore(mailing, mostClicked), false},
		{"a folder", "?folder=1", newestBefore(mailing, func(l *link.Link) bool { return l.Folder == 1 }), false},
		{"no folder, by clicks", "?folder=none&sort=most_clicked", newestBefore(mailing, func(l *link.Link) bool { return l.Folder == 0 && mostClicked(l) }), false},
		{"the count", "/count", atLimit, false},
		{"the count of a tag", "/count?tag=c0001", "2000", false},
		{"the newest fifth hidden: first page", "", slug(mailing - 1), true},
		{"the newest fifth hidden: by clicks", "?sort=most_clicked", newestBefore(mailing, mostClicked), true},
		{"the newest fifth hidden: a common word", "?search=webinar", newestBefore(mailing, webinar), true},
		{"the newest fifth hidden: the count", "/count", atLimit, true},
	}
}

func (page listPage) check(b *bench, c harness.Client) error {
	var answer struct {
		Items []harness.Link
		Count int
	}
	if err := b.call(c, "GET", "/links"+page.path, nil, &answer); err != nil {
		return err
	}
	got := fmt.Sprint(answer.Count)
	if len(answer.Items) > 0 {
		got = answer.Items[0].Slug
	}
	if got != page.want {
		return fmt.Errorf("%s: got %s, want %s", page.what, got, page.want)
	}
	return nil
}
