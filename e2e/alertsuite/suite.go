package alertsuite

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/hooksuite"
)

// Run runs the suite, all at once, since it mostly waits. Each test has a workspace of its own.
func Run(t *testing.T, c harness.Client) {
	var running sync.WaitGroup
	defer running.Wait()
	for name, test := range map[string]func(*testing.T, harness.Client){
		"a broken link leads to its fallback until it recovers":   breakAndRecover,
		"a check uses up no limit and makes no click":             neverFetched,
		"a thousand links that expire together make one message":  expiries,
		"a limit that is near is told, and again if it is raised": limits,
		"a surge of people is told, outside limited folders":      surge,
		"bad settings are refused":                                refusals,
	} {
		// Owners sign up in turn, since the server checks only a few passwords at once.
		owner := c.NewWorkspace(t, "Team")
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, owner) }) })
	}
}

func turn(t *testing.T, c harness.Client, settings object) {
	t.Helper()
	c.Call(t, "PATCH", "/alerts", settings).Expect(t, 200)
}

func breakAndRecover(t *testing.T, c harness.Client) {
	site := NewSite(t)
	events := hooksuite.Add(t, c, object{"events": []string{"link.broken", "link.recovered"}}, hooksuite.OK)
	alerts := Listen(t, c, object{})
	sale := c.Create(t, object{"slug": "sale", "url": site.Answer("/sale", 404), "fallback_url": site.URL + "/home", "redirect_status": 301, "aliases": []string{"offer"}})
	moved := c.Create(t, object{"slug": "moved", "url": site.Answer("/moved", 500), "fallback_url": site.URL + "/home"})
	c.Create(t, object{"slug": "bare", "url": site.Answer("/bare", 410)})
	c.Create(t, object{"slug": "members", "url": site.Answer("/members", 403)})
	leads(t, c, "/sale", "301 "+site.URL+"/sale")
	leads(t, c, "/offer", "301 "+site.URL+"/sale")
	harness.Equal(t, "requests before checks are on", site.Asked("/sale"), 0)

	turn(t, c, object{"check_destinations": true})
	AwaitBroken(t, c, "bare", "moved", "sale")
	harness.Equal(t, "the rest", harness.Get[object](t, c, "/links/count?broken=false")["count"], 1.0)
	harness.Equal(t, "the cause", harness.Get[struct{ Broken object }](t, c, "/links/"+sale.ID).Broken["cause"], "404")
	leads(t, c, "/sale", "302 "+site.URL+"/home")
	leads(t, c, "/offer", "302 "+site.URL+"/home")
	leads(t, c, "/bare", "302 "+site.URL+"/bare")
	told := Await(t, alerts, "links_broken", 1)
	harness.Equal(t, told.Text, told.Count == 3 && strings.Contains(told.Text, sale.ShortURL+" · answers 404"), true)

	site.Answer("/sale", 200)
	leads(t, c, "/sale", "301 "+site.URL+"/sale")
	edit := func(fields object) any {
		return harness.Decode[object](t, c.Call(t, "PATCH", "/links/"+moved.ID, fields), 200)["broken"]
	}
	harness.Equal(t, "a new title clears the state", edit(object{"title": "Moved"}) == nil, false)
	harness.Equal(t, "a new destination clears the state", edit(object{"url": site.URL + "/new"}) == nil, true)
	leads(t, c, "/moved", "302 "+site.URL+"/new")
	events.Expect(t, "link.broken sale", "link.broken moved", "link.broken bare", "link.recovered sale")

	site.Answer("/sale", 404)
	leads(t, c, "/sale", "302 "+site.URL+"/home")
	turn(t, c, object{"check_destinations": false})
	AwaitBroken(t, c)
	leads(t, c, "/sale", "301 "+site.URL+"/sale")
}

func neverFetched(t *testing.T, c harness.Client) {
	site := NewSite(t)
	c.Create(t, object{"url": site.URL + "/ticket?code=1", "max_clicks": 1})
	own := c.Create(t, object{"slug": "own", "url": site.URL + "/plain"})
	for _, url := range []string{"/ticket?code=1&utm_source=mail", "/go?to=/ticket%3Fcode=1", "/go?to=" + own.ShortURL} {
		c.Create(t, object{"url": site.URL + url})
	}
	turn(t, c, object{"check_destinations": true})
	harness.Eventually(t, patience, "three rounds of checks", true, func() bool { return site.Asked("/go") >= 6 })
	turn(t, c, object{"check_destinations": false})
	harness.Equal(t, "requests for the ticket", site.Asked("/ticket"), 0)

	// This is how a check arrives under a name that is not known to be ours.
	c.Visit(t, "/own", "User-Agent", "Mozilla/5.0 (compatible; Hoptrail link checker bot)").Expect(t, http.StatusForbidden)
	c.Visit(t, "/own")
	c.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
}

