package transfer

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion"
	booked "github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func (e *Export) writeConversions(ctx context.Context, format sheet.Format, out io.Writer) error {
	columns := []string{"id", "created_at", "name", "amount", "currency", "external_id", "customer_id", "clicked_at", "link_id", "short_url"}
	if e.until != nil {
		columns = append(columns, "click_key", "key", "deleted")
	}
	w, err := sheet.NewTypedWriter(out, format, columns, map[string]sheet.Type{
		"created_at": sheet.Instant, "clicked_at": sheet.Instant, "amount": sheet.Money, "deleted": sheet.Boolean,
	})
	if err != nil {
		return err
	}
	defer w.Close()
	fit := e.which.Fit()
	err = e.eachEntry(ctx, func(entries []booked.Entry) error {
		ids := make([]int64, len(entries))
		for i, entry := range entries {
			ids[i] = entry.Link
		}
		links, err := e.store.LinksByID(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			l, exists := links[entry.Link]
			within, now := fit(entry)
			if !exists || !within || e.tooNew(entry.Link) || !now && e.since == nil {
				continue
			}
			cells := conversionCells(entry, e.directory.ShortURL(l.Address()))
			if e.until != nil {
				cells = append(cells, clickKey(entry.Link, entry.ClickTime, entry.ClickID), cells[0], !now)
			}
			if err := w.Write(cells...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.Finish()
}

// eachEntry visits no entry twice, since a warehouse may refuse to merge a file that repeats a key.
func (e *Export) eachEntry(ctx context.Context, visit func([]booked.Entry) error) error {
	ledger := conversion.Ledger{Store: e.store, Clicks: e.clicks}
	if e.since == nil {
		return ledger.Each(ctx, e.which, 0, visit)
	}
	corrected := map[uint64]bool{}
	unsent := func(entries []booked.Entry) []booked.Entry {
		return slices.DeleteFunc(entries, func(entry booked.Entry) bool { return corrected[entry.ID] })
	}
	err := e.store.EachCorrected(ctx, e.which.View.Workspace, e.since.Correction, func(entries []booked.Entry) error {
		entries = unsent(entries)
		for _, entry := range entries {
			corrected[entry.ID] = true
		}
		return visit(entries)
	})
	each := func(links clickstore.LinkSet, since int64) error {
		which := e.which
		which.View.Links = append(slices.Clip(which.View.Links), links)
		return ledger.Each(ctx, which, since, func(entries []booked.Entry) error { return visit(unsent(entries)) })
	}
	if err == nil && len(e.moved) > 0 {
		err = each(clickstore.LinkSet{IDs: e.moved}, 0)
	}
	if err != nil {
		return err
	}
	return each(clickstore.LinkSet{IDs: e.moved, Exclude: true}, e.since.Position)
}

func conversionCells(e booked.Entry, shortURL string) []any {
	var amount any
	if e.Currency != "" {
		amount = float64(e.Amount) / conversion.Scale
	}
	return []any{
		strconv.FormatUint(e.ID, 10), e.Time, e.Name, amount, orNil(e.Currency), orNil(e.ExternalID), orNil(e.Customer), e.ClickTime,
		strconv.FormatInt(e.Link, 10), shortURL,
	}
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}
