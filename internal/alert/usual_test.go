package alert

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// workspace makes up the clicks of each hour. It has a daily and a weekly rhythm, a mailing on Tuesdays, and chance in
// each day's level (20%), in each hour's (25%) and in the count itself.
func workspace(r *rand.Rand, perHour float64, hours int) (clicks []int64, expected []float64) {
	var day float64
	for h := range hours {
		if h%24 == 0 {
			day = math.Exp(0.2 * r.NormFloat64())
		}
		rate := perHour * (1 + 0.8*math.Sin(float64(h%24-8)*math.Pi/12))
		switch weekday := h / 24 % 7; {
		case weekday >= 5:
			rate *= 0.4
		case weekday == 1 && h%24 == 10:
			rate *= 6
		}
		clicks, expected = append(clicks, poisson(r, rate*day*math.Exp(0.25*r.NormFloat64()))), append(expected, rate)
	}
	return clicks, expected
}

func poisson(r *rand.Rand, mean float64) (n int64) {
	if mean > 50 {
		return int64(mean + math.Sqrt(mean)*r.NormFloat64() + 0.5)
	}
	for sum := r.ExpFloat64(); sum < mean; sum += r.ExpFloat64() {
		n++
	}
	return n
}

// volumeAt returns what the click store would for hourEdges, with another count in the last hour.
func volumeAt(clicks []int64, hour int, last int64) []int64 {
	volume := make([]int64, 2*historyDays+1)
	for h := max(0, hour-24*historyDays); h < hour; h++ {
		since := h - (hour - 24*historyDays)
		volume[since/24*2+min(since%24, 1)] += clicks[h]
	}
	volume[2*historyDays] = last
	return volume
}

func TestFalseAlarmsAreRareAndLargeChangesAreFound(t *testing.T) {
	r := rand.New(rand.NewPCG(41, 3))
	for _, perHour := range []float64{2, 20, 200, 2000} {
		for _, weeks := range []int{2, 8} {
			var hours, alarms, busy, fivefold, surges, drops float64
			for range 25 {
				clicks, expected := workspace(r, perHour, (weeks+2)*7*24)
				for h := weeks * 7 * 24; h < len(clicks); h++ {
					volume := volumeAt(clicks, h, 0)
					told := func(times float64, kinds ...Kind) (n float64) {
						volume[2*historyDays] = int64(float64(clicks[h]) * times)
						got, _, _ := judge(volume)
						for _, kind := range kinds {
							if got == kind {
								n++
							}
						}
						return n
					}
					hours, alarms = hours+1, alarms+told(1, TrafficHigh, TrafficLow)
					if expected[h] >= 50 {
						busy, fivefold, surges, drops = busy+1, fivefold+told(5, TrafficHigh), surges+told(10, TrafficHigh), drops+told(0.1, TrafficLow)
					}
				}
			}
			monthly := alarms / hours * 24 * 30
			t.Logf("%4.0f an hour, %d weeks: %.2f false alarms a month; of %4.0f busy hours, found x5 %.0f%%, x10 %.0f%%, a tenth %.0f%%",
				perHour, weeks, monthly, busy, 100*fivefold/busy, 100*surges/busy, 100*drops/busy)
			if monthly > 1.5 || weeks == 8 && monthly > 0.5 || weeks == 8 && busy > 1000 && min(surges, drops) < 0.95*busy {
				t.Error("that is worse than the manual says")
			}
		}
	}
}

func TestAnHourIsJudgedOnlyAgainstAWeekOfHistoryAndThenAgainstItsWeekday(t *testing.T) {
	steady := func(days int, on func(back int) int64, last int64) []int64 {
		volume := make([]int64, 2*historyDays+1)
		for back := 1; back <= days; back++ {
			volume[2*(historyDays-back)] = on(back)
		}
		volume[2*historyDays] = last
		return volume
	}
	flat := func(n int64) func(int) int64 { return func(int) int64 { return n } }
	mailing := func(back int) int64 { return map[bool]int64{true: 1000, false: 100}[back%7 == 0] }
	for name, c := range map[string]struct {
		volume []int64
		kind   Kind
		usual  int64
	}{
		"six days":                   {steady(6, flat(100), 9000), "", 0},
		"no clicks ever":             {steady(0, nil, 0), "", 0},
		"four times":                 {steady(7, flat(100), 400), TrafficHigh, 100},
		"just under four times":      {steady(7, flat(100), 399), "", 100},
		"a quarter":                  {steady(7, flat(100), 25), TrafficLow, 100},
		"a quiet workspace":          {steady(56, flat(2), 31), "", 2},
		"silence in a quiet one":     {steady(56, flat(29), 0), "", 29},
		"a mailing in the third":     {steady(14, mailing, 1100), "", 100},
		"a mailing in the ninth":     {steady(56, mailing, 1100), "", 1000},
		"a mailing that was not out": {steady(56, mailing, 100), TrafficLow, 1000},
	} {
		if kind, _, usual := judge(c.volume); kind != c.kind || usual != c.usual {
			t.Errorf("%s: got %q and %d", name, kind, usual)
		}
	}
}

func TestNineOClockIsComparedWithNineAcrossAChangeOfTheClocks(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for i, edge := range hourEdges(time.Date(2026, 4, 7, 7, 0, 0, 0, time.UTC), berlin) {
		if edge.In(berlin).Hour() != 9+i%2 {
			t.Fatalf("edge %d is %v", i, edge)
		}
	}
}
