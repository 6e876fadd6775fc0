package statsuite

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// ViewsAndNotes tests what members keep beside the statistics.
func ViewsAndNotes(t *testing.T, admin harness.Client) {
	t.Run("saved views", func(t *testing.T) { savedViews(t, admin.NewWorkspace(t, "Views")) })
	t.Run("notes", func(t *testing.T) { notes(t, admin.NewWorkspace(t, "Notes")) })
}

func savedViews(t *testing.T, c harness.Client) {
	type view struct {
		ID, Name, Range, From, To, TZ, Traffic, Compare, Metric, Rank string
		Filters, Versus                                               map[string][]string
	}
	filters := map[string][]string{"country": {"DE", ""}, "device.not": {"desktop"}}
	weekly := harness.Decode[view](t, c.Call(t, http.MethodPost, "/views", harness.Object{
		"name": " weekly 周报 ", "range": "last_week", "tz": "Asia/Shanghai", "filters": filters, "compare": "weekday", "metric": "revenue", "rank": "change",
	}), http.StatusCreated)
	want := view{
		ID: weekly.ID, Name: "weekly 周报", Range: "last_week", TZ: "Asia/Shanghai", Traffic: "human", Filters: filters, Compare: "weekday", Metric: "revenue", Rank: "change",
	}
	harness.Equal(t, "the stored view", harness.Get[view](t, c, "/views/"+weekly.ID), want)
	ever := harness.Decode[view](t, c.Call(t, http.MethodPost, "/views", harness.Object{"name": "Year on year", "range": "all", "compare": "year"}), http.StatusCreated)
	harness.Equal(t, "the list", harness.Get[harness.List[view]](t, c, "/views").Items, []view{want, ever})

	c.Call(t, http.MethodPost, "/views", harness.Object{"name": "WEEKLY 周报"}).Expect(t, http.StatusConflict)
	c.Call(t, http.MethodPut, "/views/"+ever.ID, harness.Object{"name": "weekly 周报"}).Expect(t, http.StatusConflict)
	for _, bad := range []harness.Object{
		{"name": " "}, {"name": strings.Repeat("长", 101)}, {"name": "x", "range": "7d", "from": "2025-03-01", "to": "2025-03-02"},
		{"name": "x", "from": "2025-03-01"}, {"name": "x", "from": "2025-03-02", "to": "2025-03-01"}, {"name": "x", "tz": "Mars"},
		{"name": "x", "filters": harness.Object{"contry": []string{"DE"}}}, {"name": "x", "filters": harness.Object{"country": []string{}}},
		{"name": "x", "compare": "range"}, {"name": "x", "rank": "change"},
	} {
		c.Call(t, http.MethodPost, "/views", bad).Expect(t, http.StatusUnprocessableEntity)
	}

	versus := map[string][]string{"channel": {"email"}}
	for range 2 {
		c.Call(t, http.MethodPut, "/views/"+weekly.ID, harness.Object{"name": "March", "from": "2025-03-01", "to": "2025-03-31", "versus": versus}).Expect(t, http.StatusOK)
	}
	harness.Equal(t, "the replaced view", harness.Get[view](t, c, "/views/"+weekly.ID), view{
		ID: weekly.ID, Name: "March", From: "2025-03-01", To: "2025-03-31", TZ: "UTC", Traffic: "human", Metric: "clicks", Versus: versus,
	})
	c.Call(t, http.MethodDelete, "/views/"+ever.ID, nil).Expect(t, http.StatusNoContent)
	c.Call(t, http.MethodPut, "/views/"+ever.ID, harness.Object{"name": "Back"}).Expect(t, http.StatusNotFound)
	next := harness.Decode[view](t, c.Call(t, http.MethodPost, "/views", harness.Object{"name": "Next"}), http.StatusCreated)
	harness.Equal(t, "a new view takes a deleted one's id", next.ID == ever.ID, false)

	first, second := c.Create(t, harness.Object{"url": "https://example.com/1"}), c.Create(t, harness.Object{"url": "https://example.com/2"})
	named := harness.Decode[view](t, c.Call(t, http.MethodPost, "/views", harness.Object{
		"name": "By name", "filters": harness.Object{"link": []string{first.Slug, first.ID}}, "versus": harness.Object{"link.not": []string{second.ShortURL}},
	}), http.StatusCreated)
	named = harness.Get[view](t, c, "/views/"+named.ID)
	harness.Equal(t, "links named by slug and URL", []map[string][]string{named.Filters, named.Versus}, []map[string][]string{{"link": {first.ID}}, {"link.not": {second.ID}}})
}

func notes(t *testing.T, c harness.Client) {
	type note struct{ ID, Date, Text string }
	one, other := c.Create(t, harness.Object{"url": "https://example.com/1"}), c.Create(t, harness.Object{"url": "https://example.com/2"})
	add := func(date, text string, link any, status int) note {
		return harness.Decode[note](t, c.Call(t, http.MethodPost, "/notes", harness.Object{"date": date, "text": text, "link_id": link}), status)
	}
	expect := func(query string, want ...string) {
		t.Helper()
		var texts []string
		for _, n := range harness.Get[harness.List[note]](t, c, "/notes?"+query).Items {
			texts = append(texts, n.Text)
		}
		harness.Equal(t, "the notes of "+query, texts, want)
	}
	launch := add("2025-03-10", "Launch 🚀", nil, http.StatusCreated)
	harness.Equal(t, "the same note again", add("2025-03-10", " Launch 🚀", nil, http.StatusOK), launch)
	add("2025-03-10", "launch 🎉", one.ID, http.StatusCreated)
	poster := add("2025-03-01", "Poster", other.ID, http.StatusCreated)
	expect("", "Poster", "Launch 🚀", "launch 🎉")
	expect("link="+one.ID, "Launch 🚀", "launch 🎉")
	expect("from=2025-03-01&to=2025-03-09", "Poster")

	for _, bad := range [][2]string{{"2025-02-30", "x"}, {"2025-3-1", "x"}, {"1969-12-31", "x"}, {"2025-03-01", " "}, {"2025-03-01", strings.Repeat("长", 501)}} {
		add(bad[0], bad[1], nil, http.StatusUnprocessableEntity)
	}
	add("2025-03-01", "x", "no id", http.StatusNotFound)
	c.Call(t, http.MethodGet, "/notes?from=March", nil).Expect(t, http.StatusUnprocessableEntity)

	c.Call(t, http.MethodPatch, "/notes/"+poster.ID, harness.Object{"date": "2025-03-11"}).Expect(t, http.StatusOK)
	expect("link="+one.ID, "Launch 🚀", "launch 🎉")
	c.Call(t, http.MethodPatch, "/notes/"+poster.ID, harness.Object{"link_id": nil}).Expect(t, http.StatusOK)
	expect("link="+one.ID, "Launch 🚀", "launch 🎉", "Poster")
	c.Call(t, http.MethodPatch, "/notes/"+poster.ID, harness.Object{"text": "Poster"}).Expect(t, http.StatusOK)
	c.Call(t, http.MethodPatch, "/notes/"+poster.ID, harness.Object{"date": launch.Date, "text": launch.Text}).Expect(t, http.StatusConflict)
	c.Call(t, http.MethodDelete, "/notes/"+launch.ID, nil).Expect(t, http.StatusNoContent)
	c.Call(t, http.MethodDelete, "/links/"+one.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)
	expect("", "Poster")
}
