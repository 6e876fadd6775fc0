package statsuite

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/stats"
)

func heatmap(t *testing.T, c harness.Client, query string) [][]int {
	t.Helper()
	return harness.Get[struct{ Clicks [][]int }](t, c, "/stats/heatmap?"+query).Clicks
}

func localDay(t *testing.T, c harness.Client) {
	link := c.Create(t, harness.Object{"url": "https://example.com/"})
	c.AddPastClicks(t, []harness.PastClick{{Slug: link.Slug, Time: at(t, "2025-01-15T03:00:00Z"), IP: harness.Portland}})
	const zone = "tz=America/Los_Angeles&"
	const day = zone + "from=2025-01-14&to=2025-01-14"
	harness.Equal(t, "14 January", summary(t, c, day).Clicks, 1)
	harness.Equal(t, "15 January", summary(t, c, zone+"from=2025-01-15&to=2025-01-15").Clicks, 0)
	harness.Equal(t, "breakdown", column(items(t, c, "breakdown?by=country&"+day), clicksOf), []int{1})
	for interval, want := range map[string]string{"minute": "14T19", "hour": "14T19", "day": "14T00", "week": "13T00", "month": "01T00"} {
		buckets := slices.DeleteFunc(items(t, c, "timeseries?interval="+interval+"&"+day), func(b item) bool { return b.Clicks == 0 })
		harness.Equal(t, interval, column(buckets, func(b item) string { return b.Time }), []string{"2025-01-" + want + ":00:00-08:00"})
	}
	harness.Equal(t, "Tuesday at 19:00", heatmap(t, c, day)[1][19], 1)
	harness.Equal(t, "listed time", items(t, c, "clicks?"+day)[0].Time, "2025-01-14T19:00:00-08:00")
	harness.Equal(t, "first day", harness.Get[struct{ Date string }](t, c, "/stats/first-day?"+zone).Date, "2025-01-14")
	type sparklines struct{ Items []struct{ Clicks []int } }
	lines := harness.Get[sparklines](t, c, "/stats/sparklines?"+zone+"from=2025-01-13&to=2025-01-15&link="+link.ID)
	harness.Equal(t, "sparkline", lines.Items[0].Clicks, []int{0, 1, 0})
	harness.Equal(t, "up to its instant", summary(t, c, "from=2025-01-01&to=2025-01-15T03:00:00Z").Clicks, 0)
	harness.Equal(t, "from its instant", summary(t, c, "from=2025-01-15T12:00:00%2B09:00&to=2199-12-31").Clicks, 1)
}

func clockChanges(t *testing.T, c harness.Client) {
	link := c.Create(t, harness.Object{"url": "https://example.com/"})
	var clicks []harness.PastClick
	for _, start := range []string{"2025-03-28T00:30:00Z", "2025-10-24T00:30:00Z"} {
		for hour := range 5 * 24 {
			clicks = append(clicks, harness.PastClick{Slug: link.Slug, Time: at(t, start).Add(time.Duration(hour) * time.Hour), IP: harness.Berlin})
		}
	}
	c.AddPastClicks(t, clicks)
	for dates, hours := range map[string]int{"from=2025-03-29&to=2025-03-31": 23, "from=2025-10-25&to=2025-10-27": 25} {
		query := "tz=Europe/Berlin&" + dates
		harness.Equal(t, "days", column(items(t, c, "timeseries?interval=day&"+query), clicksOf), []int{24, hours, 24})
		harness.Equal(t, "hours", column(items(t, c, "timeseries?interval=hour&"+query), clicksOf), slices.Repeat([]int{1}, 48+hours))
		harness.Equal(t, "Sunday at 02:00", heatmap(t, c, query)[6][2], hours-23)
	}
}

