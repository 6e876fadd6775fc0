package statsuite

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// final is how soon after its evidence a verdict is promised.
const final = time.Minute

func awaitReasons(t *testing.T, c harness.Client, query string, want map[string]int64) {
	t.Helper()
	harness.Eventually(t, final, "clicks by reason", want, func() map[string]int64 { return c.ClicksBy(t, "bot_reason", query+"traffic=all") })
}

func awaitTotal(t *testing.T, c harness.Client, l harness.Link, want int64) {
	t.Helper()
	harness.Eventually(t, final, "the total of "+l.Slug, want, func() int64 { return harness.Get[harness.Link](t, c, "/links/"+l.ID).Clicks })
}

func behaviour(t *testing.T, c harness.Client) {
	var links []harness.Link
	var log []harness.PastClick
	for i := range 8 {
		l := c.Create(t, harness.Object{"url": fmt.Sprint("https://example.com/", i)})
		links = append(links, l)
		log = append(log, harness.PastClick{Slug: l.Slug, Time: at(t, "2025-03-10T12:00:00Z").Add(time.Duration(i) * time.Second), IP: harness.Berlin})
	}
	visit := func(method, address string, links ...harness.Link) {
		for _, l := range links {
			reply, err := c.Do(t.Context(), method, c.LinksURL+"/"+l.Slug, nil, "User-Agent", harness.Browser, "Accept-Language", "en", "X-Forwarded-For", address)
			harness.Must(t, err)
			reply.Expect(t, http.StatusFound)
		}
	}
	visit(http.MethodHead, harness.London, links[0])
	visit(http.MethodGet, harness.London, links[0])
	visit(http.MethodGet, harness.Portland, links...)
	visit(http.MethodGet, harness.Munich, links[:4]...)
	visit(http.MethodGet, harness.Tokyo, links[0], links[0])
	visit(http.MethodGet, "10.0.0.1", links...)
	c.AddPastClicks(t, log)

	awaitReasons(t, c, "", map[string]int64{"": 4 + 2 + 8, "head_request": 1, "scanner": 1 + 8})
	awaitReasons(t, c, march, map[string]int64{"scanner": 8})
	awaitTotal(t, c, links[0], 1+2+1)

	file := c.Call(t, http.MethodGet, "/exports/clicks?"+march+"traffic=all&link="+links[0].ID, nil).Expect(t, http.StatusOK).Body
	if !bytes.Contains(file, []byte("Link scanner,scanner")) || !bytes.Contains(file, []byte("sweep")) {
		t.Errorf("the export lacks the verdict or its sign: %s", file)
	}
}

type mark struct {
	ID, As, State string
	Changed       int
}

func marks(t *testing.T, c harness.Client) {
	mail, post, other := campaign(t, c)
	put := func(query, as string, changed int) mark {
		t.Helper()
		m := harness.Decode[mark](t, c.Call(t, http.MethodPost, "/marks?"+march+query, harness.Object{"as": as}), http.StatusCreated)
		harness.Equal(t, "clicks changed by "+query, m.Changed, changed)
		return m
	}
	undo := func(m mark) { c.Call(t, http.MethodDelete, "/marks/"+m.ID, nil).Expect(t, http.StatusOK) }
	ruled := map[string]int64{"": 7, "http_library": 1}

	type count struct{ People, Bots int }
	harness.Equal(t, "the preview", harness.Get[count](t, c, "/marks/preview?"+march+"traffic=all&link="+other.ID), count{1, 1})
	spring := put("tag=spring", "bot", 6)
	harness.Equal(t, "the same mark again", harness.Decode[mark](t, c.Call(t, http.MethodPost, "/marks?"+march+"tag=spring", harness.Object{"as": "bot"}), http.StatusCreated).ID, spring.ID)
	awaitReasons(t, c, march, map[string]int64{"": 1, "marked": 6, "http_library": 1})
	awaitTotal(t, c, mail, 3)

	listed := harness.Get[harness.List[struct{ Visitor string }]](t, c, "/stats/clicks?"+march+"traffic=bot&referrer=linkedin.com").Items
	reader := put("traffic=all&visitor="+listed[0].Visitor, "human", 1)
	script := put("traffic=bot&bot_reason=http_library", "human", 1)
	awaitReasons(t, c, march, map[string]int64{"": 3, "marked": 5})
	awaitTotal(t, c, post, 1)

	undo(spring)
	awaitReasons(t, c, march, map[string]int64{"": 8})
	undo(script)
	undo(reader)
	awaitReasons(t, c, march, ruled)
	awaitTotal(t, c, mail, 7)
	harness.Eventually(t, final, "marks left", 0, func() int { return len(harness.Get[harness.List[mark]](t, c, "/marks").Items) })
	c.Call(t, http.MethodDelete, "/marks/"+spring.ID, nil).Expect(t, http.StatusNotFound)

	for query, code := range map[string]string{
		"": "invalid_visitor", "visitor=12": "invalid_visitor", "referer=spam.example": "unknown_dimension", "referrer=spam.example": "nothing_to_mark",
	} {
		refusal := harness.Decode[struct{ Code string }](t, c.Call(t, http.MethodPost, "/marks?"+march+query, harness.Object{"as": "bot"}), http.StatusUnprocessableEntity)
		harness.Equal(t, "the refusal of "+query, refusal.Code, code)
	}
	awaitReasons(t, c, march, ruled)
}
