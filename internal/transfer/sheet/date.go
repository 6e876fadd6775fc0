package sheet

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/hoptrail/hoptrail/internal/fault"
)

// DateOrder says whether 03/04/2024 is in April or in March.
type DateOrder string

// The orders. With the empty one, the file's own dates have to show it.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// Calendar reads the dates of one file. Show it every date with Observe, then call Decide, and then Parse.
type Calendar struct {
	Order DateOrder
	// Zone is that of times which name none.
	Zone *time.Location

	// dayFirst and monthFirst are set by a date that can be read in that order only.
	dayFirst, monthFirst bool
	// doubtful is the first date that can be read in both.
	doubtful     string
	doubtfulLine int
}

const clock = `(?:(?:t|[\s,:]+(?:at\s+)?|)(上午|下午)?\s*(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?m\.?)?)?` +
	`\s*(z|utc|gmt)?\s*(?:([+-])(\d{1,2}):?(\d\d)?)?(?:\s+utc|\s+\(.*\))?$`

// Each pattern gives three parts of a date, and then the clock's groups.
var (
	yearFirst = regexp.MustCompile(`^(\d{4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,2})[日일.]?` + clock)
	compact   = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)` + clock)
	yearLast  = regexp.MustCompile(`^(\d{1,2})(?:[-/]|\. ?)(\d{1,2})(?:[-/]|\. ?)(\d{4}|\d\d\b)` + clock)
	dayName   = regexp.MustCompile(`^(?:[a-z]+,?\s+)?(\d{1,2})(?:st|nd|rd|th|\.)?[-/\s]+([a-z]{3,9})[-/\s.,]+(\d{4}|\d\d\b)` + clock)
	nameDay   = regexp.MustCompile(`^(?:[a-z]+,?\s+)?([a-z]{3,9})[-\s.]+(\d{1,2})(?:st|nd|rd|th)?[-\s,]+(\d{4})` + clock)
)

func plainText(text string) string { return strings.ToLower(strings.TrimSpace(norm.NFKC.String(text))) }

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // The patterns let only digits through, and an empty group gives 0.
	return n
}

// Observe takes note of what a cell says about the order of day and month.
func (c *Calendar) Observe(line int, text string) {
	if c.Order != "" || startsWithYear(text) {
		return
	}
	parts := yearLast.FindStringSubmatch(plainText(text))
	if parts == nil {
		return
	}
	switch a, b := number(parts[1]), number(parts[2]); {
	case a > 12 && b <= 12:
		c.dayFirst = true
	case b > 12 && a <= 12:
		c.monthFirst = true
	case a != b && a <= 12 && c.doubtful == "":
		c.doubtful, c.doubtfulLine = strings.TrimSpace(text), line
	}
}

// Hint is Observe for a date that may never be parsed, so the file is not refused for its sake.
func (c *Calendar) Hint(text string) {
	doubtful, line := c.doubtful, c.doubtfulLine
	c.Observe(0, text)
	c.doubtful, c.doubtfulLine = doubtful, line
}

// Decide picks the order of day and month, or returns a fault if a date could be read in both.
func (c *Calendar) Decide() error {
	switch {
	case c.Order == DayFirst || c.Order == MonthFirst:
	case c.Order != "":
		return fault.BadField("date_order", "The date order %q is not dmy or mdy.", c.Order)
	// Every country that writes dates with dots puts the day first.
	case !c.monthFirst && (c.dayFirst || strings.Contains(c.doubtful[:min(3, len(c.doubtful))], ".")):
		c.Order = DayFirst
	case c.monthFirst && !c.dayFirst:
		c.Order = MonthFirst
	case c.doubtful != "":
		return fault.BadField("date_order", "The date %q on line %d is ambiguous: the file does not settle whether the day or the month comes first. Set the date_order option to dmy (day first) or mdy (month first).", c.doubtful, c.doubtfulLine)
	}
	return nil
}

// Parse reads a date, with or without a time. An empty cell gives the zero time.
func (c *Calendar) Parse(text string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.UTC(), nil
	}
	zone := cmp.Or(c.Zone, time.UTC)
	if t, err := time.ParseInLocation(time.DateTime, text, zone); err == nil {
		return t.UTC(), nil
	}
	plain := plainText(text)
	if Absent(plain) || strings.HasPrefix(plain, "0000-00-00") {
		return time.Time{}, nil
	}
	if c.Order == "" {
		alone := Calendar{}
		if alone.Observe(0, text); alone.Decide() != nil {
			return time.Time{}, fmt.Errorf("%.60q may have the day or the month first; set the date_order option", text)
		}
	}
	t, ok := c.spelled(plain, zone)
	if !ok {
		t, ok = counted(plain, zone)
	}
	if !ok {
		return time.Time{}, fmt.Errorf("%.60q is not a date such as 2025-01-31 or 2025-01-31T14:30:00+01:00", text)
	}
	return t.UTC(), nil
}

func (c *Calendar) spelled(text string, zone *time.Location) (time.Time, bool) {
	var year, month, day int
	var p []string
	matches := func(pattern *regexp.Regexp) bool {
		p = pattern.FindStringSubmatch(text)
		return p != nil
	}
	switch {
	case matches(yearFirst), matches(compact):
		year, month, day = number(p[1]), number(p[2]), number(p[3])
	case matches(yearLast):
		year, month, day = number(p[3]), number(p[2]), number(p[1])
		if c.Order == MonthFirst || c.Order == "" && month > 12 {
			month, day = day, month
		}
	case matches(dayName):
		year, month, day = number(p[3]), monthNamed(p[2]), number(p[1])
	case matches(nameDay):
		year, month, day = number(p[3]), monthNamed(p[1]), number(p[2])
	default:
		return time.Time{}, false
	}
	if year < 100 {
		year = 1970 + (year+30)%100
	}
	if date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC); int(date.Month()) != month || date.Day() != day {
		return time.Time{}, false
	}
	return atClock(year, time.Month(month), day, p[4:], zone)
}

func atClock(year int, month time.Month, day int, p []string, zone *time.Location) (time.Time, bool) {
	half, hour, minute, second, fraction := p[0]+p[5], number(p[1]), number(p[2]), number(p[3]), p[4]
	switch {
	case hour > 23 || minute > 59 || second > 59 || half != "" && hour > 12 || number(p[8]) > 14 || p[1] == "" && p[7] != "":
		return time.Time{}, false
	case half == "p" || half == "下午":
		hour = hour%12 + 12
	case half != "":
		hour %= 12
	}
	if p[6] != "" || p[7] != "" {
		zone = time.FixedZone("", number(p[7]+"1")*(number(p[8])*3600+number(p[9])*60))
	}
	return time.Date(year, month, day, hour, minute, second, number((fraction + "000000000")[:9]), zone), true
}

func monthNamed(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// counted reads a spreadsheet's days since 1899, or Unix seconds or milliseconds. For dates from 1973 to 2100,
// the size of the number shows which it is.
func counted(text string, zone *time.Location) (time.Time, bool) {
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil:
		return time.Time{}, false
	case n >= 26665 && n < 73051:
		return time.Date(1899, 12, 30+int(n), 0, 0, int(math.Round((n-math.Floor(n))*86400)), 0, zone), true
	case n >= 1e8 && n < 4102444800:
		return time.UnixMilli(int64(math.Round(n * 1000))), true
	case n >= 1e11 && n < 4102444800e3:
		return time.UnixMilli(int64(n)), true
	default:
		return time.Time{}, false
	}
}

// startsWithYear is a quick test that saves matching the patterns against most dates of a long file.
func startsWithYear(text string) bool {
	return len(text) >= 4 && strings.Trim(text[:4], "0123456789") == ""
}
