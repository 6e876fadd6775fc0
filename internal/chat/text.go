package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/conversion"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/outbox"
)

// named is how many links a summary names. The rest are counted.
const named = 5

// Clicks is the Data of a chat's click message: how many each link had.
type Clicks struct {
	Items []LinkClicks `json:"items"`
}

// LinkClicks counts the clicks of one link. Bots are among them only if the webhook asks for those.
type LinkClicks struct {
	ShortURL string `json:"short_url"`
	Title    string `json:"title"`
	Clicks   int64  `json:"clicks"`
	Bots     int64  `json:"bots"`
}

// headings introduce one event of a link, and summaries many.
var (
	headings = map[outbox.Type]outbox.Text{
		outbox.LinkCreated:   {English: "New link: ", Chinese: "新建链接："},
		outbox.LinkUpdated:   {English: "Link changed: ", Chinese: "链接已修改："},
		outbox.LinkDeleted:   {English: "Link deleted: ", Chinese: "链接已删除："},
		outbox.LinkBroken:    {English: "Destination broken: ", Chinese: "目标网址失效："},
		outbox.LinkRecovered: {English: "Destination works again: ", Chinese: "目标网址已恢复："},
	}
	summaries = map[outbox.Type]outbox.Text{
		outbox.LinkCreated:   {English: "%d new links, among them:", Chinese: "新建了 %d 条链接，其中有："},
		outbox.LinkUpdated:   {English: "%d changes to links, among them:", Chinese: "链接有 %d 次修改，其中有："},
		outbox.LinkDeleted:   {English: "%d links deleted, among them:", Chinese: "删除了 %d 条链接，其中有："},
		outbox.LinkBroken:    {English: "%d destinations broken, among them:", Chinese: "%d 条链接的目标网址失效，其中有："},
		outbox.LinkRecovered: {English: "%d destinations work again, among them:", Chinese: "%d 条链接的目标网址已恢复，其中有："},
	}
)

// writer words messages as plain text, which is not yet escaped.
type writer struct {
	directory *link.Directory
	language  string
}

func (w writer) say(english, chinese string, values ...any) string {
	return fmt.Sprintf(outbox.Text{English: english, Chinese: chinese}.In(w.language), values...)
}

// text puts clicks, and many changes of one type, into a summary at the place of the first. All else has its own line.
func (w writer) text(messages []outbox.Message) string {
	byType := map[outbox.Type][]outbox.Message{}
	for _, m := range messages {
		byType[m.Type] = append(byType[m.Type], m)
	}
	var lines []string
	for _, m := range messages {
		alike := byType[m.Type]
		summary, summed := summaries[m.Type]
		switch {
		case m.Type != outbox.Click && (!summed || len(alike) <= named):
			lines = append(lines, w.line(m))
		case m.ID != alike[0].ID:
		case m.Type == outbox.Click:
			lines = append(lines, w.clicks(alike)...)
		default:
			lines = append(lines, fmt.Sprintf(summary.In(w.language), len(alike)))
			for _, m := range alike[:named] {
				lines = append(lines, "• "+w.link(m.Link))
			}
		}
	}
	// DingTalk and Feishu can be set to accept only messages with a keyword, so every message has this one.
	return "Hoptrail\n" + strings.Join(lines, "\n")
}

func (w writer) line(m outbox.Message) string {
	heading, ofLink := headings[m.Type]
	text := m.Text.In(w.language)
	switch {
	case m.Conversion != nil:
		return w.conversion(m)
	case !ofLink || m.Link == nil:
		return cmp.Or(text, string(m.Type))
	}
	line := heading.In(w.language) + w.link(m.Link)
	var change outbox.LinkChange
	if json.Unmarshal(m.Data, &change) == nil && change.Actor != "" {
		line += w.say(" · by %s", " · 操作者：%s", phrase(change.Actor))
	}
	if m.Type == outbox.LinkCreated || slices.ContainsFunc(change.Edits, func(e link.Edit) bool { return e.Field == "url" }) {
		// A password or a click limit guards the destination, also from the channel's readers and its previews.
		if m.Link.PasswordHash == "" && m.Link.MaxClicks == 0 {
			line += " · → " + phrase(m.Link.URL)
		}
	}
	if text != "" {
		line += " · " + text
	}
	return line
}

func (w writer) conversion(m outbox.Message) string {
	c := m.Conversion
	what := phrase(c.Name)
	if c.Currency != "" {
		what += " " + money(c.Amount) + " " + c.Currency
	}
	if c.Amount < 0 {
		return w.say("Refund: %s · %s", "退款：%s · %s", what, w.link(m.Link))
	}
	return w.say("Conversion: %s · %s", "转化：%s · %s", what, w.link(m.Link))
}

// money shows an amount whole, or with at least two decimals.
func money(amount int64) string {
	if amount < 0 {
		return "-" + money(-amount)
	}
	whole, part := humanize.Comma(amount/conversion.Scale), amount%conversion.Scale
	if part == 0 {
		return whole
	}
	return fmt.Sprintf("%s.%02d", whole, part/100) + strings.TrimRight(fmt.Sprintf("%02d", part%100), "0")
}

func (w writer) clicks(messages []outbox.Message) []string {
	byLink := map[string]LinkClicks{}
	var total, bots int64
	for _, m := range messages {
		var counts Clicks
		_ = json.Unmarshal(m.Data, &counts) // The feed wrote it from this type.
		for _, c := range counts.Items {
			total, bots = total+c.Clicks, bots+c.Bots
			c.Clicks += byLink[c.ShortURL].Clicks
			byLink[c.ShortURL] = c
		}
	}
	ranked := slices.SortedFunc(maps.Values(byLink), func(a, b LinkClicks) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.ShortURL, b.ShortURL))
	})
	lines := []string{w.count(total)}
	if bots > 0 {
		lines[0] += w.say(", %s by bots", "，其中机器人 %s 次", humanize.Comma(bots))
	}
	for _, c := range ranked[:min(len(ranked), named)] {
		lines, total = append(lines, "• "+w.count(c.Clicks)+" · "+name(c.ShortURL, c.Title)), total-c.Clicks
	}
	if total > 0 {
		lines = append(lines, "• "+w.count(total)+w.say(" · other links", " · 其他链接"))
	}
	return lines
}

func (w writer) count(clicks int64) string {
	if clicks == 1 {
		return w.say("1 click", "1 次点击")
	}
	return w.say("%s clicks", "%s 次点击", humanize.Comma(clicks))
}

func (w writer) link(l *link.Link) string { return name(w.directory.ShortURL(l.Address()), l.Title) }

func name(shortURL, title string) string {
	return strings.TrimSpace(phrase(title) + " " + cut(shortURL, 300))
}
