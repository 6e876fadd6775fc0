package statsuite

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// HugeTag checks that a tag on 150,000 links works as a filter, a breakdown and a report. It is apart from Run
// because making the links takes longer than all of that.
func HugeTag(t *testing.T, admin harness.Client) {
	const links = 150_000
	c := admin.NewWorkspace(t, "Huge")
	campaign(t, c)
	file := bytes.NewBufferString("url,slug,tags\n")
	for i := range links {
		fmt.Fprintf(file, "https://example.com/,huge%d,huge\n", i)
	}
	made := harness.Decode[struct{ Created int }](t, c.Call(t, http.MethodPost, "/imports/links", file), http.StatusOK)
	harness.Equal(t, "links", made.Created, links)
	when := at(t, "2025-03-10T12:00:00Z")
	c.AddPastClicks(t, []harness.PastClick{{Slug: "huge0", Time: when}, {Slug: fmt.Sprint("huge", links-1), Time: when}})

	for query, want := range map[string]int{"tag=huge": 2, "tag.not=huge": 7, "tag=": 1} {
		harness.Equal(t, query, summary(t, c, march+query).Clicks, want)
		harness.Equal(t, "series of "+query, sum(column(items(t, c, "timeseries?"+march+query), clicksOf)), want)
	}
	harness.Equal(t, "tags", column(items(t, c, "breakdown?by=tag&"+march), valueOf), []string{"spring", "internal", "huge"})
	harness.Equal(t, "its report", summary(t, c.Share(t, harness.Object{"tag": "huge"}), march).Clicks, 2)
}
