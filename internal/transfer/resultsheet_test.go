package transfer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/transfer"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func TestAResultSheetAddsOnlyItsMendedRowsAfterTheLinksMovedToTheirDomain(t *testing.T) {
	in := newInstall(t)
	file := "domain,slug,url\n"
	for i := range 200 {
		url := fmt.Sprint("example.com/", i)
		if i%51 == 0 {
			url = fmt.Sprint("bad-", i)
		}
		file += fmt.Sprintf("old.test,%s,%s\n", []string{"", fmt.Sprint("s", i)}[i%2], url)
	}
	first := in.importLinks(file, counts{Created: 196, Failed: 4})
	_, _, err := in.links.Adopt(t.Context(), in.actor, in.addDomain("old.test").ID)
	in.must(err)

	in.importLinks(file, counts{Unchanged: 196, Failed: 4})
	second := in.importLinks(strings.ReplaceAll(first.sheet, ",bad-", ",example.com/"), counts{Created: 4, Unchanged: 196})
	in.equal("short URLs on the domain", strings.Count(second.sheet, "https://old.test/"), 200)
	in.importLinks(strings.ReplaceAll(file, ",bad-", ",example.com/"), counts{Unchanged: 200})
	in.equal("links", len(in.stored()), 200)
}

func TestAResultSheetKeepsItsOptions(t *testing.T) {
	in := newInstall(t)
	domain := in.addDomain("brand.test")
	choices := transfer.Choices{Map: []string{"tags:Campaign", "url:Ziel", "title:"}, Domain: "brand.test", Zone: "Asia/Tokyo", Tags: []string{"all"}}
	first := in.imports(transfer.Links, "Ziel,Title,Campaign,Expires\nexample.com/a,A,spring,\nbad,B,autumn,never\nexample.com/c,C,spring,\n", choices, counts{Created: 2, Failed: 1})
	second := in.importLinks(strings.NewReplacer("bad,", "example.com/b,", ",never,", ",2040-01-01 09:00,").Replace(first.sheet), counts{Created: 1, Unchanged: 2})
	// The second sheet has no failed row, and serves a row that is added to it.
	in.importLinks(second.sheet+"example.com/d,D,winter,\n", counts{Created: 1, Unchanged: 3})
	links := in.stored()
	in.equal("the mended row", []any{links[2].Tags, links[2].Title, links[2].Domain, links[2].ExpiresAt.Format(time.RFC3339)},
		[]any{[]string{"autumn", "all"}, "", domain.ID, "2040-01-01T00:00:00Z"})
	in.equal("the added row", links[3].Tags, []string{"winter", "all"})

	in.imports(transfer.Links, second.sheet+"example.com/e,E,summer,\n", transfer.Choices{Map: []string{"title:Campaign"}}, counts{Created: 1, Unchanged: 3})
	in.equal("a new choice", []any{in.stored()[4].Title, in.stored()[4].Tags}, []any{"summer", []string{"all"}})
}

func TestAResultSheetFindsItsRowsHoweverTheirCellsWereRewritten(t *testing.T) {
	in := newInstall(t)
	first := in.importLinks("url,slug,expires,clicks\nexample.com/a,,2040-03-04 05:06:07,\nexample.com/b,007,,\nexample.com/c,,,12\nbad,,,\n", counts{Created: 3, Failed: 1})
	saved := strings.NewReplacer("2040-03-04 05:06:07", "3/4/40 5:06", ",007,", ",7,", ",12,", ",###,", "bad,", "example.com/d,").Replace(first.sheet)
	second := in.importLinks(saved, counts{Created: 1, Unchanged: 3})
	in.equal("codes", second.codes(), []string{"", "settings_ignored", "", ""})
	in.contains(second.Rows[1].Note, `"slug"`)

	// Where the short URLs name nothing, the doubtful date is needed, and is not guessed.
	elsewhere := in.anotherWorkspace().importLinks(saved, counts{Created: 2, Failed: 2})
	in.contains(elsewhere.Rows[0].Error, "day or the month first")
}

