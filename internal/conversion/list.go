package conversion

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/conversion/record"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Selection picks entries by what they are, and by when they were reported.
type Selection struct {
	// View gives the range, the links and the events.
	View                 clickstore.Query
	Customer, ExternalID string
}

// Check refuses what single conversions cannot be picked by.
func (which Selection) Check() error {
	if filters := which.View.Filters; len(filters) > 0 {
		return fault.BadField("dimension", "Single conversions can be filtered by link, tag and event, and not by %s.", filters[0].Dimension)
	}
	if !utf8.ValidString(which.Customer + which.ExternalID) {
		return fault.BadField("query", "An id must be UTF-8 text.")
	}
	return nil
}

// query puts a selection in the click store's terms, and reports whether it can have any entry.
func (l Ledger) query(ctx context.Context, which Selection) (q clickstore.ConversionQuery, possible bool, err error) {
	view := which.View
	q = clickstore.ConversionQuery{Workspace: view.Workspace, From: view.From, To: view.To, Links: view.Links, Events: view.Events, ExternalID: which.ExternalID}
	customer := strings.TrimSpace(which.Customer)
	if customer == "" {
		return q, true, nil
	}
	q.IDs, err = l.Store.CustomerConversions(ctx, view.Workspace, customer)
	return q, len(q.IDs) > 0, err
}

// List returns a page of entries, newest first, and the cursor of the next page if there is one.
func (s *Service) List(ctx context.Context, actor account.Actor, which Selection, cursor string, limit int) (page []record.Entry, next string, err error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, "", err
	}
	if err := which.Check(); err != nil {
		return nil, "", err
	}
	which.View.Workspace = actor.Workspace
	q, possible, err := s.Ledger.query(ctx, which)
	if err != nil {
		return nil, "", err
	}
	if cursor != "" {
		var millis int64
		if _, err := fmt.Sscanf(cursor, "%d_%d", &millis, &q.After.ID); err != nil {
			return nil, "", fault.BadField("cursor", "cursor is not the next_cursor of a page of conversions.")
		}
		q.After.Time = time.UnixMilli(millis)
	}
	if !possible {
		return nil, "", nil
	}
	// The click store is the one that is listed, since it alone has the conversions from before there was a ledger.
	stored, err := s.Ledger.Clicks.ListConversions(ctx, q, limit+1)
	if err != nil || len(stored) == 0 {
		return nil, "", err
	}
	if len(stored) > limit {
		last := stored[limit-1]
		stored, next = stored[:limit], fmt.Sprintf("%d_%d", last.Time.UnixMilli(), last.ID)
	}
	page, err = s.Ledger.entriesOf(ctx, stored)
	return page, next, err
}

// entriesOf adds their customers to conversions of one workspace, and leaves out those that have just been deleted.
func (l Ledger) entriesOf(ctx context.Context, conversions []clickstore.Conversion) ([]record.Entry, error) {
	ids := make([]uint64, len(conversions))
	for i, c := range conversions {
		ids[i] = c.ID
	}
	found, err := l.Store.Entries(ctx, conversions[0].Workspace, ids)
	known := make(map[uint64]record.Entry, len(found))
	for _, e := range found {
		known[e.ID] = e
	}
	var entries []record.Entry
	for _, c := range conversions {
		if e := known[c.ID]; e.Deleted.IsZero() {
			entries = append(entries, record.Entry{Conversion: c, Customer: e.Customer})
		}
	}
	return entries, err
}
