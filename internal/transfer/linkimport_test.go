package transfer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/password"
	"github.com/hoptrail/hoptrail/internal/transfer"
)

const kuttTable = "id,address,description,banned,expire_in,target,visit_count,created_at\n" +
	"1,menu,Our menu,f,2040-01-02 03:04:05+00,https://example.com/menu,7,2024-05-06 07:08:09.123+00\n" +
	"2,carte,NULL,f,NULL,https://example.com/menu,2,2024-06-07 00:00:00+00\n" +
	"3,spam,,t,,https://example.com/spam,0,2024-06-08 00:00:00+00\n"

func TestBitlysKuttsAndDubsFilesAreReadWhole(t *testing.T) {
	in := newInstall(t)
	in.importLinks("Link,Date Created,Title,Destination URL,Expiration Date,Dynamic Routing Destinations,Engagements Max History (10/14/2026 - 11/12/2026),Status\n"+
		"bit.ly/3xYz9,03/04/2026,Sale,https://example.com/sale,05/06/2040,,42,Active\n", counts{Created: 1})
	in.equal("Kutt's codes", in.importLinks(kuttTable, counts{Created: 2, Failed: 1}).codes(), []string{"", "", "was_taken_down"})
	dub := in.importLinks("Short link,Destination URL,Clicks,Created at\nhttps://dub.test,https://example.com/,9,2024-01-01\ndub.test,https://example.com/,9,2024-01-01\n", counts{Failed: 2})
	in.equal("Dub's codes", dub.codes(), []string{"root_link", "root_link"})
	var got []string
	for _, l := range in.stored() {
		got = append(got, fmt.Sprintf("%s %q %d %s %s", l.Slug, l.Title, l.Clicks, l.CreatedAt.Format(time.DateOnly), l.ExpiresAt.Format(time.DateOnly)))
	}
	in.equal("links", got, []string{`3xYz9 "Sale" 42 2026-03-04 2040-05-06`, `menu "Our menu" 7 2024-05-06 2040-01-02`, `carte "" 2 2024-06-07 0001-01-01`})
}

func TestAFileThatTheFirstReleaseImportedIsNotAddedAgain(t *testing.T) {
	in := newInstall(t)
	// These are the requests that it made of the rows below.
	_, err := in.links.CreateMany(t.Context(), in.actor, []link.Request{
		{Fields: link.Fields{URL: new("https://example.com/menu")}, Import: &link.Import{CreatedAt: time.Date(2024, 5, 6, 7, 8, 9, 123e6, time.UTC), OpeningClicks: 7}},
		{Fields: link.Fields{URL: new("https://example.com/")}, Import: &link.Import{FormerDomain: "dub.test", OpeningClicks: 9}},
		{Fields: link.Fields{URL: new("example.com/secret"), Password: new("first")}, Import: &link.Import{Key: "protected"}},
		{Fields: link.Fields{URL: new("example.com/changed"), Password: new("first")}, Import: &link.Import{Key: "protected"}},
		{Fields: link.Fields{URL: new("example.com/plain")}, Import: &link.Import{}},
	})
	in.must(err)
	_, err = in.links.Update(t.Context(), in.actor, in.stored()[3].ID, link.Fields{Password: new("newer")})
	in.must(err)

	// Kutt's second row shared the link of the first, and now gets its own.
	kutt := in.importLinks(kuttTable, counts{Created: 1, Unchanged: 1, Failed: 1})
	in.contains(kutt.Rows[0].Note, `"address", "description", "expire_in"`)
	in.importLinks("Short link,Destination URL,Clicks,Created at\nhttps://dub.test,https://example.com/,9,2024-01-01\n", counts{Unchanged: 1})
	in.importLinks("url,password\nexample.com/secret,first\nexample.com/secret,second\nexample.com/changed,first\n", counts{Created: 1, Unchanged: 2})
	in.imports(transfer.Links, "url,customer\nexample.com/plain,Ana\n", transfer.Choices{LinkPerRow: true, Tags: []string{"new"}}, counts{Unchanged: 1})
}

