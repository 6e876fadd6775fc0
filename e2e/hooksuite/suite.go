package hooksuite

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

type object = harness.Object

var linkEvents = []string{"link.created", "link.updated", "link.deleted"}

// Run runs the suite, all at once, since it mostly waits. Each test has a workspace of its own.
func Run(t *testing.T, c harness.Client) {
	var running sync.WaitGroup
	defer running.Wait()
	for name, test := range map[string]func(*testing.T, harness.Client){
		"a link's change is sent by whichever path it came":       linkChanges,
		"clicks and conversions are sent, and bots only if asked": clicksAndConversions,
		"a limited folder is left out unless it is asked for":     limitedFolders,
		"a failure is logged, and sent again under its id":        failures,
		"a receiver that hangs holds up no other":                 hanging,
		"bad settings are refused, and secrets are shown once":    refusals,
		"a URL's password is neither shown nor lost":              passwordInURL,
		"a chat is written to in the workspace's language":        chats,
	} {
		// A busy server refuses to hash many passwords at once, so the owners sign up in turn.
		team := c.NewWorkspace(t, "Team")
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, team) }) })
	}
}

func create(t *testing.T, c harness.Client, slug string, fields object) harness.Link {
	t.Helper()
	fields["slug"], fields["url"] = slug, "https://example.com/"+slug
	return c.Create(t, fields)
}

func linkChanges(t *testing.T, c harness.Client) {
	all := Add(t, c, object{"events": linkEvents}, OK)
	tagged := Add(t, c, object{"events": linkEvents, "tags": []string{"sale"}}, OK)
	rest := create(t, c, "by-rest", object{"tags": []string{"sale"}, "password": harness.Password, "external_id": "crm-1", "metadata": object{"seat": 7}})
	all.Expect(t, "link.created by-rest")
	body := string(all.Requests()[0].Body)
	for text, want := range map[string]bool{`"has_password":true`: true, `"external_id":"crm-1"`: true, `"metadata":{"seat":7}`: true, rest.ShortURL: true, "argon": false} {
		harness.Equal(t, body+" has "+text, strings.Contains(body, text), want)
	}
	named := Add(t, c, object{"events": []string{"link.deleted"}, "links": []string{rest.ID}}, OK)

	c.Call(t, "POST", "/links/batch", object{"links": []object{{"url": "https://example.com/b", "slug": "by-batch"}}}).Expect(t, 200)
	c.Call(t, "POST", "/imports/links?dry_run=true", strings.NewReader("slug,url\nby-trial,https://example.com/t\n")).Expect(t, 200)
	c.Call(t, "POST", "/imports/links", strings.NewReader("slug,url\nby-import,https://example.com/i\n")).Expect(t, 200)
	yourls, err := c.Do(t.Context(), "GET", c.AdminURL+"/yourls-api.php?action=shorturl&format=json&keyword=by-yourls&url=https://example.com/y&signature="+c.NewKey(t, false).Key, nil)
	harness.Must(t, err)
	yourls.Expect(t, 200)
	bitly, err := c.Do(t.Context(), "POST", c.AdminURL+"/v4/shorten", strings.NewReader(`{"long_url":"https://example.com/bitly"}`),
		"Authorization", "Bearer "+c.NewKey(t, false).Key, "Content-Type", "application/json")
	harness.Must(t, err)
	_, byBitly, _ := strings.Cut(harness.Decode[struct{ ID string }](t, bitly, 201).ID, "/")
	c.Call(t, "POST", "/links", object{"url": "https://example.com/refused", "slug": "by-rest"}).Expect(t, 409)
	c.Call(t, "POST", "/tags/rename", object{"from": []string{"sale"}, "to": "over"}).Expect(t, 200)
	c.Call(t, "PATCH", "/links/"+rest.ID, object{"tags": nil}).Expect(t, 200)
	c.Call(t, "POST", "/links/bulk", object{"ids": []string{rest.ID}, "action": "delete"}).Expect(t, 204)
	c.Call(t, "DELETE", "/links/"+rest.ID+"?purge=true", nil).Expect(t, 204)
	c.Call(t, "DELETE", "/links/"+create(t, c, "by-purge", object{}).ID+"?purge=true", nil).Expect(t, 204)

	all.Expect(t, "link.created by-rest", "link.created by-batch", "link.created by-import", "link.created by-yourls", "link.created "+byBitly,
		"link.updated by-rest", "link.updated by-rest", "link.deleted by-rest", "link.created by-purge", "link.deleted by-purge")
	// It follows its tag to the new name, and still hears of the edit that takes the tag away.
	tagged.Expect(t, "link.created by-rest", "link.updated by-rest", "link.updated by-rest")
	named.Expect(t, "link.deleted by-rest")
}

