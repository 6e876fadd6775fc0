package single

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAnAssistantMakesALinkAndLearnsWhyItsClicksRose(t *testing.T) {
	t.Parallel()
	p := harness.Prepare(t, "serve")
	harness.Must(t, p.Start())
	a := p.Assistant(t)
	tools, err := a.ListTools(t.Context(), nil)
	harness.Must(t, err)
	harness.Equal(t, "tools", len(tools.Tools), 6)

	var made, again harness.Link
	for _, into := range []*harness.Link{&made, &again} {
		useTool(t, a, "create_link", harness.Object{"url": "https://example.com/pack", "slug": "new-pack", "tags": []string{"spring"}}, into)
	}
	harness.Equal(t, "the link of a repeat", again.ID, made.ID)
	var found harness.List[harness.Link]
	useTool(t, a, "find_links", harness.Object{"search": "pack"}, &found)
	harness.Equal(t, "found", found.Items[0].ShortURL, made.ShortURL)

	// Each day has 40 direct clicks, and the second has 80 more from Reddit.
	var clicks []harness.PastClick
	for i := range 160 {
		c := harness.PastClick{Slug: made.Slug, Time: time.Date(2025, 3, 10, 0, 5*i, 0, 0, time.UTC), IP: fmt.Sprint("10.0.0.", i+1)}
		if i < 40 {
			c.Time = c.Time.AddDate(0, 0, -1)
		} else if i >= 80 {
			c.Referrer = "https://www.reddit.com/"
		}
		clicks = append(clicks, c)
	}
	p.AddPastClicks(t, clicks)
	type answer struct {
		Clicks   int
		Compared any
		Items    []struct {
			Value          string
			Clicks, Change int
		}
	}
	day := func(tool string, more harness.Object) (got answer) {
		more["from"], more["to"], more["link"] = "2025-03-10", "2025-03-10", made.ShortURL
		useTool(t, a, tool, more, &got)
		return got
	}
	totals := day("get_totals", harness.Object{"compare": "previous"})
	harness.Equal(t, "totals", []any{totals.Clicks, totals.Compared.(map[string]any)["clicks"]}, []any{120, 40.0})
	harness.Equal(t, "filtered", day("get_totals", harness.Object{"filters": harness.Object{"source.not": []string{"Reddit"}}}).Clicks, 40)
	harness.Equal(t, "the day", day("get_timeseries", harness.Object{}).Items[0].Clicks, 120)
	harness.Equal(t, "the top source", day("get_breakdown", harness.Object{"by": "source"}).Items[0].Value, "Reddit")
	harness.Equal(t, "the cause", day("explain_change", harness.Object{}).Items[0].Change, 80)

	refused := func(a harness.Assistant, tool string, arguments harness.Object, want string) {
		t.Helper()
		if text, failed := a.Use(t, tool, arguments); !failed || !strings.Contains(text, want) {
			t.Errorf("%s with %v answers %s", tool, arguments, text)
		}
	}
	refused(a, "get_totals", harness.Object{"filters": harness.Object{"contry": []string{"DE"}}}, "not a dimension")
	refused(a, "get_totals", harness.Object{"filters": harness.Object{"sort": []string{"DE"}}}, "not a dimension")
	refused(a, "get_totals", harness.Object{"filters": harness.Object{"country": []string{}}}, "no values")
	refused(a, "get_totals", harness.Object{"country": "DE"}, "country")
	refused(a, "create_link", harness.Object{"url": "https://example.com/other", "slug": "new-pack"}, "slug_taken")
	refused(p.NewWorkspace(t, "Other").NewKey(t, false).Assistant(t), "get_totals", harness.Object{"link": "new-pack"}, "no link")

	viewer := p.NewKey(t, true)
	refused(viewer.Assistant(t), "create_link", harness.Object{"url": "https://example.com/"}, "forbidden")
	for _, viewer.Key = range []string{"", "wrong"} {
		if _, err := viewer.ConnectAssistant(t.Context()); err == nil || !strings.Contains(err.Error(), "Unauthorized") {
			t.Errorf("with the key %q: %v", viewer.Key, err)
		}
	}
}

func useTool(t *testing.T, a harness.Assistant, tool string, arguments harness.Object, into any) {
	t.Helper()
	text, failed := a.Use(t, tool, arguments)
	if failed {
		t.Fatalf("%s: %s", tool, text)
	}
	harness.Must(t, json.Unmarshal([]byte(text), into))
}
