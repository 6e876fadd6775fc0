package rest

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/danielgtaylor/huma/v2"
)

// maxValues bounds the memory of a request, which its size does not: each {} of two bytes becomes a map, a struct and a
// finding. It leaves 250 values for each link of a full batch.
const maxValues = 250_000

func jsonFormats() map[string]huma.Format {
	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalBounded}
	return map[string]huma.Format{"application/json": format, "json": format}
}

func unmarshalBounded(body []byte, into any) error {
	// Every value but the first follows one of these marks, so few bodies need an exact count.
	marks := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte(":")) + bytes.Count(body, []byte("["))
	if marks >= maxValues && tooManyValues(body) {
		return fmt.Errorf("the JSON has more than the limit of %d values", maxValues)
	}
	return json.Unmarshal(body, into)
}

// tooManyValues counts the names of fields too. It leaves a syntax error for Unmarshal to report.
func tooManyValues(body []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	for values := 0; values <= maxValues; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if token != json.Delim('}') && token != json.Delim(']') {
			values++
		}
	}
	return true
}