func clicksAndConversions(t *testing.T, c harness.Client) {
	create(t, c, "shop", object{"pass_click_id": true, "tags": []string{"sale"}})
	create(t, c, "blog", object{})
	c.Visit(t, "/blog")
	c.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1})
	people := Add(t, c, object{"events": []string{"click", "conversion"}, "tags": []string{"sale"}}, OK)
	everyone := Add(t, c, object{"events": []string{"click"}, "bots": true, "batch": true}, OK)
	c.Visit(t, "/shop", "User-Agent", "curl/8.1")
	c.Visit(t, "/blog")
	landing, err := url.Parse(c.Visit(t, "/shop", "Referer", "https://news.example/").Header.Get("Location"))
	harness.Must(t, err)
	people.Expect(t, "click shop")
	click := people.Event(t, people.Requests()[0]).Data
	harness.Equal(t, "the click", fmt.Sprint(click.Bot, " ", click.Dimensions["referrer"], click.Link.Tags), "false news.example[sale]")

	sale := object{"click_id": landing.Query().Get("hop_id"), "name": "sale", "amount": 19.99, "currency": "EUR", "external_id": "1", "customer_id": "ada"}
	c.Call(t, "POST", "/conversions", sale).Expect(t, 201)
	c.Call(t, "POST", "/conversions", sale).Expect(t, 200)
	people.Expect(t, "click shop", "conversion shop")
	sent := people.Event(t, people.Requests()[1]).Data
	harness.Equal(t, "the conversion", fmt.Sprint(sent.Name, " ", sent.Amount, " ", sent.CustomerID), "sale 19.99 ada")
	everyone.Expect(t, "click shop", "click shop", "click blog")

	c.Call(t, "DELETE", "/customers?customer_id=ada", nil).Expect(t, 204)
	logged := c.Call(t, "GET", "/webhooks/"+people.ID+"/deliveries/"+people.AwaitLog(t, c, "delivered", 1).ID, nil).Expect(t, 200)
	harness.Equal(t, "an erased customer is gone from the log", strings.Contains(string(logged.Body), `"customer_id":null`), true)
}

func limitedFolders(t *testing.T, c harness.Client) {
	folder := harness.Decode[struct{ ID string }](t, c.Call(t, "POST", "/folders", object{"name": "Board", "limited": true}), 201)
	events := append([]string{"click"}, linkEvents...)
	plain, trusted := Add(t, c, object{"events": events}, OK), Add(t, c, object{"events": events, "limited_folders": true}, OK)
	merger := create(t, c, "merger", object{"folder_id": folder.ID, "title": "Confidential"})
	create(t, c, "menu", object{})
	c.Visit(t, "/merger")
	c.Visit(t, "/menu")
	trusted.Expect(t, "link.created merger", "link.created menu", "click merger", "click menu")
	c.Call(t, "PATCH", "/links/"+merger.ID, object{"folder_id": nil, "title": "News"}).Expect(t, 200)
	plain.Expect(t, "link.created menu", "click menu", "link.updated merger")
	for _, r := range plain.Requests() {
		harness.Equal(t, "the old title is told", strings.Contains(string(r.Body), "Confidential"), false)
	}
	c.Invite(t, "editor").Call(t, "GET", "/webhooks/"+trusted.ID+"/deliveries", nil).Expect(t, 403)
}

func failures(t *testing.T, c harness.Client) {
	h := Add(t, c, object{"events": linkEvents}, func(n int, r *http.Request) (int, string) {
		return []int{500, 200, 200, 410, 200}[min(n, 4)], "no route for " + r.RequestURI
	})
	path := "/webhooks/" + h.ID
	create(t, c, "retried", object{})
	d := h.AwaitLog(t, c, "delivered", 2)
	harness.Equal(t, "the first try", fmt.Sprint(d.Tries[0]), "{500 no route for /hook/…?key=… the receiver answered 500}")
	c.Call(t, "POST", path+"/deliveries/"+d.ID+"/retry", nil).Expect(t, 202)
	h.AwaitLog(t, c, "delivered", 3)
	for _, r := range h.Requests() {
		harness.Equal(t, "the id", r.Header.Get("webhook-id"), d.MessageID)
	}

	create(t, c, "refused", object{})
	h.AwaitLog(t, c, "failed", 1)
	now := harness.Get[*Hook](t, c, path)
	harness.Equal(t, "after a 410", fmt.Sprint(now.Enabled, now.Gone, now.Failed, now.FailingSince != nil), "false true 1 true")
	c.Call(t, "POST", path+"/test", nil).Expect(t, 409)
	create(t, c, "unheard", object{})
	c.Call(t, "PATCH", path, object{"enabled": true}).Expect(t, 200)
	c.Call(t, "POST", path+"/retry", nil).Expect(t, 204)
	c.Call(t, "POST", path+"/test", nil).Expect(t, 202)
	h.Expect(t, "link.created retried", "link.created retried", "link.created refused", "test ")
}

