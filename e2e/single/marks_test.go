package single

import (
	"net/http"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestAMarkThatIsSentSeveralTimesAtOnceIsUndoneOnce(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "sale"})
	p.Visit(t, "/sale", "Referer", "https://spam.example/").Expect(t, http.StatusFound)
	p.Visit(t, "/sale").Expect(t, http.StatusFound)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})

	asBot := harness.Object{"as": "bot"}
	for _, query := range []string{"event=purchase", "event.not=purchase&referrer=spam.example"} {
		refusal(t, p.Call(t, http.MethodPost, "/marks?"+query, asBot), http.StatusUnprocessableEntity, "invalid_event", "narrows conversions and not clicks")
	}

	replies, errs := make([]harness.Reply, 8), make([]error, 8)
	var taps sync.WaitGroup
	for i := range replies {
		taps.Go(func() {
			replies[i], errs[i] = p.Send(t.Context(), http.MethodPost, "/marks?referrer=spam.example", asBot)
		})
	}
	taps.Wait()
	type mark struct {
		ID      string
		Changed int
	}
	marks := harness.Get[struct{ Items []mark }](t, p.Client, "/marks").Items
	harness.Equal(t, "marks", len(marks), 1)
	for i, reply := range replies {
		harness.Must(t, errs[i])
		harness.Equal(t, "the answer", harness.Decode[mark](t, reply, http.StatusCreated), mark{marks[0].ID, 1})
	}
	p.AwaitSummary(t, "", harness.Summary{Clicks: 1, Visitors: 1, Bots: 1})
	p.Call(t, http.MethodDelete, "/marks/"+marks[0].ID, nil).Expect(t, http.StatusOK)
	p.AwaitSummary(t, "", harness.Summary{Clicks: 2, Visitors: 1})
}