func expiries(t *testing.T, c harness.Client) {
	soon, page := time.Now().Add(48*time.Hour), NewSite(t).URL
	var personal []object
	for i := range 1000 {
		personal = append(personal, object{"url": fmt.Sprint(page, "/", i), "expires_at": soon})
	}
	c.Call(t, "POST", "/links/batch", object{"links": personal}).Expect(t, 200)
	folder := c.NewFolder(t, object{"name": "Board", "limited": true})
	c.Create(t, object{"slug": "merger", "url": page, "expires_at": soon.Add(-time.Hour), "folder_id": folder, "tags": []string{"board"}})
	c.Create(t, object{"url": page, "expires_at": soon.Add(10 * 24 * time.Hour)})
	plain, trusted := Listen(t, c, object{}), Listen(t, c, object{"limited_folders": true})
	tagged := Listen(t, c, object{"limited_folders": true, "tags": []string{"board"}})
	turn(t, c, object{"expiry": true})
	for h, want := range map[*hooksuite.Hook]int{plain: 1000, trusted: 1001, tagged: 1} {
		harness.Equal(t, "links", Await(t, h, "expiry_near", 1).Count, want)
		harness.Equal(t, "the hidden link is named", strings.Contains(string(h.Requests()[0].Body), "merger"), h != plain)
	}
}

func limits(t *testing.T, c harness.Client) {
	h, page := Listen(t, c, object{}), NewSite(t).URL+"/seat"
	turn(t, c, object{"limits": true})
	seats := c.Create(t, object{"slug": "seats", "url": page, "max_clicks": 10})
	c.Create(t, object{"slug": "once", "url": page, "max_clicks": 1})
	c.Create(t, object{"slug": "roomy", "url": page, "max_clicks": 11})
	for range 9 {
		for _, path := range []string{"/once", "/roomy", "/seats"} {
			c.Visit(t, path)
		}
	}
	harness.Equal(t, "the alert", Await(t, h, "limit_near", 1).Text, "1 link is near or at its click limit\n• "+seats.ShortURL+" · 9 of 10 clicks")
	c.Call(t, "PATCH", "/links/"+seats.ID, object{"max_clicks": 11}).Expect(t, 200)
	c.Visit(t, "/seats")
	harness.Equal(t, "the next", Await(t, h, "limit_near", 2).Text, "1 link is near or at its click limit\n• "+seats.ShortURL+" · 10 of 11 clicks")
}

func surge(t *testing.T, c harness.Client) {
	page := NewSite(t).URL
	c.Create(t, object{"slug": "news", "url": page})
	c.Create(t, object{"slug": "leak", "url": page, "folder_id": c.NewFolder(t, object{"name": "Board", "limited": true})})
	c.AddPastClicks(t, history(map[string]int{"news": 50, "leak": 7}))
	plain, trusted := Listen(t, c, object{}), Listen(t, c, object{"limited_folders": true})
	turn(t, c, object{"traffic": true})
	for h, want := range map[*hooksuite.Hook][2]int{plain: {50, 2}, trusted: {57, 4}} {
		told := Await(t, h, "traffic_high", 1)
		harness.Equal(t, "clicks and the usual", [2]int{told.Clicks, told.Usual}, want)
	}
}

// history gives each link two people an hour for eight days, and then its own number of people and 40 bots. That covers
// the last finished hour and the next, in case the hour turns during a test.
func history(lately map[string]int) (clicks []harness.PastClick) {
	last := time.Now().Add(-time.Minute).UTC().Truncate(time.Hour).Add(-time.Hour)
	for slug, people := range lately {
		add := func(n int, at time.Time, agent string) {
			for i := range n {
				clicks = append(clicks, harness.PastClick{Slug: slug, Time: at.Add(time.Duration(i) * time.Second), Agent: agent})
			}
		}
		for _, hour := range []time.Time{last, last.Add(time.Hour)} {
			for days := 1; days <= 8; days++ {
				add(2, hour.AddDate(0, 0, -days), harness.Browser)
			}
			add(people, hour, harness.Browser)
			add(40, hour, "curl/8.1")
		}
	}
	return clicks
}

func refusals(t *testing.T, c harness.Client) {
	c.Call(t, "PATCH", "/alerts", object{"timezone": "Mars/Olympus", "traffic": true}).Expect(t, 422)
	owner := c.Invite(t, "owner")
	owner.Call(t, "PATCH", "/alerts", object{"pipeline": true, "traffic": true}).Expect(t, 403)
	owner.Call(t, "PUT", "/alerts/mail", object{"enabled": true}).Expect(t, 409)
	harness.Equal(t, "traffic", harness.Get[object](t, c, "/alerts")["traffic"], false)
	c.Call(t, "POST", "/links", object{"url": NewSite(t).URL, "fallback_url": "javascript:alert(1)"}).Expect(t, 422)
}
