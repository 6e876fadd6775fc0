package clickstore_test

import (
	"context"
	"errors"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

func TestAHiddenLinkIsInNoAnswerAndOtherDaysKeepTheirRollups(t *testing.T) {
	eachStore(t, func(t *testing.T, store *clickstore.Store) {
		ctx := t.Context()
		// One visitor clicks both links on the first day, and so still counts there.
		kept, purged, next := visit(1, start), visit(2, start), visit(3, start.Add(day))
		purged.Link = 2
		must(t, store.Insert(ctx, []clickstore.Click{kept, purged, next}))
		must(t, store.AddConversions(ctx, []clickstore.Conversion{{ID: 1, Workspace: 1, Link: 2, ClickTime: start, ClickID: 2, Time: start, Amount: 5, Currency: "EUR"}}))
		// So many ids travel as a table.
		var hidden []int64
		for id := range int64(500) {
			hidden = append(hidden, 2+2*id)
		}
		hiding := store.Hiding(func(context.Context) ([]int64, error) { return hidden, nil })
		check := func() {
			expect(t, "totals", people(2, 2))(hiding.Totals(ctx, allTime))
			usage, err := hiding.Usage(ctx)
			expect(t, "usage", map[int64]int64{1: 2})(usage.Clicks, err)
			if _, err := hiding.Conversion(ctx, 1, 1); fault.KindOf(err) != fault.NotFound {
				t.Errorf("its conversion gives %v", err)
			}
		}
		rawAndRolled(t, store, check)
		must(t, store.Exec(ctx, "TRUNCATE TABLE clicks"))
		expect(t, "what the second day's rollup still gives", people(1, 1))(hiding.Totals(ctx, allTime))

		down := errors.New("the link store is down")
		if _, err := store.Hiding(func(context.Context) ([]int64, error) { return nil, down }).Totals(ctx, allTime); !errors.Is(err, down) {
			t.Errorf("without the list of hidden links: %v", err)
		}
	})
}
