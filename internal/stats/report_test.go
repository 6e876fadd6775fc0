package stats

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

func TestABreakdownThatIsCutShortStillAddsUp(t *testing.T) {
	rows := make([]Row, MaxRows)
	for i := range rows {
		rows[i] = Row{Counts: clickstore.Counts{Clicks: 2, Visitors: 1, Revenue: map[string]int64{"EUR": 1}}, Compared: &clickstore.Counts{Clicks: 1}}
	}
	half := Bucket{Counts: clickstore.Counts{Clicks: MaxRows + 5, Conversions: 1, Revenue: map[string]int64{"EUR": MaxRows}}, Compared: &Bucket{Counts: clickstore.Counts{Clicks: MaxRows}}}
	want := Row{
		Label:    "All other values",
		Counts:   clickstore.Counts{Clicks: 10, Conversions: 2, Revenue: map[string]int64{"EUR": MaxRows}},
		Compared: &clickstore.Counts{Clicks: MaxRows},
	}
	if diff := cmp.Diff([]Row{want}, withRemainder("referrer", rows, []Bucket{half, half})[MaxRows:]); diff != "" {
		t.Fatal(diff)
	}
}
