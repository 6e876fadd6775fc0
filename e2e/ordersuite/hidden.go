package ordersuite

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// readings are requests whose answers must be the same for someone outside a limited folder before and after it is
// filled. For a member of the folder they must differ, so that no row passes by showing nothing.
var readings = []string{
	"/links", "/links?search=secret", "/links?tag=shared", "/links?tag.not=open", "/links?sort=most_clicked", "/links?status=deleted",
	"/links?external_id=secret-1", "/links?broken=false", "/links/count", "/links/count?search=secret", "/tags", "/tags?counts=true", "/folders",
	"/stats/summary", "/stats/summary?tag=secret", "/stats/summary?folder.not=", "/stats/summary?versus=tag%3Dsecret", "/stats/timeseries?interval=day",
	"/stats/heatmap", "/stats/first-day", "/stats/clicks?traffic=all", "/stats/export?format=csv",
	"/stats/breakdown?by=link", "/stats/breakdown?by=tag", "/stats/breakdown?by=folder", "/stats/breakdown?by=referrer",
	"/stats/breakdown?by=event", "/stats/breakdown?by=destination", "/stats/breakdown?by=tag&compare=previous&rank=change",
	"/stats/explain?compare=previous",
	"/conversions", "/conversions?customer_id=secret-buyer", "/marks", "/marks/preview?tag=shared", "/reports", "/views", "/notes",
	"/exports/links", "/exports/clicks", "/exports/conversions", "/exports/who-clicked?tag=shared",
	"/exports/clicks?cursor=start", "/exports/conversions?cursor=start",
}

// outsideReadings are the same for what is outside the REST API. Each gets an API key.
var outsideReadings = map[string]func(*testing.T, harness.Client) harness.Reply{
	"YOURLS's totals": func(t *testing.T, c harness.Client) harness.Reply { return yourls(t, c, "action=db-stats") },
	"YOURLS's list": func(t *testing.T, c harness.Client) harness.Reply {
		return yourls(t, c, "action=stats&filter=last&limit=10")
	},
	"YOURLS's expand": func(t *testing.T, c harness.Client) harness.Reply {
		return yourls(t, c, "action=expand&shorturl=secret-plan")
	},
	"Bitly's expand": func(t *testing.T, c harness.Client) harness.Reply {
		host := harness.Get[harness.List[struct{ Host string }]](t, c, "/domains").Items[0].Host
		return post(t, c, "/v4/expand", fmt.Sprintf(`{"bitlink_id":"%s/secret-plan"}`, host))
	},
	"the files in a ZIP of QR codes": func(t *testing.T, c harness.Client) harness.Reply {
		return harness.Reply{Body: c.Call(t, http.MethodGet, "/exports/qr", nil).Unzip(t)["links.csv"]}
	},
	"an assistant's links":  assistant("find_links", nil),
	"an assistant's totals": assistant("get_totals", nil),
	"an assistant's tags":   assistant("get_breakdown", object{"by": "tag"}),
}

func assistant(tool string, arguments object) func(*testing.T, harness.Client) harness.Reply {
	return func(t *testing.T, c harness.Client) harness.Reply {
		text, failed := c.Assistant(t).Use(t, tool, arguments)
		if failed {
			t.Fatalf("%s: %s", tool, text)
		}
		return harness.Reply{Body: []byte(text)}
	}
}

