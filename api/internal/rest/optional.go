package rest

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Clearable is a field of a request in which null means "none", unlike leaving it out.
type Clearable[T any] struct {
	// Value is nil if the field was left out, and points to the zero value if it was null.
	Value *T
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Value = new(T)
	return json.Unmarshal(data, c.Value)
}

// Schema implements huma.SchemaProvider.
func (Clearable[T]) Schema(r huma.Registry) *huma.Schema {
	schema := *r.Schema(reflect.TypeFor[T](), false, "")
	schema.Nullable = true
	return &schema
}

// OrNull returns a value for a reply, with null in place of the zero value.
func OrNull[T string | int64 | time.Time](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrEmpty returns a list for a reply, with [] in place of null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
