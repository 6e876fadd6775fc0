package stats

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestABreakdownThatIsCutShortStillAddsUp(t *testing.T) {
	rows := make([]Row, MaxRows)
	for i := range rows {
		rows[i] = Row{Counts: Counts{Clicks: 2, Visitors: 1, Revenue: map[string]int64{"EUR": 1}}, Compared: &Counts{Clicks: 1}}
	}
	half := Bucket{Counts: Counts{Clicks: MaxRows + 5, Conversions: 1, Revenue: map[string]int64{"EUR": MaxRows}}, Compared: &Bucket{Counts: Counts{Clicks: MaxRows}}}
	want := Row{
		Label:    "All other values",
		Counts:   Counts{Clicks: 10, Conversions: 2, Revenue: map[string]int64{"EUR": MaxRows}},
		Compared: &Counts{Clicks: MaxRows},
	}
	if diff := cmp.Diff([]Row{want}, withRemainder("referrer", rows, []Bucket{half, half})[MaxRows:]); diff != "" {
		t.Fatal(diff)
	}
}