// byID are requests that name something in the folder. Each must answer an outsider as if it did not exist.
var byID = [][2]string{
	{"GET /links/$link"}, {"GET /links/$link/history"}, {"GET /links/$link/qr"}, {"POST /links/$link/test", `{}`},
	{"PATCH /links/$link", `{"folder_id":null}`}, {"POST /links/$link/duplicate", `{}`}, {"POST /links/$link/winner", `{"variant":"A"}`},
	{"DELETE /links/$link"}, {"DELETE /links/$link?purge=true"}, {"POST /links/$link/restore"},
	{"POST /links/bulk", `{"ids":["$link"],"action":"move","folder_id":null}`},
	{"POST /links/replace", `{"ids":["$link"],"part":"host","from":"secret.example","to":"example.org","dry_run":true}`},
	{"GET /stats/summary?link=$link"}, {"GET /stats/summary?link=secret-plan"}, {"GET /stats/summary?link.not=$link"}, {"GET /stats/summary?folder=$folder"},
	{"GET /stats/sparklines?link=$link"}, {"GET /stats/variants?link=$link"}, {"GET /exports/clicks?link=$link"},
	{"POST /marks?link=$link", `{"as":"bot"}`}, {"DELETE /marks/$mark"}, {"DELETE /conversions/$conversion"},
	{"POST /reports", `{"link_id":"$link"}`}, {"POST /reports", `{"tag":"secret"}`}, {"PATCH /reports/$report", `{"password":null}`}, {"DELETE /reports/$report"},
	{"PATCH /folders/$folder", `{"name":"Mine"}`}, {"DELETE /folders/$folder"},
	{"POST /notes", `{"date":"2025-01-01","text":"Mine","link_id":"$link"}`}, {"PATCH /notes/$note", `{"text":"Mine"}`}, {"DELETE /notes/$note"},
	{"GET /exports/qr?ids=$link"}, {"POST /links/$link/preview"}, {"POST /previews", `{"link_id":"$link"}`},
	{"DELETE /views/$view"}, {"POST /reports", `{"view_id":"$view"}`}, {"POST /scheduled-reports", `{"view_id":"$view","every":"day"}`},
}

// passing matches the parts of answers that change by themselves.
var passing = regexp.MustCompile(`"as_of":("[^"]*"|null)|[^,]*,Complete up to`)

func (s site) hidden(t *testing.T) {
	insider, outsider, key, insideKey := s.Invite(t, "editor"), s.Invite(t, "editor"), s.NewKey(t, false), s.NewKey(t, false)
	members := []string{idOf(t, insider), idOf(t, insideKey)}
	yesterday := time.Now().Add(-24 * time.Hour)
	open := s.Create(t, object{"slug": "open-plan", "url": page, "tags": []string{"shared", "open"}})
	s.AddPastClicks(t, []harness.PastClick{{Slug: open.Slug, Time: yesterday, IP: "192.0.2.1"}})
	harness.Eventually(t, time.Minute, "the open link's total", 1, func() int64 { return harness.Get[harness.Link](t, s.Client, "/links/"+open.ID).Clicks })
	reader := s.Share(t, object{"tag": "shared"})

	observe := func(c harness.Client) map[string]string {
		seen := map[string]string{}
		for _, path := range readings {
			if c.Headers != nil && c.Headers[0] == "X-Report-Token" && !strings.HasPrefix(path, "/stats/") {
				continue
			}
			// A range that has ended is compared with one that does not move with the clock.
			if strings.Contains(path, "compare=") {
				path += "&to=" + yesterday.UTC().Format(time.DateOnly)
			}
			reply := c.Call(t, http.MethodGet, path, nil)
			seen[path] = fmt.Sprint(reply.Status, passing.ReplaceAllString(string(reply.Body), ""))
		}
		for name, read := range outsideReadings {
			if c.Key != "" {
				seen[name] = passing.ReplaceAllString(string(read(t, c).Body), "")
			}
		}
		return seen
	}
	outsiders := map[string]harness.Client{"a member": outsider, "a key": key, "a report's reader": reader}
	outsiders["the reader of the workspace's report"] = s.Share(t, object{"whole_workspace": true})
	before := map[string]map[string]string{"inside": observe(insideKey)}
	for who, c := range outsiders {
		before[who] = observe(c)
	}

	// A marked click and a sale are among the changes, of which not even a deleted row may show.
	cursors := map[string]string{"/exports/clicks?traffic=bot&format=ndjson&cursor=": "", "/exports/conversions?format=ndjson&cursor=": ""}
	for path := range cursors {
		cursors[path] = key.Call(t, http.MethodGet, path, nil).Header.Get("X-Next-Cursor")
	}

	ids, linkReader := s.fillLimitedFolder(t, members, yesterday)

	for path, cursor := range cursors {
		changes := string(call(t, key, "GET "+path+cursor, nil, http.StatusOK).Body)
		harness.Equal(t, path+" shows the folder", strings.Contains(changes, "secret"), false)
	}

	for path, answer := range observe(insideKey) {
		if answer == before["inside"][path] {
			t.Errorf("%s shows a member of the folder nothing of it: %.300s", path, answer)
		}
	}
	for who, c := range outsiders {
		harness.Equal(t, "what "+who+" outside the folder reads", observe(c), before[who])
	}
	for _, c := range []harness.Client{outsider, key} {
		for _, request := range byID {
			var body any
			if request[1] != "" {
				body = strings.NewReader(ids.Replace(request[1]))
			}
			refused(t, c.With("Content-Type", "application/json"), ids.Replace(request[0]), body, http.StatusNotFound, "not_found")
		}
	}
	call(t, linkReader, "GET /report", nil, http.StatusUnauthorized)
	refused(t, insider, "POST /reports", object{"link_id": ids.Replace("$link")}, http.StatusUnprocessableEntity, "invalid_link_id")
	harness.Equal(t, "a visit", s.Visit(t, "/secret-plan").Status, http.StatusFound)
	writesRevealNothing(t, outsider, ids.Replace("$folder"))
	harness.Equal(t, "the folder's links after all that", titles(t, insider, ids.Replace("tag=secret&folder=$folder")), "Imported Secret")
}

