package backup

import (
	"slices"
	"strconv"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/enrich/sign"
)

// column is one field of a click or a conversion. Columns are found by name, so an archive from before a dimension
// was added restores with that dimension empty.
type column[T any] struct {
	name  string
	write func(line []byte, row *T) []byte
	read  func(field string, row *T) error
}

func clickColumns() []column[clickstore.Click] {
	type c = clickstore.Click
	columns := []column[c]{
		signed("workspace", func(c *c) *int64 { return &c.Workspace }),
		signed("link", func(c *c) *int64 { return &c.Link }),
		instant("time", func(c *c) *time.Time { return &c.Time }),
		unsigned("id", func(c *c) *uint64 { return &c.ID }),
		signed("domain", func(c *c) *int64 { return &c.Domain }),
		unsigned("visitor", func(c *c) *uint64 { return &c.Visitor }),
		{
			name:  "imported",
			write: func(line []byte, c *c) []byte { return strconv.AppendBool(line, c.Imported) },
			read: func(field string, c *c) (err error) {
				c.Imported, err = strconv.ParseBool(field)
				return err
			},
		},
		{
			name:  "signs",
			write: func(line []byte, c *c) []byte { return strconv.AppendUint(line, uint64(c.Signs), 10) },
			read: func(field string, c *c) error {
				signs, err := strconv.ParseUint(field, 10, 32)
				c.Signs = sign.Set(signs)
				return err
			},
		},
		text("revision", func(c *c) *string { return &c.Revision }),
	}
	for _, a := range clickstore.Attributes {
		columns = append(columns, text(string(a.Name), a.Of))
	}
	return columns
}

func conversionColumns() []column[clickstore.Conversion] {
	type c = clickstore.Conversion
	return []column[c]{
		signed("workspace", func(c *c) *int64 { return &c.Workspace }),
		unsigned("id", func(c *c) *uint64 { return &c.ID }),
		signed("link", func(c *c) *int64 { return &c.Link }),
		instant("click_time", func(c *c) *time.Time { return &c.ClickTime }),
		unsigned("click_id", func(c *c) *uint64 { return &c.ClickID }),
		instant("time", func(c *c) *time.Time { return &c.Time }),
		text("name", func(c *c) *string { return &c.Name }),
		text("external_id", func(c *c) *string { return &c.ExternalID }),
		signed("amount", func(c *c) *int64 { return &c.Amount }),
		text("currency", func(c *c) *string { return &c.Currency }),
	}
}

func signed[T any](name string, of func(*T) *int64) column[T] {
	return column[T]{
		name:  name,
		write: func(line []byte, row *T) []byte { return strconv.AppendInt(line, *of(row), 10) },
		read: func(field string, row *T) (err error) {
			*of(row), err = strconv.ParseInt(field, 10, 64)
			return err
		},
	}
}

func unsigned[T any](name string, of func(*T) *uint64) column[T] {
	return column[T]{
		name:  name,
		write: func(line []byte, row *T) []byte { return strconv.AppendUint(line, *of(row), 10) },
		read: func(field string, row *T) (err error) {
			*of(row), err = strconv.ParseUint(field, 10, 64)
			return err
		},
	}
}

func instant[T any](name string, of func(*T) *time.Time) column[T] {
	return column[T]{
		name:  name,
		write: func(line []byte, row *T) []byte { return strconv.AppendInt(line, of(row).UnixMilli(), 10) },
		read: func(field string, row *T) error {
			millis, err := strconv.ParseInt(field, 10, 64)
			*of(row) = time.UnixMilli(millis).UTC()
			return err
		},
	}
}

func text[T any](name string, of func(*T) *string) column[T] {
	return column[T]{
		name:  name,
		write: func(line []byte, row *T) []byte { return appendText(line, *of(row)) },
		read: func(field string, row *T) error {
			*of(row) = textOf(field)
			return nil
		},
	}
}

// columnsNamed returns the known columns in an archive's order. Restoring without an unknown one would lose data.
func columnsNamed[T any](known []column[T], names []string) ([]column[T], error) {
	columns := make([]column[T], len(names))
	for i, name := range names {
		at := slices.IndexFunc(known, func(c column[T]) bool { return c.name == name })
		if at < 0 {
			return nil, errNewer
		}
		columns[i] = known[at]
	}
	return columns, nil
}
