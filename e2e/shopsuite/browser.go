package shopsuite

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// report posts a form as the script does. Each test has an address of its own, and so a throttle of its own.
func report(t *testing.T, c harness.Client, from string, form url.Values) harness.Reply {
	t.Helper()
	reply, err := c.Do(t.Context(), http.MethodPost, c.LinksURL+"/.event", strings.NewReader(form.Encode()),
		"Content-Type", "application/x-www-form-urlencoded;charset=UTF-8", "X-Forwarded-For", from)
	harness.Must(t, err)
	return reply
}

func named(click Click, name string) url.Values {
	return url.Values{"hop_id": {click.ID}, "name": {name}}
}

func browserEvents(t *testing.T, c harness.Client) {
	const from = "192.0.2.1"
	script := c.Visit(t, "/.hop.js").Expect(t, http.StatusOK)
	harness.Equal(t, "the script's type", script.Header.Get("Content-Type"), "text/javascript; charset=utf-8")
	harness.Equal(t, "the script is under 2 KB", len(script.Body) < 2000, true)
	c.Call(t, http.MethodPost, "/links", object{"url": "https://example.com/", "slug": ".hop.js"}).Expect(t, http.StatusUnprocessableEntity)

	click := NewClick(t, c)
	for _, name := range []string{"signup", "signup", " signup ", "注册"} {
		harness.Equal(t, "who may read the answer", report(t, c, from, named(click, name)).Expect(t, http.StatusNoContent).Header.Get("Access-Control-Allow-Origin"), "*")
	}
	forged := Click{ID: click.ID[:20] + NewClick(t, c).ID[20:]}
	for _, form := range []url.Values{
		{"hop_id": {click.ID}, "name": {"purchase"}, "amount": {"99"}, "currency": {"EUR"}},
		{"hop_id": {click.ID}, "name": {"login"}, "customer_id": {"cus_1"}},
		named(click, ""), named(click, "=SUM(A1)"), named(click, strings.Repeat("x", 41)), named(forged, "signup"), named(Click{}, "signup"),
	} {
		report(t, c, from, form).Expect(t, http.StatusUnprocessableEntity)
	}
	c.Answers(t, "/.event?"+named(click, "scanned").Encode(), "405")
	click.Earns(t, c, Net{Conversions: 2})
}

func browserLimits(t *testing.T, c harness.Client) {
	const from = "192.0.2.2"
	click := NewClick(t, c)
	for n := range 10 {
		report(t, c, from, named(click, fmt.Sprint("step", n))).Expect(t, http.StatusNoContent)
	}
	report(t, c, from, named(click, "step10")).Expect(t, http.StatusUnprocessableEntity)
	report(t, c, from, named(click, "step0")).Expect(t, http.StatusNoContent)
	click.Earns(t, c, Net{Conversions: 10})

	var last harness.Reply
	for n := 0; n < 500 && last.Status != http.StatusTooManyRequests; n++ {
		last = report(t, c, from, nil)
	}
	harness.Equal(t, "the wait", last.Expect(t, http.StatusTooManyRequests).Header.Get("Retry-After"), "1")
	report(t, c, "192.0.2.3", named(click, "step0")).Expect(t, http.StatusNoContent)
}
