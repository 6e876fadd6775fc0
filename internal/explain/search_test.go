package explain

import (
	"reflect"
	"testing"
)

func TestEachCauseIsNamedOnceAndAsSimplyAsItCanBe(t *testing.T) {
	link, source, country := termOf(0, 2), termOf(1, 3), termOf(2, 4)
	channel := termOf(4, 1)
	type change struct {
		segment
		factor float64
	}
	for name, test := range map[string]struct {
		changes []change
		want    []segment
	}{
		"nothing changed":                       {},
		"everything doubled":                    {changes: []change{{nil, 2}}},
		"a rise and a fall cancel out":          {changes: []change{{segment{termOf(0, 0)}, 0.5}, {segment{termOf(0, 1)}, 2}}},
		"a fall that the rest's rise hides":     {[]change{{nil, 1.5}, {segment{termOf(0, 0)}, 0}}, []segment{{termOf(0, 0)}}},
		"a rise, beside a smaller fall":         {[]change{{segment{termOf(0, 0)}, 0}, {segment{termOf(0, 1)}, 4}}, []segment{{termOf(0, 1)}}},
		"a link, not its tag or its top source": {[]change{{segment{link}, 5}}, []segment{{link}}},
		"a source, not its referrer or channel": {[]change{{segment{source}, 0}}, []segment{{source}}},
		"a channel, not each of its sources":    {[]change{{segment{channel}, 4}}, []segment{{channel}}},
		"a pair, and neither half again":        {[]change{{segment{link, source}, 50}}, []segment{{link, source}}},
		"two causes, the larger first": {
			[]change{{segment{country}, 4}, {segment{link, source}, 60}}, []segment{{link, source}, {country}},
		},
	} {
		cs := expected(10_000)
		for _, c := range test.changes {
			cs.scale(c.segment, c.factor)
		}
		var got []segment
		for _, c := range cs.causes(t, clumps[Clicks]) {
			got = append(got, c.segment)
			if full, _ := cs.total(t.Context(), c.segment); c.tally != full {
				t.Errorf("%s: %v has %v, but its filters select %v", name, c.segment, c.tally, full)
			}
		}
		if !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestOneLargeOrderIsChanceAndManyOrdersAreNot(t *testing.T) {
	for orders, want := range map[float64]int{1: 0, 150: 1} {
		cs := expected(100)
		cs[5].now += 150
		cs[5].events += orders
		if got := cs.causes(t, clumps[Revenue]); len(got) != want {
			t.Errorf("%v orders: got %v, want %d causes", orders, got, want)
		}
	}
}

func TestAClearPairIsFoundInASmallView(t *testing.T) {
	var cs cells
	for i, now := range []float64{190, 30, 30, 30} {
		link, source := i/2, i%2
		cs = append(cs, cell{[7]int{link, source, 0, 0, source, link, source}, tally{now, 20, now + 20}})
	}
	want := []cause{{segment{termOf(0, 0), termOf(1, 0)}, tally{190, 20, 210}}}
	if got := cs.causes(t, clumps[Clicks]); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
