package linksuite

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

const (
	mailing  = destination + "?utm_medium=email"
	chrome80 = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/80.0.3987.163 Safari/537.36"
	safari   = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 Mobile/15E148 Safari/604.1"
)

var mailFilter = []string{"User-Agent", chrome80, "X-Forwarded-For", "40.107.218.9"}

// givenAway are requests that one look shows to be a machine's.
var givenAway = []struct {
	query   string
	headers []string
}{
	{"", mailFilter},
	{"?utm_medium=fzbvy", nil},
	{"", []string{"User-Agent", safari + " thirdLandingPageFeInfra"}},
	{"", []string{"User-Agent", safari, "X-Forwarded-For", "173.252.70.9"}},
	{"", []string{"signature-agent", `"https://agent.example"`}},
	{"", []string{"User-Agent", safari, "X-Forwarded-For", harness.London, "X-Forwarded-Proto", "https"}},
}

func (s site) signs(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "news", "url": mailing})
	for _, r := range givenAway {
		s.Visit(t, "/news"+r.query, r.headers...).Expect(t, http.StatusFound)
	}
	for _, person := range [][]string{
		{"User-Agent", safari, "Accept-Language", ""},
		{"User-Agent", safari, "X-Forwarded-For", harness.London, "X-Forwarded-Proto", "https", "Sec-Fetch-Mode", "navigate"},
		{"User-Agent", safari, "Accept-Language", "en", "X-Forwarded-For", "172.225.1.1"},
	} {
		s.Visit(t, "/news", person...).Expect(t, http.StatusFound)
	}
	// A log has no Accept-Language, so an old browser is its only sign.
	past := time.Now().Add(-time.Minute)
	s.AddPastClicks(t, []harness.PastClick{{Slug: "news", Time: past, IP: "40.107.218.9", Agent: chrome80}, {Slug: "news", Time: past, IP: harness.London, Agent: chrome80}})
	s.awaitClicksByReason(t, l, map[string]int64{"": 4, "scanner": 5, "link_preview": 1, "ai_crawler": 1})

	type sentence struct{ Code, Text string }
	evidence := func(query string) []sentence {
		return harness.Get[harness.List[struct{ Evidence []sentence }]](t, s.Client, "/stats/clicks?traffic=bot&bot_reason=ai_crawler&link="+l.ID+query).Items[0].Evidence
	}
	harness.Equal(t, "the evidence", evidence("")[0], sentence{"signed_agent", "It named itself an automated agent, with a Signature-Agent header."})
	harness.Equal(t, "in Chinese", evidence("&evidence_in=zh")[0].Text, "它通过 Signature-Agent 请求头表明自己是自动代理。")
}

// confirmForm opens a limited link as a doubtful visitor, and returns the form of its button.
func (s site) confirmForm(t *testing.T, path string) url.Values {
	t.Helper()
	form := url.Values{}
	page := s.Visit(t, path, append([]string{"Referer", "https://mail.example/"}, mailFilter...)...).Expect(t, http.StatusOK)
	for _, field := range hiddenField.FindAllStringSubmatch(string(page.Body), -1) {
		form.Set(field[1], field[2])
	}
	return form
}

func (s site) scannersAtALimit(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "ticket", "url": mailing, "max_clicks": 1, "redirect_status": 307})
	for _, r := range givenAway {
		reply := s.Visit(t, "/ticket"+r.query, r.headers...).Expect(t, http.StatusOK)
		if all := fmt.Sprint(reply.Header, string(reply.Body)); strings.Contains(all, "example.com") {
			t.Errorf("%v learns the destination: %s", r, all)
		}
	}
	form := s.confirmForm(t, "/ticket")
	harness.Equal(t, "a signed agent at the button", submit(t, s.Client, "/ticket", form, "Signature-Agent", "x"), "200")
	AwaitLimit(t, s.Client, l, Limit{Used: 0})

	var answers [2]string
	var taps sync.WaitGroup
	for i, c := range []harness.Client{s.Client, s.other} {
		taps.Go(func() { answers[i] = submit(t, c, "/ticket", form, mailFilter...) })
	}
	taps.Wait()
	harness.Equal(t, "a double tap", answers, [2]string{"303 " + mailing, "303 " + mailing})
	s.Answers(t, "/ticket", "410", mailFilter...)
	s.awaitClicksByReason(t, l, map[string]int64{"": 1})
	harness.Equal(t, "the referrer", s.ClicksBy(t, "referrer", "link="+l.ID), map[string]int64{"mail.example": 1})
}

func (s site) staleButton(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "seat", "url": mailing, "max_clicks": 9})
	form := s.confirmForm(t, "/seat")
	await := func(want string) {
		harness.Eventually(t, time.Minute, "the page", want, func() string {
			return fmt.Sprint(strings.Contains(string(s.Visit(t, "/seat", "User-Agent", "curl/8").Body), `type="password"`))
		})
	}
	s.edit(t, l, harness.Object{"password": "secret"})
	await("true")
	harness.Equal(t, "once there is a password", submit(t, s.Client, "/seat", form, mailFilter...), "403")
	harness.Equal(t, "with the password", submit(t, s.Client, "/seat", fillIn(t, s.Client, "/seat", "secret"), mailFilter...), "303 "+mailing)
	s.edit(t, l, harness.Object{"password": nil, "max_clicks": nil})
	await("false")
	harness.Equal(t, "once the link is plain", submit(t, s.Client, "/seat", form, mailFilter...), "303 "+mailing)
	harness.Eventually(t, time.Minute, "people", map[string]int64{"Chrome": 2}, func() map[string]int64 { return s.ClicksBy(t, "browser", "link="+l.ID) })
}
