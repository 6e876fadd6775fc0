package sheet

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Absent reports whether a cell is empty, or says in one of the usual ways that it has no value.
func Absent(text string) bool {
	if text = strings.TrimSpace(text); len(text) > len("null") {
		return false
	}
	return slices.Contains([]string{"", "-", "–", "—", "n/a", "#n/a", "null", "none", `\n`}, strings.ToLower(text))
}

var (
	// grouped matches thousands in threes, or in India's twos and a three, with nothing but zeros as decimals.
	grouped = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:,\d{2,3})*,\d{3}|(?:\.\d{3})+|(?:[ '’_]\d{3})+))(?:[.,]0{1,2})?$`)
	// roundThousands matches a number such as 5.000, which may be five thousand, or five with three decimals.
	roundThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)
	notDigit       = regexp.MustCompile(`\D`)
)

// Counter reads the whole numbers of one file. Show it every number with Observe before calling Parse.
type Counter struct {
	// plain is set once a number has been seen without three decimals.
	plain bool
}

// Observe takes note of how a cell spells its number.
func (c *Counter) Observe(text string) {
	c.plain = c.plain || !Absent(text) && !strings.HasSuffix(strings.TrimSpace(text), ".000")
}

// Parse reads a count. Since that is whole, 1,234 and 1.234 are both thousands. An empty cell gives 0.
func (c *Counter) Parse(text string) (int64, error) {
	if Absent(text) {
		return 0, nil
	}
	plain := plainText(text)
	if !c.plain && roundThousands.MatchString(plain) {
		return 0, fmt.Errorf("%q may or may not be thousands; write it without the point", text)
	}
	if parts := grouped.FindStringSubmatch(plain); parts != nil {
		plain = notDigit.ReplaceAllString(parts[1], "")
	}
	n, err := strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	if err != nil || n < 0 || n > 1e15 || n != math.Trunc(n) {
		return 0, fmt.Errorf("%.60q is not a whole number of 0 or more", text)
	}
	return int64(n), nil
}

// Flag reads yes or no, and gives the fallback for an empty cell.
func Flag(text string, fallback bool) (bool, error) {
	if Absent(text) {
		return fallback, nil
	}
	switch plainText(text) {
	case "true", "t", "yes", "y", "1", "1.0", "x", "on", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "是":
		return true, nil
	case "false", "f", "no", "n", "0", "0.0", "off", "falsch", "nein", "faux", "non", "falso", "否":
		return false, nil
	default:
		return false, fmt.Errorf("%.60q is not yes or no", text)
	}
}

// Steady spells a cell in a way that stays the same when a spreadsheet program opens and saves it. Such programs rewrite
// numbers, dates and true or false. A date may lose its seconds or its zone on the way, so all dates are spelled alike.
func Steady(cell string) string {
	cell = strings.TrimSpace(cell)
	if n, err := strconv.ParseFloat(cell, 64); err == nil {
		return strconv.FormatFloat(n, 'g', 15, 64)
	}
	if strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false") {
		return strings.ToLower(cell)
	}
	if strings.ContainsAny(cell, "0123456789") {
		if _, isDate := new(Calendar).spelled(plainText(cell), time.UTC); isDate {
			return "0000-00-00"
		}
	}
	return cell
}

// List reads a JSON array of text, or items between the first of the given separators that the cell has.
func List(text string, separators ...string) []string {
	var items []string
	if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &items) == nil {
		return items
	}
	items = []string{text}
	if i := slices.IndexFunc(separators, func(s string) bool { return strings.Contains(text, s) }); i >= 0 {
		items = strings.Split(text, separators[i])
	}
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, blank)
}
