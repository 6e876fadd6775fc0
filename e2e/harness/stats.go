package harness

import (
	"bytes"
	"encoding/csv"
	"net/http"
	"testing"
	"time"
)

// PastClick is a row of a raw click file. An empty Agent stands for Browser.
type PastClick struct {
	Slug     string
	Time     time.Time
	IP       string
	Agent    string
	Referrer string
}

// AddPastClicks imports clicks, and fails the test unless all are new.
func (c Client) AddPastClicks(t testing.TB, clicks []PastClick) {
	t.Helper()
	rows := [][]string{{"slug", "time", "ip", "user_agent", "referrer"}}
	for _, click := range clicks {
		if click.Agent == "" {
			click.Agent = Browser
		}
		rows = append(rows, []string{click.Slug, click.Time.Format(time.RFC3339Nano), click.IP, click.Agent, click.Referrer})
	}
	var file bytes.Buffer
	Must(t, csv.NewWriter(&file).WriteAll(rows))
	report := Decode[struct{ Created int }](t, c.Call(t, http.MethodPost, "/imports/clicks", &file), http.StatusOK)
	Equal(t, "imported clicks", report.Created, len(clicks))
}

// ClicksBy returns the clicks for each value of a dimension. query holds the breakdown's other parameters.
func (c Client) ClicksBy(t testing.TB, dimension, query string) map[string]int64 {
	t.Helper()
	type row struct {
		Value  string
		Clicks int64
	}
	counts := map[string]int64{}
	for _, r := range Get[List[row]](t, c, "/stats/breakdown?by="+dimension+"&"+query).Items {
		counts[r.Value] = r.Clicks
	}
	return counts
}