func hanging(t *testing.T, c harness.Client) {
	release := make(chan struct{})
	slow := Add(t, c, object{"events": linkEvents}, func(_ int, r *http.Request) (int, string) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return 500, ""
	})
	defer close(release)
	quick := Add(t, c, object{"events": linkEvents}, OK)
	var links []object
	var want []string
	// One after another, these would hang for far longer than the test waits.
	for i := range 300 {
		links, want = append(links, object{"url": "https://example.com/", "slug": fmt.Sprint("many", i)}), append(want, fmt.Sprint("link.created many", i))
	}
	c.Call(t, "POST", "/links/batch", object{"links": links}).Expect(t, 200)
	quick.Expect(t, want...)
	harness.Equal(t, "waiting", harness.Get[*Hook](t, c, "/webhooks/"+slow.ID).Waiting, 300)
	c.Call(t, "DELETE", "/webhooks/"+slow.ID, nil).Expect(t, 204)
}

func refusals(t *testing.T, c harness.Client) {
	h := Add(t, c, object{"events": linkEvents}, OK)
	path := "/webhooks/" + h.ID
	for code, fields := range map[string]object{
		"private_address": {"url": "http://127.0.0.2/"}, "invalid_url": {"url": "example"}, "invalid_events": {"events": []string{}},
		"invalid_links": {"links": []string{"999999"}}, "invalid_tags": {"tags": []string{" "}}, "invalid_secret": {"secret": "mine"},
	} {
		harness.Equal(t, "the refusal", harness.Decode[harness.Problem](t, c.Call(t, "PATCH", path, fields), 422).Code, code)
	}
	chat := Add(t, c, object{"events": []string{"alert"}, "format": "feishu", "secret": "the-chats-secret"}, OK)
	listed := string(c.Call(t, "GET", "/webhooks", nil).Expect(t, 200).Body)
	harness.Equal(t, "secrets in "+listed, strings.Contains(listed, h.Secret) || strings.Contains(listed, "chats-secret") || strings.Count(listed, Token) != 2, false)
	c.Call(t, "PATCH", "/webhooks/"+chat.ID, object{"url": chat.URL}).Expect(t, 200)
	c.Call(t, "POST", "/webhooks/"+chat.ID+"/test", nil).Expect(t, 202)
	chat.AwaitLog(t, c, "delivered", 1)
	harness.Equal(t, "the URL after it was sent back as shown", chat.Requests()[0].Query.Get("key"), Token)

	c.Call(t, "POST", "/webhooks", object{"url": chat.URL, "format": "feishu", "events": linkEvents}).Expect(t, 422)
	refusal := c.NewKey(t, false).Call(t, "GET", "/webhooks", nil).Expect(t, 403)
	harness.Equal(t, "a key is told what to do", strings.Contains(string(refusal.Body), "--initial-api-key"), true)

	h.Secret = harness.Decode[struct{ Secret string }](t, c.Call(t, "POST", path+"/secret", nil), 200).Secret
	c.Call(t, "POST", path+"/test", nil).Expect(t, 202)
	h.Expect(t, "test ")
}

func passwordInURL(t *testing.T, c harness.Client) {
	h := Add(t, c, object{"events": linkEvents}, func(_ int, r *http.Request) (int, string) { return 200, r.Header.Get("Authorization") })
	path := "/webhooks/" + h.ID
	shown := harness.Decode[*Hook](t, c.Call(t, "PATCH", path, object{"url": strings.Replace(h.URL, "://", "://ada:open-sesame@", 1)}), 200).URL
	harness.Equal(t, "the password is shown", strings.Contains(shown, "sesame"), false)
	// The form starts with what is shown, so an edit of the path would save the mask as the password.
	c.Call(t, "PATCH", path, object{"url": strings.Replace(shown, "/hook/", "/v2/", 1)}).Expect(t, 422)
	c.Call(t, "POST", path+"/test", nil).Expect(t, 202)
	harness.Equal(t, "the answer in the log", h.AwaitLog(t, c, "delivered", 1).Tries[0].Answer, "Basic …")
	harness.Equal(t, "what the receiver got", h.Requests()[0].Header.Get("Authorization"), "Basic YWRhOm9wZW4tc2VzYW1l")
}

func chats(t *testing.T, c harness.Client) {
	c.Call(t, "PATCH", "/workspace", object{"language": "zh"}).Expect(t, 200)
	h := Add(t, c, object{"events": []string{"link.created", "click"}, "format": "slack"}, OK)
	l := create(t, c, "spring", object{"title": "<!channel> 春季"})
	c.Visit(t, "/spring")
	for _, want := range []string{`新建链接：\u0026lt;!channel\u0026gt; 春季 ` + l.ShortURL, "• 1 次点击 · "} {
		harness.Eventually(t, patience, "a message with "+want, true, func() (found bool) {
			for _, r := range h.Requests() {
				found = found || strings.Contains(string(r.Body), want)
			}
			return found
		})
	}
}
