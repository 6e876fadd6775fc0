package sheet_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/transfer/sheet"
)

func dates(calendar sheet.Calendar, cells ...string) (string, error) {
	for i, cell := range cells {
		calendar.Observe(i+2, cell)
	}
	if err := calendar.Decide(); err != nil {
		return "", err
	}
	first, err := calendar.Parse(cells[0])
	return first.Format(time.RFC3339Nano), err
}

func TestDatesAreReadAsPeopleSpellThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-31T00:00:00Z": {
			"2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024", "31-JAN-24", "January 31st, 2024", "2024年1月31日",
			"20240131", "45322", "２０２４-０１-３１", "1/31/2024 12:00 AM",
		},
		"2024-01-31T14:30:00Z": {
			"2024-01-31T14:30:00Z", "2024-01-31 14:30:00", "2024-01-31T14:30", "2024-01-31T14:30:00+0000", "2024-01-31 20:00:00+05:30", "2024-01-31 09:30:00-05",
			"2024-01-31 14:30:00 +0000 UTC", "1/31/2024 2:30 PM", "Jan 31, 2024, 2:30\u202fpm", "Wed, 31 Jan 2024 14:30:00 GMT", "31/Jan/2024:07:30:00 -0700",
			"Wed Jan 31 2024 22:30:00 GMT+0800 (China Standard Time)", "2024/1/31 下午2:30:00", "1706711400", "1706711400000", "45322.604166667", "45322,604166667",
		},
		"2024-01-31T14:30:00.25Z": {"2024-01-31 14:30:00.250", "2024-01-31T14:30:00.25+0000"},
		"2024-04-03T00:00:00Z":    {"03.04.2024"},
		"2024-04-04T00:00:00Z":    {"04/04/2024"},
		"0001-01-01T00:00:00Z":    {"", "N/A", "NULL", "0000-00-00 00:00:00"},
	} {
		for _, text := range spellings {
			if got, err := dates(sheet.Calendar{}, text); got != want || err != nil {
				t.Errorf("%q gave %s, %v", text, got, err)
			}
		}
	}
	for _, text := range []string{"soon", "2023-02-29", "31/13/2024", "2024-01-31 25:00", "2024", "12", "2024-01-31 14:30 CST", "Smarch 3, 2024", "NaN", "2024-01-31-5"} {
		if got, err := dates(sheet.Calendar{}, text); err == nil {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestTheWholeFileSettlesDayAndMonth(t *testing.T) {
	for other, want := range map[string]string{"13/04/2024": "2024-04-03T00:00:00Z", "04/13/2024": "2024-03-04T00:00:00Z"} {
		got, err := dates(sheet.Calendar{}, "03/04/2024", "", other)
		must(t, err)
		equal(t, got, want)
	}
	for _, cells := range [][]string{{"03/04/2024"}, {"03/04/2024", "13/04/2024", "04/13/2024"}} {
		if _, err := dates(sheet.Calendar{}, cells...); err == nil || !strings.Contains(err.Error(), `"03/04/2024" on line 2`) || !strings.Contains(err.Error(), "date_order") {
			t.Errorf("%q gave %v", cells, err)
		}
	}
	got, err := dates(sheet.Calendar{Order: sheet.MonthFirst, Zone: time.FixedZone("", 8*3600)}, "03/04/2024 09:00")
	must(t, err)
	equal(t, got, "2024-03-04T01:00:00Z")
}

func TestCountsAreReadAsPeopleSpellThem(t *testing.T) {
	var counter sheet.Counter
	counter.Observe("12.000")
	if n, err := counter.Parse("12.000"); err == nil {
		t.Errorf("12.000 alone was read as %d", n)
	}
	counter.Observe("7")
	for text, want := range map[string]int64{
		"1234": 1234, "1,234": 1234, "1.234": 1234, "1\u00a0234": 1234, "1'234": 1234, "1,234.0": 1234, "1.234,00": 1234, "1234.0": 1234, "1234,0": 1234,
		"1.234E+03": 1234, "１２３４": 1234, "12,34,567": 1234567, "12.000": 12000, "": 0, "n/a": 0,
	} {
		if got, err := counter.Parse(text); got != want || err != nil {
			t.Errorf("%q gave %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"-1", "1.5", "1,23", "about 12", "NaN", "inf", "#DIV/0!", "1e300"} {
		if got, err := counter.Parse(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}
