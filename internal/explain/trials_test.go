package explain

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/hoptrail/hoptrail/internal/clickstore"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first trial")
	trials    = flag.Int("trials", 200, "how many days of each kind are tried")
	strength  = flag.Float64("strength", 1, "scales the planted causes")
)

// The model's traffic varies freely in the first four dimensions. The others are further names for the same clicks.
var (
	modelDimensions = []clickstore.Dimension{"link", "source", "country", "device", "channel", "tag", "referrer"}
	modelSizes      = [4]int{16, 8, 6, 3}
)

// cell is the clicks that are alike in every dimension.
type cell struct {
	values [7]int
	tally
}

// cells is a source in memory.
type cells []cell

func (cs cells) each(s segment, visit func(*cell)) {
	var dimensions, values []int
	for _, term := range s {
		value, _ := strconv.Atoi(term.Value)
		dimensions, values = append(dimensions, slices.Index(modelDimensions, term.Dimension)), append(values, value)
	}
next:
	for i := range cs {
		for j, d := range dimensions {
			if cs[i].values[d] != values[j] {
				continue next
			}
		}
		visit(&cs[i])
	}
}

func (cs cells) total(_ context.Context, s segment) (sum tally, _ error) {
	cs.each(s, func(c *cell) { sum.add(c.tally) })
	return sum, nil
}

func (cs cells) split(_ context.Context, s segment, by clickstore.Dimension) ([]row, error) {
	d, rows := slices.Index(modelDimensions, by), make([]row, modelSizes[0])
	for value := range rows {
		rows[value].Term = termOf(d, value)
	}
	cs.each(s, func(c *cell) { rows[c.values[d]].add(c.tally) })
	return slices.DeleteFunc(rows, func(r row) bool { return r.events == 0 }), nil
}

func termOf(dimension, value int) Term {
	return Term{Dimension: modelDimensions[dimension], Value: strconv.Itoa(value)}
}

func (cs cells) causes(t *testing.T, clump float64) []cause {
	whole, _ := cs.total(t.Context(), nil)
	causes, err := findCauses(t.Context(), cs, whole, modelDimensions, clump)
	if err != nil {
		t.Fatal(err)
	}
	return causes
}

// expected returns two equal days of so many events, with the values of each dimension as skewed as Zipf's law.
func expected(events float64) cells {
	var cs cells
	var sum float64
	for i := range modelSizes[0] * modelSizes[1] * modelSizes[2] * modelSizes[3] {
		c := cell{tally: tally{now: 1}}
		for d, size := range modelSizes {
			c.values[d], i = i%size, i/size
			c.now /= float64(c.values[d] + 1)
		}
		c.values[4], c.values[5], c.values[6] = c.values[1]%3, c.values[0]%4, c.values[1]
		cs, sum = append(cs, c), sum+c.now
	}
	for i := range cs {
		mean := cs[i].now * events / sum
		cs[i].tally = tally{mean, mean, 2 * mean}
	}
	return cs
}

// scale multiplies the second day of a segment.
func (cs cells) scale(s segment, factor float64) {
	cs.each(s, func(c *cell) { c.now *= factor; c.events = c.now + c.before })
}

// draw turns expected numbers into two days as they might happen. Each day, each value of a dimension, each source on
// each link and the day as a whole are off by a random factor. worth gives what one arrival adds, in how many events.
func (cs cells) draw(r *rand.Rand, worth func(*rand.Rand) (amount, events float64)) {
	spread := 0.05 + 0.15*r.Float64()
	factors := func(n int, spread float64) []float64 {
		all := make([]float64, n)
		for i := range all {
			all[i] = math.Exp(spread * r.NormFloat64())
		}
		return all
	}
	for i := range cs {
		cs[i].events = 0
	}
	for _, side := range []func(*cell) *float64{func(c *cell) *float64 { return &c.now }, func(c *cell) *float64 { return &c.before }} {
		day, pairs := factors(1, 0.05)[0], factors(modelSizes[0]*modelSizes[1], spread/2)
		own := [4][]float64{factors(modelSizes[0], spread), factors(modelSizes[1], spread), factors(modelSizes[2], spread/2), factors(modelSizes[3], spread/4)}
		for i := range cs {
			c := &cs[i]
			mean := *side(c) * day * pairs[c.values[0]*modelSizes[1]+c.values[1]]
			for d := range own {
				mean *= own[d][c.values[d]]
			}
			*side(c) = 0
			for at := r.ExpFloat64(); at < mean; at += r.ExpFloat64() {
				amount, events := worth(r)
				*side(c) += amount
				c.events += events
			}
		}
	}
}

