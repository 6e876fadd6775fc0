package conversion

import (
	"context"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
)

// pageRows is how many entries of a stream are in memory at once.
const pageRows = 5000

// Each visits the entries of a selection, newest first and a page at a time. Unless since is 0, it keeps those that the
// click store got at that position or later.
func (l Ledger) Each(ctx context.Context, which Selection, since int64, visit func([]record.Entry) error) error {
	q, possible, err := l.query(ctx, which)
	if err != nil || !possible {
		return err
	}
	for q.Since = since; ; {
		stored, err := l.Clicks.ListConversions(ctx, q, pageRows)
		if err != nil || len(stored) == 0 {
			return err
		}
		full, last := len(stored) == pageRows, stored[len(stored)-1]
		entries, err := l.entriesOf(ctx, slices.CompactFunc(stored, func(a, b clickstore.Conversion) bool { return a.ID == b.ID }))
		if err == nil {
			err = visit(entries)
		}
		if err != nil || !full {
			return err
		}
		q.After = clickstore.Position{Time: last.Time, ID: last.ID}
	}
}

// Fit returns a test of entries. An entry is within the selection if all that can never change about it fits, and is
// in it now if it also has the customer and is not deleted.
func (which Selection) Fit() func(record.Entry) (within, now bool) {
	view, customer := which.View, strings.TrimSpace(which.Customer)
	links := make([][]int64, len(view.Links))
	for i, set := range view.Links {
		links[i] = slices.Sorted(slices.Values(set.IDs))
	}
	return func(e record.Entry) (within, now bool) {
		within = !e.Time.Before(view.From) && e.Time.Before(view.To) && (which.ExternalID == "" || e.ExternalID == which.ExternalID)
		for i, set := range view.Links {
			_, listed := slices.BinarySearch(links[i], e.Link)
			within = within && listed != set.Exclude
		}
		for _, f := range view.Events {
			within = within && slices.Contains(f.Values, e.Name) != f.Exclude
		}
		return within, within && e.Deleted.IsZero() && (customer == "" || e.Customer == customer)
	}
}
