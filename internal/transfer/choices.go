package transfer

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// Choices are the options that say what a file's rows mean. A result sheet remembers them, so that a row which is
// mended there is read like the rows beside it were.
type Choices struct {
	// Map holds choices of the form "field:column". With no column, the field is left out.
	Map []string `json:"map,omitempty"`
	// Domain stands for the rows that name no domain, or one that is not registered.
	Domain string `json:"domain,omitempty"`
	// Slug names the link of the clicks that name none.
	Slug      string          `json:"slug,omitempty"`
	DateOrder sheet.DateOrder `json:"date_order,omitempty"`
	// Zone is the IANA time zone of times that name none.
	Zone string `json:"tz,omitempty"`
	// Tags go on every new link, beside those of its row.
	Tags []string `json:"tag,omitempty"`
	// LinkPerRow keeps rows with no slug and the same settings from sharing a link.
	LinkPerRow bool `json:"link_per_row,omitempty"`
	// TrackConversions, if set, stands in for the workspace's default in the rows that have no pass_click_id.
	TrackConversions *bool `json:"track_conversions,omitempty"`
}

// choicesMark starts the choices at the end of a result sheet's message. They have no column of their own, because
// programs rely on the sheet's columns.
const choicesMark = "[read with "

// remark spells the choices for a result sheet, or returns "" if there are none.
func (c Choices) remark() string {
	text, _ := json.Marshal(c) // Strings and booleans always encode.
	if string(text) == "{}" {
		return ""
	}
	return choicesMark + string(text) + "]"
}

// choicesIn reads the remark at the end of a message. An error before it may quote a cell that looks like one.
func choicesIn(message string) *Choices {
	at := strings.LastIndex(message, choicesMark+`{"`)
	if at < 0 {
		return nil
	}
	var c Choices
	if json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimSpace(message[at+len(choicesMark):]), "]")), &c) != nil {
		return nil
	}
	return &c
}

// or fills in what the user has not chosen this time. It skips a remembered column that is gone, or that has another use now.
func (c Choices) or(remembered Choices, columns []string) Choices {
	c.Domain, c.Slug, c.Zone = cmp.Or(c.Domain, remembered.Domain), cmp.Or(c.Slug, remembered.Slug), cmp.Or(c.Zone, remembered.Zone)
	c.DateOrder, c.LinkPerRow = cmp.Or(c.DateOrder, remembered.DateOrder), c.LinkPerRow || remembered.LinkPerRow
	c.TrackConversions = cmp.Or(c.TrackConversions, remembered.TrackConversions)
	if len(c.Tags) == 0 {
		c.Tags = remembered.Tags
	}
	given := c.Map
	for _, choice := range remembered.Map {
		field, name, _ := cutChoice(choice)
		column := columnNamed(columns, name)
		overruled := slices.ContainsFunc(given, func(other string) bool {
			otherField, otherName, _ := cutChoice(other)
			return otherField == field || name != "" && otherName != "" && columnNamed(columns, otherName) == column
		})
		if !overruled && (name == "" || column >= 0) {
			c.Map = append(slices.Clip(c.Map), choice)
		}
	}
	return c
}

// worthRemembering returns the import's choices without those that the file's own header would lead to.
func (im *Import) worthRemembering() Choices {
	c, columns := im.options.Choices, im.table.Columns
	if c.Zone == "UTC" {
		c.Zone = ""
	}
	c.Map = nil
	unaided, _, _ := mapColumns(im.kind, columns, nil) // Only a choice can be refused.
	for _, field := range im.kind.Fields() {
		column, mapped := im.mapping[field]
		switch guess, guessed := unaided[field]; {
		case mapped == guessed && column == guess:
		case !mapped:
			c.Map = append(c.Map, field+":")
		case slices.Index(columns, columns[column]) == column:
			c.Map = append(c.Map, field+":"+columns[column])
		default:
			c.Map = append(c.Map, field+":#"+strconv.Itoa(column+1))
		}
	}
	return c
}