// fillLimitedFolder makes links with all that can hang on one, and then limits their folder. It returns the ids by
// their names in byID, and the reader of a report of one of the links.
func (s site) fillLimitedFolder(t *testing.T, members []string, yesterday time.Time) (*strings.Replacer, harness.Client) {
	folder := s.NewFolder(t, object{"name": "Secret"})
	l := s.Create(t, object{
		"slug": "secret-plan", "url": "https://secret.example/plan", "title": "Secret", "tags": []string{"shared", "secret"},
		"folder_id": folder, "external_id": "secret-1", "pass_click_id": true,
	})
	call(t, s.Client, "DELETE /links/"+s.Create(t, object{"url": "https://secret.example/bin", "folder_id": folder}).ID, nil, http.StatusNoContent)
	importLinks(t, s.Client, "", importedRow)
	imported := harness.Get[harness.List[link]](t, s.Client, "/links?search=imported").Items[0]
	call(t, s.Client, "PATCH /links/"+imported.ID, object{"folder_id": folder, "tags": []string{"secret"}}, http.StatusOK)

	clicks := []harness.PastClick{{Slug: l.Slug, Time: yesterday.AddDate(0, 0, -3), IP: "192.0.2.9", Referrer: "https://marked.example/"}}
	for i := range 60 {
		clicks = append(clicks, harness.PastClick{Slug: l.Slug, Time: yesterday, IP: fmt.Sprintf("198.51.100.%d", i+1), Referrer: "https://secret.example/"})
	}
	s.AddPastClicks(t, clicks)
	location, err := url.Parse(s.Visit(t, "/secret-plan").Header.Get("Location"))
	harness.Must(t, err)
	harness.Eventually(t, time.Minute, "the link's clicks", 62, func() int64 { return s.ClicksBy(t, "link", "traffic=all")[l.ID] })
	conversion := made(t, s.Client, "/conversions", object{
		"click_id": location.Query().Get("hop_id"), "name": "secret sale", "customer_id": "secret-buyer", "amount": 5, "currency": "EUR",
	})
	harness.Eventually(t, time.Minute, "the sale", 1, func() int { return len(s.ClicksBy(t, "event", "")) })

	linkReader := s.Share(t, object{"link_id": l.ID})
	made(t, s.Client, "/reports", object{"tag": "secret"})
	made(t, s.Client, "/views", object{"name": "Secret folder", "filters": object{"folder": []string{folder}}})
	made(t, s.Client, "/marks?link=secret-plan&referrer=marked.example", object{"as": "human"})
	ids := strings.NewReplacer(
		"$link", l.ID, "$folder", folder, "$conversion", conversion,
		"$report", made(t, s.Client, "/reports", object{"link_id": l.ID}),
		"$mark", made(t, s.Client, "/marks?referrer=marked.example", object{"as": "human"}),
		"$note", made(t, s.Client, "/notes", object{"date": "2025-01-01", "text": "Secret", "link_id": l.ID}),
		"$view", made(t, s.Client, "/views", object{"name": "Secret link", "filters": object{"link": []string{l.ID}}}),
	)
	made(t, s.Client, "/reports", object{"view_id": ids.Replace("$view")})
	call(t, s.Client, "PATCH /folders/"+folder, object{"limited": true, "members": members}, http.StatusOK)
	return ids, linkReader
}

