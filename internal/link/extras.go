package link

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// Extras are the settings that no query looks at. They are stored as one JSON object, and the API shows them as they are.
type Extras struct {
	Metadata    Metadata `json:"metadata" doc:"Your own data about the link. Visitors never see it."`
	FallbackURL string   `json:"fallback_url" doc:"Where the visitors of url go while it is broken, or empty."`

	Aliases     Aliases `json:"aliases" nullable:"false" doc:"Further slugs at which the link answers."`
	ForwardPath bool    `json:"forward_path"`
	InheritUTM  bool    `json:"inherit_utm"`
	OpenApp     OpenApp `json:"open_app"`
	Preview     Card    `json:"preview"`
}

// ExtraFields are the Extras that a request has sent, as in Fields. Each must be omitempty.
type ExtraFields struct {
	Metadata    *Metadata `json:"metadata,omitempty"`
	FallbackURL *string   `json:"fallback_url,omitempty"`

	Aliases     *Aliases `json:"aliases,omitempty"`
	ForwardPath *bool    `json:"forward_path,omitempty"`
	InheritUTM  *bool    `json:"inherit_utm,omitempty"`
	OpenApp     *OpenApp `json:"open_app,omitempty"`
	Preview     *Card    `json:"preview,omitempty"`
}

// ExtraTable has a row for each of the Extras. Checks, history, exports and imports all follow from it.
var ExtraTable = []Extra{
	extra("metadata", func(e *Extras) *Metadata { return &e.Metadata }, func(f *ExtraFields) **Metadata { return &f.Metadata }, cleanMetadata),
	extra("fallback_url", func(e *Extras) *string { return &e.FallbackURL }, func(f *ExtraFields) **string { return &f.FallbackURL }, cleanFallback),
	// applyAliases checks these, since that takes the link's slug.
	extra("aliases", func(e *Extras) *Aliases { return &e.Aliases }, func(f *ExtraFields) **Aliases { return &f.Aliases }, nil),
	extra("forward_path", func(e *Extras) *bool { return &e.ForwardPath }, func(f *ExtraFields) **bool { return &f.ForwardPath }, nil),
	extra("inherit_utm", func(e *Extras) *bool { return &e.InheritUTM }, func(f *ExtraFields) **bool { return &f.InheritUTM }, nil),
	extra("open_app", func(e *Extras) *OpenApp { return &e.OpenApp }, func(f *ExtraFields) **OpenApp { return &f.OpenApp }, cleanOpenApp),
	extra("preview", func(e *Extras) *Card { return &e.Preview }, func(f *ExtraFields) **Card { return &f.Preview }, cleanCard),
}

// Extra is one of the Extras.
type Extra struct {
	// Name is the field's name in the API, and its column's in a file.
	Name string
	// Value returns the setting, or nil if it is not set.
	Value func(*Extras) any
	// Read puts JSON into a request. A zero value is left out, so that it makes the same request as no value.
	Read  func(f *ExtraFields, text string) error
	apply func(*Extras, *ExtraFields, Policy) error
}

// extra makes a row from where a setting is kept, where a request has it, and what checks it. cleaned may be nil.
func extra[T any](name string, kept func(*Extras) *T, sent func(*ExtraFields) **T, cleaned func(Policy, T) (T, error)) Extra {
	unset := func(value *T) bool { return reflect.ValueOf(value).Elem().IsZero() }
	return Extra{
		Name: name,
		Value: func(e *Extras) any {
			if unset(kept(e)) {
				return nil
			}
			return *kept(e)
		},
		Read: func(f *ExtraFields, text string) error {
			value, decoder := new(T), json.NewDecoder(strings.NewReader(text))
			decoder.DisallowUnknownFields()
			if !json.Valid([]byte(text)) || decoder.Decode(value) != nil {
				return errors.New("the text is not JSON as an export writes it")
			}
			if !unset(value) {
				*sent(f) = value
			}
			return nil
		},
		apply: func(e *Extras, f *ExtraFields, p Policy) error {
			if cleaned == nil {
				set(kept(e), *sent(f))
				return nil
			}
			return clean(kept(e), *sent(f), func(value T) (T, error) { return cleaned(p, value) })
		},
	}
}

// JSON returns the setting as JSON, or "" if it is not set.
func (x Extra) JSON(e *Extras) string {
	value := x.Value(e)
	if value == nil {
		return ""
	}
	text, _ := json.Marshal(value) // It was read from JSON.
	return string(text)
}

// IsZero reports whether none of the settings is set.
func (e *Extras) IsZero() bool { return reflect.ValueOf(e).Elem().IsZero() }

func (f *ExtraFields) applyTo(e *Extras, p Policy) error {
	for _, x := range ExtraTable {
		if err := x.apply(e, f, p); err != nil {
			return err
		}
	}
	return nil
}

// MaxMetadataBytes bounds a link's metadata, written as compact JSON.
const MaxMetadataBytes = 2048

// Metadata is a JSON object that means nothing to Hoptrail.
type Metadata map[string]any

// UnmarshalJSON keeps numbers as they were written, since a float would change a long id.
func (m *Metadata) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode((*map[string]any)(m))
	if len(*m) == 0 {
		*m = nil
	}
	return err
}

// MarshalJSON writes no metadata as an empty object.
func (m Metadata) MarshalJSON() ([]byte, error) {
	if m == nil {
		return []byte("{}"), nil
	}
	return json.Marshal(map[string]any(m))
}

func cleanMetadata(_ Policy, m Metadata) (Metadata, error) {
	text, err := json.Marshal(m)
	if len(text) > MaxMetadataBytes {
		return nil, fault.BadField("metadata", "The metadata takes %d bytes as JSON; the limit is %d.", len(text), MaxMetadataBytes)
	}
	if len(m) == 0 {
		return nil, err
	}
	return m, err
}
