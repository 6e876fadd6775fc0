//go:build cluster

package cluster_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/pkg/click"
)

// ledger is the clients' own record. Each visit carries its number as utm_content, so it can be found in the store.
type ledger struct {
	links []harness.Link
	marks []ledgerMark

	mu     sync.Mutex
	visits []ledgerVisit
}

type ledgerVisit struct {
	link       harness.Link
	ip, method string
	// answered is false only for a request that met a killed redirector, which may or may not have recorded it.
	answered bool
}

// scannerIP sends HEAD and then GET for the first link, so that verdicts keep changing under whatever a test does.
const scannerIP = "81.2.69.200"

func (l *ledger) begin() (int, ledgerVisit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	number := len(l.visits)
	// The last link is the busiest.
	v := ledgerVisit{link: l.links[min(number%11, len(l.links)-1)], ip: fmt.Sprint("81.2.69.", number%53), method: http.MethodGet}
	if number%20 < 2 {
		v = ledgerVisit{link: l.links[0], ip: scannerIP, method: []string{http.MethodHead, http.MethodGet}[number%20]}
	}
	l.visits = append(l.visits, v)
	return number, v
}

func (l *ledger) answer(number int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.visits[number].answered = true
}

// late returns encoded clicks on each of the UTC days that are so many days ago.
func (l *ledger) late(t *testing.T, daysAgo ...int) (records [][]byte) {
	for _, ago := range daysAgo {
		for i := range 200 {
			number, v := l.begin()
			at := time.Now().Truncate(24*time.Hour).AddDate(0, 0, -ago).Add(time.Duration(i) * 431 * time.Second)
			if v.method == http.MethodHead {
				// That puts it a second before the next visit, which is the scanner's GET.
				at = at.Add(430 * time.Second)
			}
			event, err := click.Decode(encodeClick(t, v.link, at, v.ip, fmt.Sprint("utm_content=", number)))
			harness.Must(t, err)
			event.Head = v.method == http.MethodHead
			records = append(records, click.Append(nil, &event))
			l.answer(number)
		}
	}
	return records
}

// visitedRedirector is a redirector under steady visits.
type visitedRedirector struct {
	*harness.Process
	// changes is odd while the process is killed or starting.
	changes atomic.Int64
}

func (r *visitedRedirector) crash(t *testing.T) {
	r.changes.Add(1)
	r.Kill()
	harness.Must(t, r.Start())
	r.changes.Add(1)
}

// visit sends steady clicks until ctx ends, and fails the test for each that a live redirector does not redirect.
func (l *ledger) visit(ctx context.Context, t *testing.T, r *visitedRedirector) {
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		number, v := l.begin()
		before := r.changes.Load()
		reply, err := r.Do(context.Background(), v.method, fmt.Sprintf("%s/%s?utm_content=%d", r.LinksURL, v.link.Slug, number), nil,
			"User-Agent", harness.Browser, "X-Forwarded-For", v.ip)
		if err == nil && reply.Status == http.StatusFound {
			l.answer(number)
		} else if err == nil || (before%2 == 0 && before == r.changes.Load()) {
			t.Errorf("a live redirector answered visit %d with %d, %v", number, reply.Status, err)
			return
		}
	}
}

type listedClick struct {
	Time       time.Time
	Link       string
	Dimensions map[string]string
}

// stored checks that the store lists every answered visit, none twice and nothing else, and returns the list.
func (l *ledger) stored(t *testing.T, api harness.Client) (clicks []listedClick) {
	t.Helper()
	for cursor := ""; ; {
		page := harness.Get[harness.List[listedClick]](t, api, "/stats/clicks?traffic=all&limit=1000&cursor="+url.QueryEscape(cursor))
		if clicks, cursor = append(clicks, page.Items...), page.NextCursor; cursor == "" {
			break
		}
	}
	seen := map[int]bool{}
	for _, c := range clicks {
		number, err := strconv.Atoi(c.Dimensions["utm_content"])
		if err != nil || seen[number] || l.visits[number].link.ID != c.Link {
			t.Fatalf("a click is counted twice, or was never made: %+v", c)
		}
		seen[number] = true
	}
	for number, v := range l.visits {
		if v.answered && !seen[number] {
			t.Fatalf("visit %d of %d was redirected, and is not counted", number, len(l.visits))
		}
	}
	return clicks
}

