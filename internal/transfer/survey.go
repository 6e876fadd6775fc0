package transfer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

// A survey looks at this many rows, and shows this many of each column's values.
const surveyedRows, shownValues = 100, 3

// Survey describes what was found in a file.
type Survey struct {
	Format          sheet.Format `json:"format" enum:"csv,xlsx,ndjson"`
	Product         string       `json:"product,omitempty" doc:"Whose export the file is, if that is known."`
	Worksheet       string       `json:"worksheet,omitempty" doc:"The sheet of a workbook that was read."`
	OtherWorksheets []string     `json:"other_worksheets,omitempty" doc:"Sheets that have rows and were not read."`
	Rows            int          `json:"row_count"`
	Columns         []Column     `json:"columns"`
	Remembered      *Choices     `json:"remembered,omitempty" doc:"The options that a result sheet brought along from the import that wrote it."`
}

// Column is a column of a file, and the field that it is read as.
type Column struct {
	Name      string   `json:"name"`
	Field     string   `json:"field,omitempty" doc:"Left out if the column is not used."`
	LooksLike string   `json:"looks_like,omitempty" enum:"slug,clicks,expires_at" doc:"The field that an unused column seems to hold, if no other column does."`
	Samples   []string `json:"samples" doc:"Its first values."`
}

// ownClickFields are worked out anew for every click that is not from our own export.
var ownClickFields = []string{"visitor", "channel", "bot_reason", "signs"}

func (im *Import) survey() error {
	t := im.table
	im.File.Format, im.File.Worksheet, im.File.OtherWorksheets, im.File.Rows = t.Format, t.Worksheet, t.OtherWorksheets, t.Len
	for i, name := range t.Columns {
		im.File.Columns = append(im.File.Columns, Column{Name: name, Field: im.mapping.fieldOf(i), Samples: []string{}})
	}
	seen, exported := 0, false
	for r, err := range im.records() {
		if err != nil {
			return err
		}
		if seen++; seen > surveyedRows {
			break
		}
		exported = exported || strings.HasPrefix(r.text("id"), clickPrefix)
		for i, cell := range r.Cells {
			if c := &im.File.Columns[i]; len(c.Samples) < shownValues && c.Field != "password" && strings.TrimSpace(cell) != "" {
				c.Samples = append(c.Samples, fmt.Sprintf("%.200s", cell))
			}
		}
	}
	for _, i := range im.own {
		switch c := &im.File.Columns[i]; {
		case im.kind == Links && c.Field == "":
			c.LooksLike = im.looksLike(c)
		case im.kind == Clicks && !exported && slices.Contains(ownClickFields, c.Field):
			c.Field = ""
		}
	}
	return nil
}

// likenesses tell the fields whose loss is worst and hardest to see: by a word in the column's name, and by its values.
var likenesses = []struct {
	field string
	name  *regexp.Regexp
	fits  func(value string) bool
}{
	{"expires_at", regexp.MustCompile(`expir|until|valid|^end|enddate|endtime|deadline|ablauf|过期|到期|有效|截止`), func(value string) bool {
		_, err := (&sheet.Calendar{Order: sheet.DayFirst}).Parse(value)
		_, errMonthFirst := (&sheet.Calendar{Order: sheet.MonthFirst}).Parse(value)
		return err == nil || errMonthFirst == nil
	}},
	{"clicks", regexp.MustCompile(`[ck]lick|visit|hits|engagement|total|count|views|scans|点击|访问`), func(value string) bool {
		_, err := new(sheet.Counter).Parse(strings.TrimSuffix(value, ".000"))
		return err == nil
	}},
	{"slug", regexp.MustCompile(`slug|short|alias|keyword|backhalf|vanity|ending|suffix|^address$|^hash$|(link|url|custom)(code|key|path|name)|短|后缀`), func(value string) bool {
		_, err := link.CleanSlug(parseShortLink(value).slug)
		return err == nil && !strings.Contains(value, "@")
	}},
}

func (im *Import) looksLike(c *Column) string {
	values := slices.DeleteFunc(slices.Clone(c.Samples), sheet.Absent)
	for _, l := range likenesses {
		read := im.mapping.has(l.field) || l.field == "slug" && im.mapping.has("short_url")
		misfit := func(value string) bool { return !l.fits(strings.TrimSpace(value)) }
		if !read && len(values) > 0 && l.name.MatchString(plainName(c.Name)) && !slices.ContainsFunc(values, misfit) {
			return l.field
		}
	}
	return ""
}
