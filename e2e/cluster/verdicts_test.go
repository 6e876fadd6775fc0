//go:build cluster

package cluster_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// ledgerMark is a mark, as bots, of one link's clicks on one UTC day.
type ledgerMark struct{ link, date string }

// mark marks the clicks of a past day on which no more will come, and returns how to undo that.
func (l *ledger) mark(t *testing.T, api harness.Client, link harness.Link, daysAgo int) (undo func()) {
	m := ledgerMark{link.ID, time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly)}
	reply := api.Call(t, http.MethodPost, fmt.Sprintf("/marks?link=%s&from=%s&to=%[2]s", m.link, m.date), harness.Object{"as": "bot"})
	id := harness.Decode[struct{ ID string }](t, reply, http.StatusCreated).ID
	l.marks = append(l.marks, m)
	return func() {
		api.Call(t, http.MethodDelete, "/marks/"+id, nil).Expect(t, http.StatusOK)
		l.marks = slices.DeleteFunc(l.marks, func(other ledgerMark) bool { return other == m })
	}
}

func (l *ledger) visitOf(c listedClick) ledgerVisit {
	number, _ := strconv.Atoi(c.Dimensions["utm_content"])
	return l.visits[number]
}

// reasonOf works out by the documented rules why a click is a bot's, given the HEAD requests that were stored.
func (l *ledger) reasonOf(c listedClick, heads []listedClick) string {
	v, date := l.visitOf(c), c.Time.UTC().Format(time.DateOnly)
	follows := func(head listedClick) bool {
		return !c.Time.Before(head.Time) && c.Time.Sub(head.Time) <= 10*time.Second && head.Time.UTC().Format(time.DateOnly) == date
	}
	switch {
	case v.method == http.MethodHead:
		return "head_request"
	case v.ip == scannerIP && slices.ContainsFunc(heads, follows):
		return "scanner"
	case slices.Contains(l.marks, ledgerMark{c.Link, date}):
		return "marked"
	}
	return ""
}

// judged is stored, once every click has the verdict that it must have.
func (l *ledger) judged(t *testing.T, api harness.Client) (clicks []listedClick) {
	t.Helper()
	harness.Eventually(t, time.Minute, "clicks with the wrong verdict", 0, func() int {
		clicks = l.stored(t, api)
		heads := slices.DeleteFunc(slices.Clone(clicks), func(c listedClick) bool { return l.visitOf(c).method != http.MethodHead })
		return len(slices.DeleteFunc(slices.Clone(clicks), func(c listedClick) bool { return c.Dimensions["bot_reason"] == l.reasonOf(c, heads) }))
	})
	return clicks
}
