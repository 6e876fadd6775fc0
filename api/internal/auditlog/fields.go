package auditlog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/audit"
)

// maxValueLength bounds an entry, since a value may be a whole file.
const maxValueLength = 2000

// secretName matches the fields whose text never goes into a log.
var secretName = regexp.MustCompile(`secret|password|token|(^|_)(key|code)s?$`)

// object is a JSON object, as the API shows it.
type object map[string]any

// objectOf returns nil for a value that is no object.
func objectOf(value any) (o object) {
	encoded, _ := json.Marshal(value) // It is a reply, and huma reports one that cannot be encoded.
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	_ = decoder.Decode(&o)
	return o
}

// list returns the objects in a field, or in items. An object that has no such list stands for itself.
func (o object) list(field string) []object {
	items, isList := o[cmp.Or(field, "items")].([]any)
	if !isList {
		return []object{o}
	}
	list := make([]object, len(items))
	for i, item := range items {
		list[i], _ = item.(map[string]any)
	}
	return list
}

func (o object) id() string { return cmp.Or(text(o["id"]), text(o["host"])) }

// name returns what people know a thing by.
func (o object) name() string {
	for _, field := range []string{"email", "name", "host", "mail_domain", "kind", "note", "tag", "url"} {
		if name := text(scrubbed(field, o[field])); name != "" && (field != "url" || o["format"] != nil) {
			return name
		}
	}
	return ""
}

// scrubbed returns a field's value without the secrets in it. Of a url only the host stays, since the rest of a
// webhook's or a shared report's is all that it takes to use it.
func scrubbed(field string, value any) any {
	switch value := value.(type) {
	case string:
		if secretName.MatchString(field) {
			return ""
		}
		if field == "url" {
			if parsed, err := url.Parse(value); err == nil {
				return parsed.Host
			}
			return ""
		}
	case []any:
		items := make([]any, len(value))
		for i := range value {
			items[i] = scrubbed(field, value[i])
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name := range value {
			fields[name] = scrubbed(name, value[name])
		}
		return fields
	}
	return value
}

// text spells a value. It is empty for null and for an empty list or object.
func text(value any) string {
	if s, isText := value.(string); isText {
		return s
	}
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	if slices.Contains([]string{"null", "[]", "{}"}, string(encoded)) {
		return ""
	}
	return string(encoded)
}

func clipped(text string) string {
	if letters := []rune(text); len(letters) > maxValueLength {
		return string(letters[:maxValueLength]) + "…"
	}
	return text
}

// differences compares two versions of a thing in the fields that a request may have changed. The values come from
// what the API shows and never from the request, so a field that can only be written leaves only its name.
func differences(before, after object, fields map[string]bool) (changes []audit.Change) {
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		value, shown := after[field]
		_, isText := value.(string)
		switch was := before[field]; {
		case secretName.MatchString(field) && (!shown || isText):
			if fields[field] {
				changes = append(changes, audit.Change{Field: field, Hidden: true})
			}
		case field == "url" && before != nil && fields[field] && value == was && after["format"] != "json":
			// The API shows only the host of a chat's URL, so a new one may look like the old.
			changes = append(changes, audit.Change{Field: field, Hidden: true})
		case !shown && before[field] == nil:
			// The API shows some fields under another name, as it does workspace_id.
			if related, ok := after[strings.TrimSuffix(field, "_id")].(map[string]any); ok && before == nil {
				changes = append(changes, audit.Change{Field: field, To: text(related["id"])})
			} else if before != nil && fields[field] && !strings.HasSuffix(field, "_id") {
				changes = append(changes, audit.Change{Field: field, Hidden: true})
			}
		case text(was) != text(value) && (before != nil || value != false):
			changes = append(changes, audit.Change{Field: field, From: clipped(text(scrubbed(field, was))), To: clipped(text(scrubbed(field, value)))})
		}
	}
	return changes
}

// bodyOf returns the Body of a handler's input or output, or nil.
func bodyOf(message any) any {
	if value := reflect.Indirect(reflect.ValueOf(message)); value.Kind() == reflect.Struct {
		if body := value.FieldByName("Body"); body.IsValid() {
			return body.Interface()
		}
	}
	return nil
}

// pathID returns the first parameter of the path in a handler's input, or "".
func pathID(in any) string {
	value := reflect.ValueOf(in).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Tag.Get("path") != "" {
			return value.FieldByIndex(field.Index).String()
		}
	}
	return ""
}

// requestFields returns the fields of a request's body, and whether each has a value. For a partial request it leaves
// out the optional ones that were not sent, so that what someone else changed at the same time is not put down to it.
func requestFields(in any, partial bool) map[string]bool {
	body := reflect.Indirect(reflect.ValueOf(bodyOf(in)))
	fields := map[string]bool{}
	if body.Kind() != reflect.Struct {
		return fields
	}
	for _, field := range reflect.VisibleFields(body.Type()) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if sent := !body.FieldByIndex(field.Index).IsZero(); sent || !partial || options == "" {
			// add_members and remove_members are changes to members, which is what the API shows.
			name = strings.TrimPrefix(strings.TrimPrefix(name, "add_"), "remove_")
			fields[name] = fields[name] || sent
		}
	}
	return fields
}
