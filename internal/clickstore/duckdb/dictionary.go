//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

const (
	// mostCachedBytes bounds the remembered texts, each of which takes entryBytes beside its own length.
	mostCachedBytes = 32 << 20
	entryBytes      = 48
)

// dictionary gives each text of each attribute a small code. DuckDB validates, copies, logs and compresses every string
// that it is given, which made a click of 22 strings several times as dear to store as one of 22 numbers.
type dictionary struct {
	// last and known are in the order of clickstore.Attributes.
	last  []uint32
	known []map[string]uint32
	// known is emptied when bytes has passed limit.
	bytes, limit int
}

// text is one entry of the dictionary.
type text struct {
	attribute int
	code      uint32
	value     string
}

func attributeIndex(name string) int {
	return slices.IndexFunc(clickstore.Attributes, func(a clickstore.Attribute) bool { return string(a.Name) == name })
}

func (d *dictionary) load(ctx context.Context, engine clickstore.Engine) error {
	d.last = make([]uint32, len(clickstore.Attributes))
	d.forget()
	return engine.Query(ctx, "SELECT attribute, max(code) FROM texts GROUP BY attribute", nil, func(row clickstore.Row) error {
		var attribute string
		var code uint32
		if err := row.Scan(&attribute, &code); err != nil {
			return err
		}
		d.last[attributeIndex(attribute)] = code
		return nil
	})
}

// forget empties the cache. It must follow any failure to store what encode added.
func (d *dictionary) forget() {
	d.known, d.bytes = make([]map[string]uint32, len(clickstore.Attributes)), 0
	for i := range d.known {
		d.known[i] = map[string]uint32{}
	}
}

// encode returns the codes of each click's attributes in turn, and the new texts that must be stored with the clicks.
func (d *dictionary) encode(ctx context.Context, engine clickstore.Engine, clicks []*clickstore.Click) (codes []uint32, added []text, err error) {
	if d.bytes > d.limit {
		d.forget()
	}
	width := len(clickstore.Attributes)
	codes = make([]uint32, len(clicks)*width)
	var missed []int
	var hashes []uint64
	for j, c := range clicks {
		for i, a := range clickstore.Attributes {
			if value := *a.Of(c); value != "" {
				code, cached := d.known[i][value]
				if codes[j*width+i] = code; code == 0 {
					missed = append(missed, j*width+i)
				}
				if !cached {
					d.known[i][strings.Clone(value)] = 0
					d.bytes += len(value) + entryBytes
					hashes = append(hashes, xxh3.HashString(value))
				}
			}
		}
	}
	if err := d.recall(ctx, engine, hashes); err != nil {
		return nil, nil, err
	}
	for _, at := range missed {
		i := at % width
		value := *clickstore.Attributes[i].Of(clicks[at/width])
		if codes[at] = d.known[i][value]; codes[at] == 0 {
			d.last[i]++
			codes[at], d.known[i][strings.Clone(value)] = d.last[i], d.last[i]
			added = append(added, text{i, d.last[i], value})
		}
	}
	return codes, added, nil
}

// recall fills in the codes of the cached texts that are already stored.
func (d *dictionary) recall(ctx context.Context, engine clickstore.Engine, hashes []uint64) error {
	if len(hashes) == 0 {
		return nil
	}
	// Most texts that miss the cache are new. Looking at the hashes alone spares reading every stored text for those.
	wanted, found := []clickstore.Table{{Name: "wanted", Items: hashes}}, false
	err := engine.Query(ctx, "SELECT count(*) > 0 FROM texts WHERE hash IN (SELECT item FROM wanted)", wanted, func(row clickstore.Row) error { return row.Scan(&found) })
	if err != nil || !found {
		return err
	}
	const query = "SELECT attribute, code, value FROM texts WHERE hash IN (SELECT item FROM wanted)"
	return engine.Query(ctx, query, wanted, func(row clickstore.Row) error {
		var attribute, value string
		var code uint32
		if err := row.Scan(&attribute, &code, &value); err != nil {
			return err
		}
		known := d.known[attributeIndex(attribute)]
		if _, wanted := known[value]; wanted {
			known[value] = code
		}
		return nil
	})
}

// prune deletes the texts that no click has any more.
func (d *dictionary) prune(ctx context.Context, conn *sql.Conn) error {
	d.forget()
	for _, a := range clickstore.Attributes {
		statement := fmt.Sprintf(`DELETE FROM texts WHERE attribute = '%[1]s' AND code NOT IN (SELECT DISTINCT "%[1]s" FROM clicks)`, a.Name)
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func appendTexts(conn *sql.Conn, texts []text) error {
	return appendRows(conn, "texts", texts, func(row []driver.Value, t text) []driver.Value {
		return append(row, string(clickstore.Attributes[t.attribute].Name), t.code, xxh3.HashString(t.value), t.value)
	})
}
