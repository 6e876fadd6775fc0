package mail

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"strings"
	"unicode"

	"github.com/hoptrail/hoptrail/internal/outbox"
)

//go:embed layout.html
var layoutSource string

var layout = template.Must(template.New("").Parse(layoutSource))

var (
	unsubscribeWord = outbox.Text{English: "Unsubscribe", Chinese: "退订"}
	colon           = outbox.Text{English: ": ", Chinese: "："}
)

func (l Letter) html() (string, error) {
	var page strings.Builder
	l.Heading = cmp.Or(l.Heading, l.Subject)
	err := layout.Execute(&page, struct {
		Letter
		UnsubscribeWord string
	}{l, unsubscribeWord.In(l.Language)})
	return page.String(), err
}

// Text returns the letter as plain text.
func (l Letter) Text() string {
	blocks, colon := []string{oneLine(cmp.Or(l.Heading, l.Subject))}, colon.In(l.Language)
	for _, part := range l.Parts {
		var lines []string
		if part.Title != "" {
			lines = append(lines, oneLine(part.Title))
		}
		if part.Text != "" {
			lines = append(lines, part.Text)
		}
		for _, row := range part.Rows {
			line := oneLine(row.Label) + colon + row.Value
			if row.Note != "" {
				line += fmt.Sprintf(" (%s)", row.Note)
			}
			lines = append(lines, line)
		}
		blocks = append(blocks, strings.Join(lines, "\n"))
	}
	if l.Button != nil {
		blocks = append(blocks, l.Button.Label+colon+"\n"+l.Button.URL)
	}
	if l.Footer != "" {
		blocks = append(blocks, l.Footer)
	}
	if l.Unsubscribe != "" {
		blocks = append(blocks, unsubscribeWord.In(l.Language)+colon+"\n"+l.Unsubscribe)
	}
	return strings.Join(blocks, "\n\n")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
