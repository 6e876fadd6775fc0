package linksuite

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

var hiddenField = regexp.MustCompile(`<input name="(\w+)" type="hidden" value="([^"]*)">`)

// fillIn opens a password page, and returns its form as a browser would send it.
func fillIn(t *testing.T, c harness.Client, path, password string) url.Values {
	t.Helper()
	form := url.Values{"password": {password}}
	for _, field := range hiddenField.FindAllStringSubmatch(string(c.Visit(t, path).Expect(t, http.StatusOK).Body), -1) {
		form.Set(field[1], field[2])
	}
	return form
}

func submit(t *testing.T, c harness.Client, path string, form url.Values, headers ...string) string {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodPost, c.LinksURL+path, strings.NewReader(form.Encode()),
		append([]string{"User-Agent", harness.Browser, "Content-Type", "application/x-www-form-urlencoded"}, headers...)...)
	if err != nil || reply.Header.Get("Set-Cookie") != "" {
		t.Errorf("error %v, headers %v", err, reply.Header)
	}
	return reply.Answer()
}

// submitAtOnce sends one form to both redirectors at the same moment.
func (s site) submitAtOnce(t *testing.T, path string, form url.Values) (answers [2]string) {
	t.Helper()
	var taps sync.WaitGroup
	for i, c := range []harness.Client{s.Client, s.other} {
		taps.Go(func() { answers[i] = submit(t, c, path, form) })
	}
	taps.Wait()
	return answers
}

func (s site) doubleTap(t *testing.T) {
	const path, admitted, refused = "/once", "303 " + destination, "302 " + fallback
	l := s.Create(t, harness.Object{"slug": "once", "url": destination, "password": "right", "max_clicks": 1, "expired_url": fallback})
	form, colleagues := fillIn(t, s.Client, path, "right"), fillIn(t, s.Client, path, "right")
	harness.Equal(t, "two taps at once", s.submitAtOnce(t, path, form), [2]string{admitted, admitted})

	harness.Equal(t, "a colleague with the same address and browser", s.submitAtOnce(t, path, colleagues), [2]string{refused, refused})
	harness.Equal(t, "the form from another address", submit(t, s.other, path, form, "X-Forwarded-For", harness.London), refused)
	harness.Equal(t, "the form from another browser", submit(t, s.other, path, form, "User-Agent", harness.Browser+" Edg/141.0.0.0"), refused)
	// This visit also teaches the redirector that the link is used up.
	s.other.Answers(t, path, refused)
	harness.Equal(t, "a late second tap", submit(t, s.other, path, form), admitted)
	form.Set("password", "wrong")
	harness.Equal(t, "the form with a wrong password", submit(t, s.other, path, form), "403")

	AwaitLimit(t, s.Client, l, Limit{Used: 1})
	s.awaitClicksByRule(t, l, map[string]int64{"": 1, "expired": 4})
}

func (s site) doubleTapWithoutLimit(t *testing.T) {
	l := s.Create(t, harness.Object{"slug": "shop", "url": destination, "password": "right", "pass_click_id": true})
	locations := map[string]bool{}
	for range 3 {
		answers := s.submitAtOnce(t, "/shop", fillIn(t, s.Client, "/shop", "right"))
		if id, ok := strings.CutPrefix(answers[0], "303 "+destination+"?hop_id="); !ok || id == "" || answers[1] != answers[0] {
			t.Fatalf("the two taps got %q", answers)
		}
		locations[answers[0]] = true
	}
	harness.Equal(t, "click ids", len(locations), 3)
	// Clicks are stored in order, so once these are in, a repeat that was recorded would be in too.
	for _, c := range []harness.Client{s.Client, s.other} {
		submit(t, c, "/shop?hop_qr=1", url.Values{"password": {"right"}})
	}
	harness.Eventually(t, time.Minute, "clicks", map[string]int64{"link": 3, "qr": 2}, func() map[string]int64 { return s.ClicksBy(t, "trigger", "link="+l.ID) })
}
