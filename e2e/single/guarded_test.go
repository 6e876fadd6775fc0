package single

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const guardedURL = "https://secret.example/plan"

func postPassword(t *testing.T, p *harness.Process, path string, form url.Values, headers ...string) harness.Reply {
	t.Helper()
	reply, err := p.Do(t.Context(), http.MethodPost, p.LinksURL+path, strings.NewReader(form.Encode()),
		append([]string{"User-Agent", harness.Browser, "Content-Type", "application/x-www-form-urlencoded"}, headers...)...)
	harness.Must(t, err)
	return reply
}

// withheld fails the test unless the reply has the status and gives the destination away nowhere.
func withheld(t *testing.T, reply harness.Reply, status int) {
	t.Helper()
	if all := fmt.Sprint(reply.Expect(t, status).Header, string(reply.Body)); strings.Contains(all, "secret.example") {
		t.Errorf("the destination leaks: %s", all)
	}
}

func TestAPasswordHidesTheDestinationAndOnlyUnlockingIsAClick(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	const password = "sésame & 芝麻+"
	l := p.Create(t, harness.Object{"slug": "plan", "url": guardedURL, "title": guardedURL, "password": password, "redirect_status": 307})

	form := p.Visit(t, "/plan", "Referer", `https://news.example/"><script>`)
	withheld(t, form, http.StatusOK)
	if page := string(form.Body); !strings.Contains(page, `type="password"`) || !strings.Contains(page, "https://news.example/") || strings.Contains(page, "<script") {
		t.Errorf("the page is %s", page)
	}
	withheld(t, visitWith(t, p, http.MethodHead, "/plan"), http.StatusOK)
	withheld(t, p.Visit(t, "/plan?password="+url.QueryEscape(password)), http.StatusOK)
	// The second round meets a redirector that has already seen the right password.
	for range 2 {
		withheld(t, postPassword(t, p, "/plan", url.Values{"password": {"wrong"}}), http.StatusForbidden)
		withheld(t, postPassword(t, p, "/plan", nil), http.StatusForbidden)
		unlocked := postPassword(t, p, "/plan?referrer=x", url.Values{"password": {password}, "referrer": {"https://news.example/"}}, "Referer", l.ShortURL)
		harness.Equal(t, "unlocking", unlocked.Answer()+unlocked.Header.Get("Set-Cookie"), "303 "+guardedURL+"?referrer=x")
	}
	awaitClicksBy(t, p, l, "referrer", map[string]int64{"news.example": 2})

	p.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"password": "another"}).Expect(t, http.StatusOK)
	time.Sleep(time.Second)
	withheld(t, postPassword(t, p, "/plan", url.Values{"password": {password}}), http.StatusForbidden)
	if strings.Contains(p.Output(), "sésame") {
		t.Error("the password is in the log")
	}
}

func TestGuessesAreThrottledButRightPasswordsAreNot(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Create(t, harness.Object{"slug": "plan", "url": guardedURL, "password": "right"})
	try := func(password, from string) harness.Reply {
		return postPassword(t, p, "/plan", url.Values{"password": {password}}, "X-Forwarded-For", from)
	}
	for range 40 {
		try("right", harness.London).Expect(t, http.StatusSeeOther)
	}
	for i := range 10 {
		withheld(t, try("wrong", fmt.Sprint("2001:db8::", i)), http.StatusForbidden)
	}
	throttled := try("right", "2001:db8::ffff")
	withheld(t, throttled, http.StatusTooManyRequests)
	if throttled.Header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	try("right", harness.London).Expect(t, http.StatusSeeOther)

	judged := 0
	for i := range 250 {
		if try("wrong", fmt.Sprint("198.51.100.", i)).Status == http.StatusForbidden {
			judged++
		}
	}
	if judged < 90 || judged > 150 {
		t.Errorf("%d guesses from 250 addresses were judged, want about 100", judged)
	}
}

func TestAClickLimitIsExactAndOutlivesARestart(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "five", "url": guardedURL, "max_clicks": 5})
	var visitors sync.WaitGroup
	var mu sync.Mutex
	answers := map[string]int{}
	for range 100 {
		visitors.Go(func() {
			reply, _ := p.Do(t.Context(), http.MethodGet, p.LinksURL+"/five", nil, "User-Agent", harness.Browser) // A failure shows as status 0.
			mu.Lock()
			defer mu.Unlock()
			answers[reply.Answer()]++
		})
	}
	visitors.Wait()
	harness.Equal(t, "answers", answers, map[string]int{"302 " + guardedURL: 5, "410": 95})

	p.Kill()
	harness.Must(t, p.Start())
	p.Answers(t, "/five", "410")
	p.Call(t, http.MethodPatch, "/links/"+l.ID, harness.Object{"max_clicks": 6, "expired_url": "https://example.com/late"}).Expect(t, http.StatusOK)
	time.Sleep(time.Second)
	p.Answers(t, "/five", "302 "+guardedURL)
	p.Answers(t, "/five", "302 https://example.com/late")
	awaitClicksBy(t, p, l, "rule", map[string]int64{"": 6, "expired": 1})
}

func TestBotsAndWrongPasswordsDoNotUseUpALink(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	l := p.Create(t, harness.Object{"slug": "once", "url": guardedURL, "max_clicks": 1})
	const preview = "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)"
	withheld(t, visitWith(t, p, http.MethodHead, "/once"), http.StatusOK)
	withheld(t, p.Visit(t, "/once", "User-Agent", preview), http.StatusOK)
	withheld(t, p.Visit(t, "/once", "Sec-Purpose", "prefetch"), http.StatusServiceUnavailable)
	p.Answers(t, "/once", "302 "+guardedURL)
	withheld(t, p.Visit(t, "/once", "User-Agent", preview), http.StatusGone)
	withheld(t, p.Visit(t, "/once"), http.StatusGone)
	p.AwaitSummary(t, "link="+l.ID, harness.Summary{Clicks: 1, Visitors: 1})

	p.Create(t, harness.Object{"slug": "both", "url": guardedURL, "max_clicks": 1, "password": "right"})
	withheld(t, p.Visit(t, "/both"), http.StatusOK)
	withheld(t, postPassword(t, p, "/both", url.Values{"password": {"wrong"}}), http.StatusForbidden)
	postPassword(t, p, "/both", url.Values{"password": {"right"}}).Expect(t, http.StatusSeeOther)
	withheld(t, p.Visit(t, "/both"), http.StatusGone)
}

func TestACachedLinkStartsAndEndsOnTime(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	moment := time.Now().Add(3 * time.Second).In(time.FixedZone("", 9*3600))
	p.Create(t, harness.Object{"slug": "starts", "url": guardedURL, "starts_at": moment})
	p.Create(t, harness.Object{"slug": "ends", "url": guardedURL, "expires_at": moment})
	p.Create(t, harness.Object{"slug": "moves", "url": guardedURL, "expires_at": moment, "expired_url": "https://example.com/late"})
	withheld(t, p.Visit(t, "/starts"), http.StatusNotFound)
	p.Answers(t, "/ends", "302 "+guardedURL)
	p.Answers(t, "/moves", "302 "+guardedURL)
	time.Sleep(time.Until(moment))
	p.Answers(t, "/starts", "302 "+guardedURL)
	withheld(t, p.Visit(t, "/ends"), http.StatusGone)
	p.Answers(t, "/moves", "302 https://example.com/late")
}
