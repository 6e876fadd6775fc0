package clickstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hoptrail/hoptrail/internal/fault"
)

type conversionKey struct {
	workspace int64
	id        uint64
}

// AddConversions stores conversions. Of one that is added more than once, the first version stays. Versions that
// are added at the same moment must name the same click and event, as copies from the ledger do.
func (s *Store) AddConversions(ctx context.Context, conversions []Conversion) error {
	if len(conversions) == 0 {
		return nil
	}
	key := func(c *Conversion) conversionKey { return conversionKey{c.Workspace, c.ID} }
	workspaces, ids := make([]int64, len(conversions)), make([]uint64, len(conversions))
	for i, c := range conversions {
		workspaces[i], ids[i] = c.Workspace, c.ID
	}
	// Writing a conversion again would put its day's rollup out of date for nothing. Of two that are added at the same
	// moment, the engine keeps one.
	known := map[conversionKey]bool{}
	b := s.statement()
	sql := fmt.Sprintf("SELECT workspace, id FROM conversions WHERE %s AND id IN (SELECT item FROM %s)", among("workspace", workspaces), b.table(ids, nil))
	err := b.run(ctx, sql, func(row Row) error {
		var k conversionKey
		err := row.Scan(&k.workspace, &k.id)
		known[k] = true
		return err
	})
	fresh := slices.DeleteFunc(firstOfEach(conversions, key), func(c *Conversion) bool { return known[key(c)] })
	if err != nil || len(fresh) == 0 {
		return err
	}
	return s.engine.InsertConversions(ctx, fresh)
}

// Conversion returns a stored conversion, or a NotFound fault.
func (s *Store) Conversion(ctx context.Context, workspace int64, id uint64) (Conversion, error) {
	found, err := s.Conversions(ctx, workspace, []uint64{id})
	c, stored := found[id]
	if err == nil && !stored {
		err = fault.Missing("conversion")
	}
	return c, err
}

// Conversions returns those of a few hundred conversions that are stored, by id.
func (s *Store) Conversions(ctx context.Context, workspace int64, ids []uint64) (map[uint64]Conversion, error) {
	hidden, err := s.hiddenLinks(ctx)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	list := make([]string, len(ids))
	for i, id := range ids {
		list[i] = strconv.FormatUint(id, 10)
	}
	found := map[uint64]Conversion{}
	where := fmt.Sprintf("workspace = %d AND id IN (%s)", workspace, strings.Join(list, ", "))
	return found, s.statement().eachConversion(ctx, where, func(c *Conversion) error {
		if !slices.Contains(hidden, c.Link) {
			found[c.ID] = *c
		}
		return nil
	})
}

// EachConversion streams the conversions of a workspace in the order of their ids, also those of hidden links.
func (s *Store) EachConversion(ctx context.Context, workspace int64, visit func(*Conversion) error) error {
	b := s.statement()
	for resume := "true"; ; {
		var last uint64
		rows := 0
		tail := fmt.Sprintf("workspace = %d AND %s ORDER BY id%s", workspace, resume, b.pageLimit())
		err := b.eachConversion(ctx, tail, func(c *Conversion) error {
			last = c.ID
			rows++
			return visit(c)
		})
		if err != nil || !b.pageFull(rows) {
			return err
		}
		resume = fmt.Sprintf("id > %d", last)
	}
}

func (b *statement) eachConversion(ctx context.Context, tail string, visit func(*Conversion) error) error {
	sql := "SELECT workspace, id, link, time, click, converted_at, name, external_id, amount, currency FROM conversions" + b.Final + " WHERE " + tail
	return b.run(ctx, sql, func(row Row) error {
		var c Conversion
		var clicked, converted int64
		if err := row.Scan(&c.Workspace, &c.ID, &c.Link, &clicked, &c.ClickID, &converted, &c.Name, &c.ExternalID, &c.Amount, &c.Currency); err != nil {
			return err
		}
		c.ClickTime, c.Time = time.UnixMilli(clicked).UTC(), time.UnixMilli(converted).UTC()
		return visit(&c)
	})
}