func TestAnUnreadColumnThatMattersIsPointedOut(t *testing.T) {
	in := newInstall(t)
	o := in.importLinks("url,Short name,Lifetime total,Good until,Zip code,Email address,Discount,Total cost\nexample.com/a,menu,42,31/12/2040,10115,a@example.com,10%,9.99\n", counts{Created: 1})
	var got []string
	for _, column := range o.File.Columns {
		got = append(got, column.LooksLike)
	}
	in.equal("likenesses", got, []string{"", "slug", "clicks", "expires_at", "", "", "", ""})
}

func TestASecondImportFillsInAMissedBalanceOnce(t *testing.T) {
	in := newInstall(t)
	const file = "slug,url,Lifetime\nmenu,example.com/a,42\n,example.com/b,5\n"
	in.importLinks(file, counts{Created: 2})
	in.imports(transfer.Clicks, "slug,time\nmenu,2024-01-01\nmenu,2024-01-02\n", transfer.Choices{}, counts{Created: 2})
	in.must(in.store.SetClicks(t.Context(), map[int64]link.Tally{in.stored()[0].ID: {Live: 3, Imported: 2}}))
	in.equal("balances from our own export", in.importLinks(in.exportLinks(), counts{Unchanged: 2}).Balances, 0)

	total := transfer.Choices{Map: []string{"clicks:Lifetime"}}
	in.equal("balances", in.imports(transfer.Links, file, total, counts{Unchanged: 2}).Balances, 2)
	later := in.imports(transfer.Links, strings.Replace(file, "42", "50", 1), total, counts{Unchanged: 2})
	in.equal("codes of a later total", later.codes(), []string{"settings_ignored", ""})
	// The two imported clicks are part of the 42, and the three live ones are not.
	in.equal("totals", []int64{in.stored()[0].Clicks, in.stored()[1].Clicks}, []int64{45, 5})
}

func TestFillingInBalancesFindsTheLinksThatRowsGotOneEach(t *testing.T) {
	in := newInstall(t)
	const file = "customer,url,Lifetime\nAna,example.com/a,42\nBo,example.com/a,5\n"
	in.imports(transfer.Links, file, transfer.Choices{LinkPerRow: true}, counts{Created: 2})
	in.imports(transfer.Links, file, transfer.Choices{LinkPerRow: true, Map: []string{"clicks:Lifetime"}}, counts{Unchanged: 2})
	in.equal("totals", []int64{in.stored()[0].Clicks, in.stored()[1].Clicks}, []int64{42, 5})
}

func TestAnExportGoesOntoTheChosenDomainOfAnotherWorkspace(t *testing.T) {
	in := newInstall(t)
	in.importLinks("slug,url\nmenu,example.com/a\n,example.com/b\nspam,example.com/c\n", counts{Created: 3})
	_, _, err := in.links.TakeDown(t.Context(), in.actor, in.stored()[2].ID, true, "")
	in.must(err)
	export := in.exportLinks()
	in.importLinks(export, counts{Unchanged: 3})

	agency := in.anotherWorkspace()
	domain, chosen := agency.addDomain("agency.test"), transfer.Choices{Domain: "agency.test"}
	in.contains(agency.importLinks(export, counts{Failed: 3}).Rows[0].Error, "choose a domain of this workspace")
	in.equal("codes", agency.imports(transfer.Links, export, chosen, counts{Created: 2, Failed: 1}).codes(), []string{"", "", "was_taken_down"})
	agency.imports(transfer.Links, export, chosen, counts{Unchanged: 2, Failed: 1})
	in.equal("address", agency.stored()[0].Address(), link.Address{Domain: domain.ID, Slug: "menu"})
	clicks := agency.imports(transfer.Clicks, "domain,slug,time\nhop.test,menu,2024-01-01\n", chosen, counts{Created: 1})
	in.equal("the click's link", clicks.Rows[0].ShortURL, "https://agency.test/menu")
}

