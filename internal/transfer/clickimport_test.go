package transfer_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

func (in *install) storedClicks(show func(*clickstore.Click) string) (clicks []string) {
	q := clickstore.Query{Workspace: in.actor.Workspace, From: time.Unix(0, 0), To: time.Now(), Traffic: clickstore.All}
	in.must(in.clicks.EachClick(in.Context(), q, func(c *clickstore.Click) error {
		clicks = append(clicks, show(c))
		return nil
	}))
	return clicks
}

func TestDubsClicksKeepTheirDeviceSystemAndBrowser(t *testing.T) {
	in := newInstall(t)
	in.importLinks("short link,url\ndub.test/menu,example.com/a\n", counts{Created: 1})
	o := in.imports(transfer.Clicks, "Date,Event,Link,Country,Device,Browser,OS,Referrer,Channel\n"+
		"2024-01-01T10:00:00Z,qr,dub.test/menu,Germany,Mobile,Mobile Safari,iOS,(direct),x\n"+
		"2024-01-02T10:00:00Z,link,dub.test/menu,France,Desktop,Chrome,Mac OS,t.co,x\n"+
		"2024-01-03T10:00:00Z,link,dub.test/menu,Unknown,Smarttv,Unknown,Unknown,(direct),x\n", transfer.Choices{}, counts{Created: 3})
	in.equal("the field of a column that is not used", o.File.Columns[8].Field, "")
	in.equal("clicks", in.storedClicks(func(c *clickstore.Click) string {
		return strings.Join([]string{c.Trigger, c.Country, c.Device, c.OS, c.Browser, c.Referrer, c.Bot}, "|")
	}), []string{"qr|DE|mobile|iOS|Safari||", "link|FR|desktop|macOS|Chrome|t.co|", "link||other||||"})
}

func TestShlinksCommandLineLogIsReadWithItsBotsAndOldVisits(t *testing.T) {
	in := newInstall(t)
	in.importLinks("short link,url\ns.test/sh,example.com/a\n", counts{Created: 1})
	const agent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
	const log = "Date,Potential bot,User agent,Referer,Country,Region,City,Visited URL,Redirect URL,Type\n" +
		"2021-03-05T00:00:00+00:00,Potential bot," + agent + ",,Unknown,Unknown,Unknown,https://s.test/sh,https://example.com/b,valid_short_url\n" +
		"2021-03-06T00:00:00+00:00,," + agent + ",,Unknown,Unknown,Unknown,Unknown,Unknown,valid_short_url\n"
	in.contains(in.imports(transfer.Clicks, log, transfer.Choices{}, counts{Created: 1, Failed: 1}).Rows[1].Error, "slug option")
	in.imports(transfer.Clicks, log, transfer.Choices{Slug: "sh"}, counts{Created: 1, Unchanged: 1})
	in.equal("clicks", in.storedClicks(func(c *clickstore.Click) string { return c.BotReason + " " + c.Destination }),
		[]string{"imported https://example.com/b", " https://example.com/a"})
}

func TestImportsOfOneFileAtOnceReportEachRowAsCreatedOnce(t *testing.T) {
	in := newInstall(t)
	links, clicks := "url,slug\n", "slug,time\n"
	for i := range 300 {
		links += fmt.Sprintf("example.com/%d,%s\n", i, []string{"", fmt.Sprint("s", i)}[i%2])
		clicks += strings.Repeat(fmt.Sprintf("s1,%d\n", 1_700_000_000+i), 4)
	}
	for _, c := range []struct {
		kind transfer.Kind
		file string
		rows int
	}{{transfer.Links, links, 300}, {transfer.Clicks, clicks, 1200}} {
		outcomes, errs := make([]outcome, 4), make([]error, 4)
		var running sync.WaitGroup
		for i := range outcomes {
			process := in.anotherProcess()
			running.Go(func() { outcomes[i], errs[i] = process.run(c.kind, c.file, transfer.Options{}) })
		}
		running.Wait()
		in.must(errors.Join(errs...))
		var sum counts
		for _, o := range outcomes {
			sum = counts{sum.Created + o.Created, sum.Unchanged + o.Unchanged, sum.Failed + o.Failed + o.Shared}
		}
		in.equal(string(c.kind), sum, counts{Created: c.rows, Unchanged: 3 * c.rows})
	}
	in.equal("stored", []int{len(in.stored()), len(in.storedClicks(func(*clickstore.Click) string { return "" }))}, []int{300, 1200})
}