const importedRow = "url,title\nhttps://example.com/imported,Imported\n"

// writesRevealNothing tries the requests that would hand out or change a link which is already there.
func writesRevealNothing(t *testing.T, outsider harness.Client, folder string) {
	refused(t, outsider, "POST /links", object{"url": page, "folder_id": folder}, http.StatusUnprocessableEntity, "invalid_folder_id")
	refused(t, outsider, "GET /links?folder="+folder, nil, http.StatusUnprocessableEntity, "invalid_folder_id")
	refused(t, outsider, "GET /exports/links?folder="+folder, nil, http.StatusUnprocessableEntity, "invalid_folder_id")
	refused(t, outsider, "POST /links", object{"url": page, "external_id": "secret-1", "upsert": true}, http.StatusConflict, "external_id_taken")
	similar := call(t, outsider, "POST /links", object{"url": page, "slug": "SECRET-plan"}, http.StatusCreated)
	harness.Equal(t, "a similar slug is named", strings.Contains(string(similar.Body), "secret-plan"), false)
	call(t, outsider, "POST /tags/rename", object{"from": []string{"secret"}, "to": "taken over"}, http.StatusOK)

	sale := harness.Decode[object](t, call(t, outsider, "POST /conversions", object{"name": "renewal", "customer_id": "secret-buyer"}, http.StatusCreated), http.StatusCreated)
	harness.Equal(t, "the link of a sale", sale["link_id"], any(""))
	clicked, err := time.Parse(time.RFC3339, sale["clicked_at"].(string))
	harness.Equal(t, "its click has its true time", err == nil && time.Since(clicked) < 24*time.Hour, true)

	// The row has made a hidden link, so it makes another, and finds that one from then on.
	harness.Equal(t, "new links from the row", importLinks(t, outsider, "", importedRow).Created, 1)
	harness.Equal(t, "new links from the row again", importLinks(t, outsider, "", importedRow).Created, 0)
	var codes []string
	for _, row := range importLinks(t, outsider, "", "url,slug,external_id,folder\nhttps://secret.example/plan,secret-plan,,\n"+
		"https://secret.example/plan,,secret-1,\nhttps://example.com/new,,,secret\n").Rows {
		codes = append(codes, row.Code+row.ShortURL)
	}
	harness.Equal(t, "rows that meet hidden links", codes, []string{"slug_taken", "external_id_taken", "invalid_folder"})
	log := strings.NewReader("slug,time\nsecret-plan," + time.Now().Add(-time.Hour).Format(time.RFC3339) + "\n")
	clicks := harness.Decode[importReport](t, outsider.Call(t, http.MethodPost, "/imports/clicks", log), http.StatusOK)
	harness.Equal(t, "a click on a hidden link", clicks.Rows[0].Code, "no_link")
}

func yourls(t *testing.T, c harness.Client, query string) harness.Reply {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodGet, c.AdminURL+"/yourls-api.php?format=json&signature="+c.Key+"&"+query, nil)
	harness.Must(t, err)
	return reply
}

func post(t *testing.T, c harness.Client, path, body string) harness.Reply {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodPost, c.AdminURL+path, strings.NewReader(body),
		"Authorization", "Bearer "+c.Key, "Content-Type", "application/json")
	harness.Must(t, err)
	return reply
}