func TestEachRowCanHaveALinkOfItsOwnAndAllTheSameTags(t *testing.T) {
	in := newInstall(t)
	customers := func(from, to int) string {
		file := "customer,url,tags\n"
		for i := from; i < to; i++ {
			file += fmt.Sprintf("Customer %d,example.com/offer,vip\n", i)
		}
		return file
	}
	preview, err := in.run(transfer.Links, customers(0, 1200), transfer.Options{DryRun: true})
	in.must(err)
	in.equal("new and shared", []int{preview.Created, preview.Shared}, []int{1, 1199})

	each := transfer.Choices{LinkPerRow: true, Tags: []string{"spring", "vip"}}
	in.imports(transfer.Links, customers(0, 1200), each, counts{Created: 1200})
	in.imports(transfer.Links, customers(1190, 1210), each, counts{Created: 10, Unchanged: 10})
	in.importLinks(customers(0, 5), counts{Unchanged: 5})
	in.equal("tags", in.stored()[1209].Tags, []string{"vip", "spring"})

	twins := in.imports(transfer.Links, "url\nexample.com/x\nbad\nexample.com/x\n", each, counts{Created: 2, Failed: 1})
	mended := strings.Replace(twins.sheet, "bad,", "example.com/x,", 1)
	in.equal("the mended twin", in.importLinks(mended, counts{Created: 1, Unchanged: 2}).Rows[1].Status, transfer.Created)
	in.importLinks(mended, counts{Unchanged: 3})

	shared := in.importLinks("customer,url\nAna,example.com/y\nBo,example.com/y\n", counts{Created: 1, Unchanged: 1})
	in.imports(transfer.Links, shared.sheet, transfer.Choices{LinkPerRow: true}, counts{Created: 1, Unchanged: 1})
}

func TestRowsWithDifferentPasswordsGetDifferentLinks(t *testing.T) {
	in := newInstall(t)
	in.importLinks("url,password\nexample.com/a,one\nexample.com/a,two\nexample.com/a,\n", counts{Created: 3})
	in.importLinks("url,password\nexample.com/a,two\nexample.com/a,one\n", counts{Unchanged: 2})
	opens, err := password.NewHasher().Matches(t.Context(), "two", in.stored()[1].PasswordHash)
	in.must(err)
	in.equal("the second password opens the second link", opens, true)
}

func TestARepeatedSlugSaysWhichOfItsSettingsAreLeftOut(t *testing.T) {
	in := newInstall(t)
	o := in.importLinks("Slug,URL,Name,Expiry date,Password\nmenu,example.com/a,First,,one\nmenu,example.com/a,Second,2040-01-01,two\nmenu,example.com/a,,,\n", counts{Created: 1, Unchanged: 2})
	in.equal("codes", o.codes(), []string{"", "settings_ignored", ""})
	in.contains(o.Rows[1].Note, `"Name", "Expiry date", "Password"`)
}

func TestADryRunKnowsTheRowsOfItsEarlierBatches(t *testing.T) {
	in := newInstall(t)
	var file strings.Builder
	file.WriteString("url,slug,title\n")
	for i := range 1000 {
		fmt.Fprintf(&file, "example.com/%d,%s,\n", i, []string{"", fmt.Sprint("s", i)}[i%2])
	}
	file.WriteString("example.com/0,,\nexample.com/other,s1,\nexample.com/1,s1,\nexample.com/1,s1,Another\n")
	o := in.importLinks(file.String(), counts{Created: 1000, Unchanged: 3, Failed: 1})
	in.equal("codes", o.codes()[1000:], []string{"shared_link", "slug_taken", "", "settings_ignored"})
}

func TestErrorsNameTheFilesColumnAndDoubtfulURLsGetANote(t *testing.T) {
	in := newInstall(t)
	o := in.importLinks("URL,Expiry date,rules\nexample.com/a,soon,\nhttps://https://example.com/a,,\nbrochure.pdf,,\nexample.com/a https://example.com/b,,\n"+
		`example.com/r,,"[`+strings.Repeat("{},", 100_000)+`{}]"`, counts{Created: 2, Failed: 3})
	in.equal("codes", o.codes(), []string{"invalid_expires_at", "invalid_url", "file_name", "two_urls", "invalid_rules"})
	in.contains(o.Rows[0].Error, `In "Expiry date", "soon" is not a date`)
	in.equal("column", o.Rows[0].Column, "Expiry date")
	in.contains(o.Rows[4].Error, "longer than any link's")
}

func TestAViewerCannotImport(t *testing.T) {
	in := newInstall(t)
	in.actor.Role, in.actor.Admin = account.Viewer, false
	_, err := in.run(transfer.Links, "example.com/a", transfer.Options{DryRun: true})
	in.equal("refusal", fault.KindOf(err), fault.Forbidden)
}
