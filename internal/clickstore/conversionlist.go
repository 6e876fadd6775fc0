package clickstore

import (
	"context"
	"fmt"
	"time"
)

// ConversionQuery selects single conversions and refunds. All of its conditions must hold.
type ConversionQuery struct {
	Workspace int64
	// From and To bound the time of the report, and not that of the click. From is included and To is not.
	From, To   time.Time
	Links      []LinkSet
	Events     []Filter
	ExternalID string
	// IDs, unless nil, are the only conversions to consider.
	IDs []uint64
	// Since, unless it is 0, keeps those that were stored at this Position or later. One that is stored twice is then
	// listed twice in a row, since leaving repeats out would read all the others too.
	Since int64
	// After, unless its Time is zero, is the Time and ID of the last conversion of the page before.
	After Position
}

// ListConversions returns the newest conversions of a query.
func (s *Store) ListConversions(ctx context.Context, q ConversionQuery, limit int) ([]Conversion, error) {
	ctx, cancel := context.WithTimeout(ctx, TimeLimit)
	defer cancel()
	hidden, err := s.hiddenLinks(ctx)
	if err != nil {
		return nil, err
	}
	b := s.statement()
	where := []string{
		fmt.Sprintf("workspace = %d AND converted_at >= %d AND converted_at < %d", q.Workspace, q.From.UnixMilli(), q.To.UnixMilli()),
		b.named("name", q.Events), negated(b.idIn("link", hidden), true),
	}
	for _, set := range q.Links {
		where = append(where, negated(b.idIn("link", set.IDs), set.Exclude))
	}
	if q.Since != 0 {
		b.Final, where = "", append(where, fmt.Sprintf(b.Changes.Stored, q.Since))
	}
	if q.ExternalID != "" {
		where = append(where, "external_id = "+b.text(q.ExternalID))
	}
	if q.IDs != nil {
		where = append(where, "id IN (SELECT item FROM "+b.table(q.IDs, nil)+")")
	}
	if !q.After.Time.IsZero() {
		where = append(where, fmt.Sprintf("(converted_at < %[1]d OR (converted_at = %[1]d AND id < %[2]d))", q.After.Time.UnixMilli(), q.After.ID))
	}
	var list []Conversion
	err = b.eachConversion(ctx, fmt.Sprintf("%s ORDER BY converted_at DESC, id DESC LIMIT %d", allOf(where...), limit), func(c *Conversion) error {
		list = append(list, *c)
		return nil
	})
	return list, err
}