func everythingAddsUp(t *testing.T, c harness.Client) {
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	mail, post, other := campaign(t, c)
	start := at(t, "2024-09-20T00:00:00Z")
	var clicks []harness.PastClick
	for range 1500 {
		clicks = append(clicks, harness.PastClick{
			Slug: pick(mail.Slug, post.Slug, other.Slug), Time: start.Add(time.Duration(random.IntN(60*24*60)) * time.Minute),
			IP: pick(harness.London, harness.Berlin, harness.Tokyo, "10.0.0.1"), Agent: pick(harness.Browser, iPhone, curl),
			Referrer: pick("", "https://t.co/x", "https://www.google.com/"),
		})
	}
	c.AddPastClicks(t, clicks)
	dimensions := slices.DeleteFunc(stats.Dimensions(), func(d clickstore.Dimension) bool { return d == clickstore.ByTag })
	for round, name := range []string{
		"UTC", "Asia/Kathmandu", "Asia/Katmandu", "Europe/Kyiv", "Europe/Kiev", "US/Pacific", "America/Havana", "America/St_Johns",
		"Australia/Lord_Howe", "Pacific/Chatham", "Pacific/Kiritimati", "Etc/GMT+12",
	} {
		zone, err := time.LoadLocation(name)
		harness.Must(t, err)
		from := start.AddDate(0, 0, random.IntN(15)).Format(time.DateOnly)
		to := start.AddDate(0, 0, 45+random.IntN(15)).Format(time.DateOnly)
		query := url.Values{"tz": {name}, "from": {from}, "to": {to}}.Encode()

		byDate, total := map[string]int{}, 0
		for _, click := range clicks {
			if date := click.Time.In(zone).Format(time.DateOnly); click.Agent != curl && from <= date && date <= to {
				byDate[date]++
				total++
			}
		}
		harness.Equal(t, "summary of "+query, summary(t, c, query).Clicks, total)
		harness.Equal(t, "heat map of "+query, sum(slices.Concat(heatmap(t, c, query)...)), total)
		for _, interval := range []string{"hour", "day"} {
			got := map[string]int{}
			for _, bucket := range items(t, c, "timeseries?interval="+interval+"&"+query) {
				if bucket.Clicks > 0 {
					got[bucket.Time[:len(time.DateOnly)]] += bucket.Clicks
				}
			}
			harness.Equal(t, interval+"s of "+query, got, byDate)
		}
		by := func(i int) string { return fmt.Sprint("breakdown?by=", dimensions[(2*round+i)%len(dimensions)]) }
		for _, route := range []string{"timeseries?interval=week", "timeseries?interval=month", by(0), by(1)} {
			harness.Equal(t, route+"&"+query, sum(column(items(t, c, route+"&"+query), clicksOf)), total)
		}
	}
}

func runningDay(t *testing.T, c harness.Client) {
	// The zone is one in which it is about noon, so that no day ends during the test.
	now := time.Now()
	name := fmt.Sprintf("Etc/GMT%+d", now.UTC().Hour()-12)
	zone, err := time.LoadLocation(name)
	harness.Must(t, err)
	link := c.Create(t, harness.Object{"url": "https://example.com/"})
	var clicks []harness.PastClick
	for _, hoursAgo := range []time.Duration{1, 22, 26, 27} {
		clicks = append(clicks, harness.PastClick{Slug: link.Slug, Time: now.Add(-hoursAgo * time.Hour), IP: harness.London})
	}
	c.AddPastClicks(t, clicks)
	today := now.In(zone).Format(time.DateOnly)
	query := url.Values{"tz": {name}, "from": {today}, "to": {today}, "compare": {"previous"}}.Encode()
	got := summary(t, c, query)
	harness.Equal(t, "today and yesterday so far", []int{got.Clicks, got.Compared.Clicks}, []int{1, 2})
	hours := items(t, c, "timeseries?interval=hour&"+query)
	harness.Equal(t, "hours that have a counterpart", []bool{hours[11].Compared != nil, hours[14].Compared != nil}, []bool{true, false})
}