func TestARowThatCouldNotBeSplitFailsAgainUntilItIsMended(t *testing.T) {
	in := newInstall(t)
	result := in.importLinks("slug,url,title,tags\nw-2,https://example.com/w?ids=1,2,Bundle,a\nw-3,example.com/x,\"Open,b,c\nw-4,example.com/y,Fine,d,e\n", counts{Failed: 3})
	for range 2 {
		result = in.importLinks(result.sheet, counts{Failed: 3})
	}
	rows := in.cells(result.sheet)
	in.equal("the cells of the unclosed quote", rows[2][:4], []string{"w-3", "example.com/x", `"Open`, "b,c"})
	copy(rows[1], []string{"w-2", "https://example.com/w?ids=1,2", "Bundle", "a,z"})
	rows[2][2] = "Open"
	rows[3][4] = ""
	in.importLinks(in.csvOf(rows), counts{Created: 3})
	in.equal("the destination", in.stored()[0].URL, "https://example.com/w?ids=1,2")

	const ofTheFirstRelease = "slug,url,title,tags,result_status,result_short_url,result_message,result_line\n" +
		`o-1,https://example.com/w?ids=1,2,"Bundle,a",failed,,"The row has 5 cells, and the header 4. Put quotes around text that contains the separator.",2` + "\n" +
		`o-2,example.com/x,"""Open",b,failed,,A quote in this row is never closed.,3` + "\n" +
		`o-3,example.com/x,Mended,b,failed,,A quote in this row is never closed.,4` + "\n"
	in.importLinks(ofTheFirstRelease, counts{Created: 1, Failed: 2})
}

func TestACommaInTheTextIsNotHiddenByAnEmptyLastCell(t *testing.T) {
	in := newInstall(t)
	const header, split = "slug,url,title,tags\n", "w-2,https://example.com/w?ids=1,2,Bundle,\n"
	in.contains(in.importLinks(header+split, counts{Failed: 1}).Rows[0].Error, "The row has 5 cells, and the header 4.")
	result := in.importLinks(header+"w-1,example.com/a,Fine,\n"+split, counts{Created: 1, Failed: 1})
	in.importLinks(result.sheet, counts{Unchanged: 1, Failed: 1})

	// Some programs end every row but the header in a separator.
	padded := in.importLinks(header+"w-3,example.com/b,Fine,a,\nw-4,example.com/c,,,\n"+strings.Replace(split, "\n", ",\n", 1), counts{Created: 2, Failed: 1})
	in.equal("codes", padded.codes(), []string{"extra_separator", "extra_separator", "unreadable_row"})
	in.equal("codes with no doubt", in.importLinks("url,title\nexample.com/d,,,\nexample.com/e,E\n", counts{Created: 2}).codes(), []string{"", ""})
}

func TestAMendedRowIsAddedOnceWithOrWithoutItsSeconds(t *testing.T) {
	in := newInstall(t)
	for i, times := range [][2]string{{"05:06:07", "05:06"}, {"05:06", "05:06:07"}} {
		file := fmt.Sprintf("url,expires\nexample.com/%d,soon\n", i)
		result := in.importLinks(file, counts{Failed: 1}).sheet
		mended := func(file, clock string) string { return strings.Replace(file, ",soon", ",2040-03-04 "+clock, 1) }
		in.importLinks(mended(result, times[0]), counts{Created: 1})
		in.importLinks(mended(result, times[1]), counts{Unchanged: 1})
		in.importLinks(mended(file, "05:06:07"), counts{Unchanged: 1})
	}
	in.equal("the expiry", in.stored()[0].ExpiresAt.Format(time.TimeOnly), "05:06:07")
	in.importLinks("url,expires\nexample.com/x,2040-03-04 05:06:07\nexample.com/x,2040-03-04 05:06:08\n", counts{Created: 2})
}