// audit holds every route of the statistics against the ledger. No visit may be under way.
func (l *ledger) audit(t *testing.T, api harness.Client) {
	t.Helper()
	clicks := l.judged(t, api)
	perLink, perReason := map[string]int64{}, map[string]int64{}
	for _, c := range clicks {
		if perReason[c.Dimensions["bot_reason"]]++; c.Dimensions["bot"] == "" {
			perLink[c.Link]++
		}
	}
	if perReason["scanner"] == 0 {
		t.Error("no verdict has changed")
	}
	harness.Equal(t, "clicks by reason", api.ClicksBy(t, "bot_reason", "traffic=all"), perReason)
	harness.Equal(t, "clicks by link", api.ClicksBy(t, "link", ""), perLink)
	harness.Equal(t, "clicks by country", api.ClicksBy(t, "country", "traffic=all"), map[string]int64{"GB": int64(len(clicks))})

	sparklines := map[string]int64{}
	for _, line := range harness.Get[harness.List[struct {
		Link   string
		Clicks []int64
	}]](t, api, "/stats/sparklines?"+l.linkFilter()).Items {
		sparklines[line.Link] = total(line.Clicks...)
	}
	harness.Equal(t, "sparklines", sparklines, perLink)

	l.auditScope(t, api, "", clicks)
	for _, link := range l.links {
		l.auditScope(t, api, link.ID, clicks)
		harness.Eventually(t, patience, "the link's own total", perLink[link.ID], func() int64 {
			return harness.Get[harness.Link](t, api, "/links/"+link.ID).Clicks
		})
	}
}

func (l *ledger) linkFilter() string {
	filter := url.Values{}
	for _, link := range l.links {
		filter.Add("link", link.ID)
	}
	return filter.Encode()
}

// auditScope checks one link, or all of them, in a zone that neither the servers nor UTC share.
func (l *ledger) auditScope(t *testing.T, api harness.Client, link string, clicks []listedClick) {
	t.Helper()
	zone, err := time.LoadLocation("Asia/Kathmandu")
	harness.Must(t, err)
	query := "tz=Asia/Kathmandu"
	if link != "" {
		query += "&link=" + link
	}
	var want harness.Summary
	var heat [7][24]int64
	visitors, days := map[string]bool{}, map[string]int64{}
	for _, c := range clicks {
		switch {
		case link != "" && c.Link != link:
		case c.Dimensions["bot"] != "":
			want.Bots++
		default:
			local := c.Time.In(zone)
			visitors[c.Time.UTC().Format(time.DateOnly)+l.visitOf(c).ip] = true
			days[local.Format(time.DateOnly)]++
			heat[(local.Weekday()+6)%7][local.Hour()]++
			want.Clicks, want.Visitors = want.Clicks+1, int64(len(visitors))
		}
	}
	harness.Equal(t, "summary of "+query, harness.Get[harness.Summary](t, api, "/stats/summary?"+query), want)
	harness.Equal(t, "heat map of "+query, harness.Get[struct{ Clicks [7][24]int64 }](t, api, "/stats/heatmap?"+query).Clicks, heat)
	series := map[string]int64{}
	for _, bucket := range harness.Get[harness.List[struct {
		Time   time.Time
		Clicks int64
	}]](t, api, "/stats/timeseries?interval=day&"+query).Items {
		if bucket.Clicks > 0 {
			series[bucket.Time.In(zone).Format(time.DateOnly)] = bucket.Clicks
		}
	}
	harness.Equal(t, "days of "+query, series, days)
}

func total(numbers ...int64) (sum int64) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}
