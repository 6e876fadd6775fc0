package clickstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// textsOf selects the codes and values of an attribute, in a store that holds codes.
func textsOf(attribute Dimension) string {
	return fmt.Sprintf("SELECT code, value FROM texts WHERE attribute = '%s' UNION ALL SELECT 0 AS code, '' AS value", attribute)
}

// codedPage holds clicks whose attributes are still codes. One look-up for a page is far cheaper than a join for each
// attribute.
type codedPage struct {
	clicks []Click
	// codes holds each click's attributes in turn.
	codes []uint32
}

func (p codedPage) each(ctx context.Context, engine Engine, visit func(*Click) error) error {
	if len(p.clicks) == 0 {
		return nil
	}
	wanted := map[uint64]bool{0: true}
	for _, code := range p.codes {
		if code != 0 {
			wanted[uint64(code)] = true
		}
	}
	texts := map[string]map[uint32]string{}
	for _, a := range Attributes {
		texts[string(a.Name)] = map[uint32]string{}
	}
	b := &statement{engine: engine}
	sql := "SELECT attribute, code, value FROM texts WHERE code IN (SELECT item FROM " + b.table(slices.Collect(maps.Keys(wanted)), nil) + ")"
	err := b.run(ctx, sql, func(row Row) error {
		var attribute, value string
		var code uint32
		if err := row.Scan(&attribute, &code, &value); err != nil {
			return err
		}
		texts[attribute][code] = value
		return nil
	})
	if err != nil {
		return err
	}
	for i, a := range Attributes {
		values := texts[string(a.Name)]
		for j := range p.clicks {
			if code := p.codes[j*len(Attributes)+i]; code != 0 {
				*a.Of(&p.clicks[j]) = values[code]
			}
		}
	}
	for i := range p.clicks {
		if err := visit(&p.clicks[i]); err != nil {
			return err
		}
	}
	return nil
}