// resave rewrites cells as a spreadsheet program does: dates lose their seconds, and numbers their leading zeros.
func resave(rows [][]string, layout string) {
	for _, row := range rows[1:] {
		for i, cell := range row {
			if at, err := time.Parse(time.DateTime, cell); err == nil {
				row[i] = at.Format(layout)
			} else if n, err := strconv.Atoi(cell); err == nil {
				row[i] = strconv.Itoa(n)
			}
		}
	}
}

func TestAnyMixOfMendingResavingAndImportingLeavesOneLinkForEachRow(t *testing.T) {
	root := newInstall(t)
	const size = 12
	for seed := range uint64(30) {
		in, random := root.anotherWorkspace(), rand.New(rand.NewPCG(seed, 0))
		host, perRow := fmt.Sprintf("d%d.test", seed), seed%2 == 0
		layout := []string{"1/2/06 15:04", "02.01.2006 15:04"}[random.IntN(2)]
		destinations := map[string]string{}
		file := "Customer,Page,Campaign,slug,domain,expires\n"
		for i := range size {
			customer, page, slug := fmt.Sprintf("%03d", i), fmt.Sprint("example.com/", i), ""
			if perRow {
				page = fmt.Sprint("example.com/", random.IntN(2))
			}
			if random.IntN(3) == 0 {
				slug = fmt.Sprintf("s%d-%d", seed, i)
			}
			destinations[strconv.Itoa(i)] = page
			// One URL in four is bad, and one in eight has a comma that splits its row.
			page = []string{"bad", "bad", page + "?a=1,2", page, page, page, page, page}[random.IntN(8)]
			expires := []string{"", "2040-03-04 05:06:07"}[random.IntN(2)]
			file += strings.Join([]string{customer, page, "spring", slug, []string{"", host}[random.IntN(2)], expires}, ",") + "\n"
		}
		mend := func(row []string) {
			if strings.Contains(row[1], "?a=1") {
				domain, expires, _ := strings.Cut(row[5], ",")
				copy(row[2:], []string{row[3], row[4], domain, expires})
			}
			customer, _ := strconv.Atoi(row[0])
			row[1] = destinations[strconv.Itoa(customer)]
		}
		run := func(file string, choices transfer.Choices) [][]string {
			o, err := in.run(transfer.Links, file, transfer.Options{Choices: choices})
			// The user is asked about a date that a mended row needs, and that a spreadsheet has made doubtful.
			if err != nil && strings.Contains(err.Error(), "date_order") {
				choices.DateOrder = sheet.MonthFirst
				o, err = in.run(transfer.Links, file, transfer.Options{Choices: choices})
			}
			in.must(err)
			return in.cells(o.sheet)
		}
		choices := transfer.Choices{Map: []string{"url:Page", "tags:Campaign"}, LinkPerRow: perRow}
		rows, moved := run(file, choices), false
		for range 10 {
			switch random.IntN(7) {
			case 0, 1:
				mend(rows[1+random.IntN(size)])
			case 2:
				resave(rows, layout)
				random.Shuffle(size, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
			case 3:
				rows = run(in.csvOf(rows), transfer.Choices{})
			case 4:
				run(in.csvOf(rows), transfer.Choices{}) // The new result sheet is thrown away.
			case 5:
				run(file, choices)
			case 6:
				if !moved {
					_, _, err := in.links.Adopt(t.Context(), in.actor, in.addDomain(host).ID)
					in.must(err)
				}
				moved = true
			}
		}
		for _, row := range rows[1:] {
			mend(row)
		}
		var shortURLs []string
		for _, row := range run(in.csvOf(rows), transfer.Choices{})[1:] {
			shortURLs = append(shortURLs, row[7])
		}
		slices.Sort(shortURLs)
		in.equal(fmt.Sprint("seed ", seed, ": links and short URLs"), []any{len(in.stored()), len(slices.Compact(shortURLs)), shortURLs[0] != ""}, []any{size, size, true})
		for _, l := range in.stored() {
			in.equal(fmt.Sprint("seed ", seed, ": tags and query"), []any{l.Tags, strings.Contains(l.URL, "?")}, []any{[]string{"spring"}, false})
		}
	}
}
