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

// List returns a page of entries, newest first, and the cursor of the next page if there is one.
func (s *Service) List(ctx context.Context, actor account.Actor, which Selection, cursor string, limit int) (page []record.Entry, next string, err error) {
	if err := actor.Require(account.Members); err != nil {
		return nil, "", err
	}
	if filters := which.View.Filters; len(filters) > 0 {
		return nil, "", fault.BadField("dimension", "Single conversions can be filtered by link, tag and event, and not by %s.", filters[0].Dimension)
	}
	if !utf8.ValidString(which.Customer + which.ExternalID) {
		return nil, "", fault.BadField("query", "An id must be UTF-8 text.")
	}
	q := clickstore.ConversionQuery{
		Workspace: actor.Workspace, From: which.View.From, To: which.View.To, Links: which.View.Links, Events: which.View.Events, ExternalID: which.ExternalID,
	}
	if cursor != "" {
		var millis int64
		if _, err := fmt.Sscanf(cursor, "%d_%d", &millis, &q.After.ID); err != nil {
			return nil, "", fault.BadField("cursor", "cursor is not the next_cursor of a page of conversions.")
		}
		q.After.Time = time.UnixMilli(millis)
	}
	if customer := strings.TrimSpace(which.Customer); customer != "" {
		if q.IDs, err = s.Ledger.Store.CustomerConversions(ctx, actor.Workspace, customer); err != nil || len(q.IDs) == 0 {
			return nil, "", err
		}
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
