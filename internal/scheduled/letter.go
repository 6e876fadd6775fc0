package scheduled

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/dustin/go-humanize"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/mail"
	"github.com/hoptrail/hoptrail/internal/outbox"
	"github.com/hoptrail/hoptrail/internal/stats"
)

// longestLabel keeps a report within one chat message.
const longestLabel = 60

// chinese translates the names of measures and dimensions, and the labels that the statistics give an empty value.
var chinese = map[string]string{
	"clicks": "点击", "visitors": "访客", "conversions": "转化", "revenue": "收入",
	"link": "链接", "tag": "标签", "domain": "域名", "source": "来源", "referrer": "来源网站", "country": "国家或地区", "region": "地区", "city": "城市",
	"language": "语言", "device": "设备", "browser": "浏览器", "os": "操作系统", "app": "应用", "destination": "目标地址", "trigger": "打开方式",
	"rule": "规则", "variant": "变体", "network": "网络", "bot": "机器人", "bot_reason": "判定原因",
	"Direct": "直接访问", "None": "无", "Unknown": "未知",
}

func word[T ~string](lang string, name T) string {
	return outbox.Text{English: strings.ReplaceAll(string(name), "_", " "), Chinese: chinese[string(name)]}.In(lang)
}

func (d *Digest) letter(lang string) mail.Letter {
	say := mail.Words(lang)
	totals := mail.Part{Text: d.caption(lang)}
	for _, t := range d.Totals {
		name := word(lang, t.Metric)
		if lang != account.Chinese {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
		totals.Rows = append(totals.Rows, t.row(name, t.Currency, lang))
	}
	parts := []mail.Part{totals}
	if c := d.Cause; c != nil {
		var terms []string
		for _, by := range slices.Sorted(maps.Keys(c.Filters)) {
			terms = append(terms, say("%s %s", "%s“%s”", word(lang, by), label(lang, by, c.Filters[by], c.Labels[by])))
		}
		parts = append(parts, mail.Part{
			Title: say("The largest change", "最大的变化"),
			Text: say("%[1]s %[2]s with %[3]s. The whole view changed by %[4]s.", "%[3]s的%[2]s变化了 %[1]s，整个视图变化了 %[4]s。",
				signed(c.Change, d.Currency), word(lang, c.Metric), strings.Join(terms, say(" and ", "、")), signed(c.Whole, d.Currency)),
		})
	} else if d.CauseUnknown {
		parts = append(parts, mail.Part{Text: say("Finding the cause of the change took too long, so this report names none.", "查找变化原因耗时过长，本报告未列出原因。")})
	}
	for _, by := range topDimensions {
		part := mail.Part{Title: say("%s by %s", "%s（按%s）", topTitles[by].In(lang), word(lang, d.Metric))}
		for _, r := range d.Top[by] {
			part.Rows = append(part.Rows, r.row(label(lang, by, r.Key, cmp.Or(r.Title, r.Label)), d.Currency, lang))
		}
		if len(part.Rows) > 0 {
			parts = append(parts, part)
		}
	}
	return mail.Letter{
		Language: lang, Subject: say("%s: %s", "%s：%s", d.Name, d.dates(lang)), Parts: parts,
		Button: &mail.Button{Label: say("Open in Hoptrail", "在 Hoptrail 中打开"), URL: d.URL},
	}
}

var topTitles = map[clickstore.Dimension]outbox.Text{
	clickstore.ByLink:   {English: "Links", Chinese: "链接"},
	clickstore.BySource: {English: "Sources", Chinese: "来源"},
	"country":           {English: "Countries", Chinese: "国家或地区"},
}

func footer(w account.Workspace, scheduler string) string {
	return mail.Words(w.Language)("%s scheduled this report in the workspace %s.", "%s 在工作区 %s 中设置了这份定时报告。", scheduler, w.Name)
}

func (d *Digest) dates(lang string) string {
	say := mail.Words(lang)
	from, _ := time.Parse(time.DateOnly, d.From)
	to, _ := time.Parse(time.DateOnly, d.To)
	day := say("2 Jan 2006", "2006年1月2日")
	switch d.Every {
	case Month:
		return from.Format(say("January 2006", "2006年1月"))
	case Week:
		return from.Format(day) + say(" to ", "至") + to.Format(day)
	}
	return from.Format(day)
}

// caption says what the numbers count, and what their changes are against.
func (d *Digest) caption(lang string) string {
	say := mail.Words(lang)
	against := map[Every]string{Day: say("the day before", "前一天"), Week: say("the week before", "前一周"), Month: say("the month before", "前一个月")}[d.Every]
	switch d.Compare {
	case stats.PreviousYear:
		against = say("a year before", "去年同期")
	case stats.SameWeekdays:
		against = say("the same weekdays before", "此前相同的星期几")
	}
	who := map[clickstore.Traffic]string{
		clickstore.Human: say("People only", "仅统计真人"), clickstore.Bots: say("Bots only", "仅统计机器人"), clickstore.All: say("People and bots", "统计真人和机器人"),
	}[d.Traffic]
	return say("%s, in the time zone %s, compared with %s.", "%s，时区 %s，与%s相比。", who, d.Zone, against)
}

// label names a value. A link loses its scheme, so that fewer programs open it and are counted.
func label(lang string, by clickstore.Dimension, key, text string) string {
	if region, err := language.ParseRegion(key); err == nil && by == "country" && lang == account.Chinese {
		text = cmp.Or(display.SimplifiedChinese.Regions().Name(region), text)
	} else if key == "" {
		text = word(lang, text)
	}
	letters := []rune(strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://"))
	if len(letters) > longestLabel {
		return string(letters[:longestLabel-1]) + "…"
	}
	return string(letters)
}

func (p Pair) row(name, code, lang string) mail.Row {
	row := mail.Row{Label: name, Value: number(p.Value, code)}
	switch percent := 100 * (p.Value - p.Compared) / p.Compared; {
	case p.Value == p.Compared:
		row.Note = "±0%"
	case p.Compared == 0:
		row.Note = mail.Words(lang)("from 0", "此前为 0")
	case p.Compared < 0, math.Abs(percent) < 0.1, percent < -99.9 && p.Value > 0:
		// A share of a negative amount would have the wrong sign, and the others would be rounded to 0 or to 100.
		row.Note = signed(p.Value-p.Compared, code)
	case math.Abs(percent) < 1 || percent < -99 && p.Value > 0:
		// Rounding must not say that nothing changed, or that nothing is left.
		row.Note = fmt.Sprintf("%+.1f%%", percent)
	default:
		row.Note = signed(math.Round(percent), "") + "%"
	}
	return row
}

// number writes a count, or an amount in a currency.
func number(n float64, code string) string {
	if code == "" {
		return humanize.Comma(int64(n))
	}
	return humanize.FormatFloat("#,###.##", n) + " " + code
}

func signed(n float64, code string) string {
	if n > 0 {
		return "+" + number(n, code)
	}
	return number(n, code)
}