// visit is one person's clicks: after each, one in four clicks again.
func visit(r *rand.Rand) (amount, events float64) {
	for amount = 1; r.IntN(4) == 0; {
		amount++
	}
	return amount, amount
}

func order(r *rand.Rand) (amount, events float64) { return 40 * math.Exp(r.NormFloat64()), 1 }

// plant picks a segment and changes it. A rise adds 40% to 150% of a day, and at least triples the segment. A fall
// takes 80% to 100% from a segment that had at least an eighth of the day.
func (cs cells) plant(t *testing.T, r *rand.Rand, dimensions int, rise bool) segment {
	whole, _ := cs.total(t.Context(), nil)
	for {
		var s segment
		for _, d := range slices.Sorted(slices.Values(r.Perm(4)[:dimensions])) {
			s = append(s, termOf(d, r.IntN(modelSizes[d])))
		}
		part, _ := cs.total(t.Context(), s)
		switch {
		case rise:
			cs.scale(s, 1+*strength*max(2, (0.4+1.1*r.Float64())*whole.now/part.now))
		case part.now >= whole.now/8:
			cs.scale(s, 1-*strength*(0.8+0.2*r.Float64()))
		default:
			continue
		}
		return s
	}
}

func between(r *rand.Rand, low, high float64) float64 { return low * math.Pow(high/low, r.Float64()) }

// The background can cancel or reverse a planted fall in the total. Those days count too.
func TestAPlantedCauseComesFirst95TimesIn100(t *testing.T) {
	type score struct{ days, first, wrong, further int }
	var all, moved score
	for i := range *trials {
		r := rand.New(rand.NewPCG(*firstSeed+uint64(i), 1))
		dimensions, rise := 1+i%2, i%4 < 2
		cs := expected(between(r, 2000, 20_000))
		planted := cs.plant(t, r, dimensions, rise)
		cs.draw(r, visit)
		causes := cs.causes(t, clumps[Clicks])
		scores := []*score{&all}
		if whole, _ := cs.total(t.Context(), nil); rise == (whole.change() > 0) && math.Abs(whole.change()) >= 0.05*whole.before {
			scores = append(scores, &moved)
		}
		for _, score := range scores {
			score.days++
			if len(causes) > 0 && slices.Equal(causes[0].segment, planted) {
				score.first++
				score.further += min(1, len(causes)-1)
			} else if len(causes) > 0 {
				score.wrong++
			}
		}
	}
	t.Logf("all days: %+v; days that moved: %+v", all, moved)
	if all.first*100 < 95*all.days || all.further*100 > 5*all.days {
		t.Error("want the cause first on 95 days in 100, and a further item on at most 5")
	}
	if moved.first*100 < 95*moved.days || moved.further*100 > 5*moved.days || moved.days*100 < 85*all.days {
		t.Error("want most days to move, the cause first on 95 in 100 of those, and a further item on at most 5")
	}
}

func TestADayWithNoCauseIsExplainedAtMost5TimesIn100(t *testing.T) {
	for metric, worth := range map[Metric]func(*rand.Rand) (float64, float64){
		Clicks: visit, Revenue: order, Conversions: func(*rand.Rand) (float64, float64) { return 1, 1 },
	} {
		explained := 0
		for i := range *trials {
			r := rand.New(rand.NewPCG(*firstSeed+uint64(i), 2))
			cs := expected(between(r, 50, 20_000))
			cs.draw(r, worth)
			explained += min(1, len(cs.causes(t, clumps[metric])))
		}
		t.Logf("%s: explained %d of %d", metric, explained, *trials)
		if explained*100 > 5**trials {
			t.Errorf("%s: want at most 5 in 100", metric)
		}
	}
}
