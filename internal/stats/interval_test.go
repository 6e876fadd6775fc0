package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

func edgesOf(t testing.TB, from, to, zone string, interval Interval) (Period, []time.Time) {
	t.Helper()
	p, err := parsePeriod(from, to, zone, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	edges, err := p.edges(interval)
	if err != nil {
		t.Fatal(err)
	}
	return p, edges
}

func TestADayHasAsManyHoursAsItsClocksShow(t *testing.T) {
	for _, c := range []struct {
		zone, date string
		hours      int
	}{
		{"Europe/Berlin", "2025-03-30", 23},
		{"Europe/Berlin", "2025-10-26", 25},
		{"America/Sao_Paulo", "2018-11-04", 23},
		{"Asia/Katmandu", "2025-01-01", 24},
		{"Australia/Lord_Howe", "2025-04-06", 25},
		{"Antarctica/Troll", "2025-10-26", 26},
		{"US/Pacific", "2040-12-31", 24},
	} {
		if _, edges := edgesOf(t, c.date, c.date, c.zone, Hour); len(edges)-1 != c.hours {
			t.Errorf("%s in %s has %d hours, want %d", c.date, c.zone, len(edges)-1, c.hours)
		}
	}
}

func TestWeeksStartOnMondayAndMonthsOnTheFirst(t *testing.T) {
	for interval, want := range map[Interval][]string{
		Week:  {"02-19 00:00", "02-24 00:00", "03-03 00:00", "03-05 00:00"},
		Month: {"02-19 00:00", "03-01 00:00", "03-05 00:00"},
	} {
		_, edges := edgesOf(t, "2025-02-19", "2025-03-04", "Asia/Kathmandu", interval)
		var got []string
		for _, edge := range edges {
			got = append(got, edge.Format("01-02 15:04"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", interval, got, want)
		}
	}
}

func TestASeriesPastTheLimitIsRefused(t *testing.T) {
	p, _ := edgesOf(t, "2025-01-01", "2025-01-31", "UTC", Minute)
	p.To = p.To.AddDate(100, 0, 0)
	if _, err := p.edges(Minute); fault.KindOf(err) != fault.Invalid {
		t.Fatalf("got %v", err)
	}
}

// aroundAClockChange returns a few weeks in one of the zones with the oddest clocks, around a change if it has one.
func aroundAClockChange(t *testing.T, random *rand.Rand) Period {
	zones := []string{
		"Europe/Berlin", "America/Sao_Paulo", "America/Havana", "America/St_Johns", "America/Santiago", "Asia/Kathmandu",
		"Asia/Tehran", "Asia/Pyongyang", "Australia/Lord_Howe", "Pacific/Apia", "Pacific/Chatham", "Africa/Casablanca",
		"Antarctica/Troll", "America/Ciudad_Juarez", "America/Nuuk", "Asia/Gaza", "Europe/Kiev", "Etc/GMT-14",
	}
	at := time.Date(1975, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(random.Int64N(int64(70 * 365 * day))))
	name := zones[random.IntN(len(zones))]
	zone, err := loadZone(name)
	if err != nil {
		t.Fatal(err)
	}
	if _, change := at.In(zone).ZoneBounds(); !change.IsZero() {
		at = change
	}
	p, _ := edgesOf(t, at.AddDate(0, 0, -random.IntN(10)-1).Format(time.DateOnly), at.AddDate(0, 0, random.IntN(10)+1).Format(time.DateOnly), name, Day)
	return p
}

func TestBucketsNestAndFollowTheCalendarInEveryZone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		p := aroundAClockChange(t, random)
		edges := map[Interval][]time.Time{}
		for _, interval := range []Interval{Hour, Day, Week, Month} {
			edges[interval], _ = p.edges(interval)
			all := edges[interval]
			if !all[0].Equal(p.From) || !all[len(all)-1].Equal(p.To) {
				t.Fatalf("%s in %s: the %ss do not cover it", p.text(), p.Zone, interval)
			}
			for i := range all[1:] {
				if !all[i].Before(all[i+1]) {
					t.Fatalf("%s in %s: the %s at %s is empty", p.text(), p.Zone, interval, all[i])
				}
			}
		}
		for coarse, fine := range map[Interval]Interval{Day: Hour, Week: Day, Month: Day} {
			for _, edge := range edges[coarse] {
				if !slices.ContainsFunc(edges[fine], edge.Equal) {
					t.Fatalf("in %s a %s starts at %s, inside a %s", p.Zone, coarse, edge, fine)
				}
			}
		}
		// A day starts wherever the clocks first show a later date than ever before.
		var starts []time.Time
		for at, latest := p.From, ""; !at.After(p.To); at = at.Add(15 * time.Minute) {
			if date := at.Format(time.DateOnly); date > latest {
				starts, latest = append(starts, at), date
			}
		}
		if !slices.EqualFunc(starts, edges[Day], time.Time.Equal) {
			t.Fatalf("days in %s: got %v, want %v", p.Zone, edges[Day], starts)
		}
	}
}

func TestComparedBucketsCoverTheComparedPeriodExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		p := aroundAClockChange(t, random)
		baseline := []Baseline{PreviousPeriod, PreviousYear}[random.IntN(2)]
		now := p.From.Add(time.Duration(random.Int64N(2 * int64(p.To.Sub(p.From)))))
		shift, _ := p.shift(baseline, now)
		earlier, err := p.earlier(shift, now)
		if err != nil {
			t.Fatal(err)
		}
		edges, _ := p.edges([]Interval{Hour, Day, Week}[random.IntN(3)])
		v := view{shift: shift, compared: &clickstore.Query{From: earlier.From, To: earlier.To}}
		got := v.comparedEdges(edges)
		if !got[0].Equal(earlier.From) || !got[len(got)-1].Equal(earlier.To) || !slices.IsSortedFunc(got, time.Time.Compare) {
			t.Fatalf("%s in %s, compared with %s: got %v", p.text(), p.Zone, earlier.text(), got)
		}
	}
}
