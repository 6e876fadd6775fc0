package stats

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
	"github.com/hoptrail/hoptrail/internal/link"
	"github.com/hoptrail/hoptrail/internal/stats/sequential"
)

// Experiment is the result of one of a link's A/B tests.
type Experiment struct {
	// Tests are all that the link has had, oldest first, and Test is the one that was counted. It is zero if there is none.
	Tests []link.Test
	Test  link.Test
	Arms  []Arm
	// Winner names the variant that beats all others. It is empty while there is none.
	Winner string
	// Needed is how many more visitors would give a winner at the present rates. It is nil if that cannot be told.
	Needed *int
}

// Arm is the result of one variant.
type Arm struct {
	link.Variant
	clickstore.Counts
	// Converting counts the visitors who have at least one conversion.
	Converting int64
	// Low and High bound the 95% confidence interval of the rate.
	Low, High float64
}

// Rate is the share of visitors who converted. One visitor always gets the same variant, so their further clicks are
// no further evidence.
func (a Arm) Rate() float64 { return float64(a.Converting) / float64(max(a.Visitors, 1)) }

// Variants compares the variants in a test of the one link that the request names. The number 0 is its latest test.
func (s *Service) Variants(ctx context.Context, req Request, number int) (Experiment, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return Experiment{}, err
	}
	req.From, req.Traffic = cmp.Or(req.From, Beginning), clickstore.Human
	return answer(ctx, s, req, func(ctx context.Context, v *view) (Experiment, error) {
		ids, err := s.namedLinks(ctx, req)
		if err != nil {
			return Experiment{}, err
		}
		tests, err := s.testsOf(ctx, ids)
		switch {
		case err != nil:
			return Experiment{}, err
		case number < 0 || number > len(tests):
			return Experiment{}, fault.Missing("A/B test")
		case len(tests) == 0:
			return Experiment{}, nil
		}
		fromThisOn := tests[cmp.Or(number, len(tests))-1:]
		test := fromThisOn[0]
		arms := make([]Arm, len(test.Variants))
		for i, variant := range test.Variants {
			if arms[i], err = s.countArm(ctx, clicksOf(variant, fromThisOn, v.query), variant); err != nil {
				return Experiment{}, err
			}
		}
		result := judge(arms)
		if result.Tests, result.Test = tests, test; !test.Running() {
			result.Needed = nil
		}
		return result, nil
	})
}

func (s *Service) testsOf(ctx context.Context, ids []int64) ([]link.Test, error) {
	if len(ids) != 1 {
		return nil, fault.BadField("link", "Name exactly one link, with link=ID.")
	}
	links, err := s.links.LinksByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	l, found := links[ids[0]]
	if !found {
		return nil, fault.Missing("link")
	}
	return l.Tests(ctx, s.links)
}

// clicksOf narrows a query to the clicks on a variant of the first of the tests.
//
// A redirector may go on serving a test for a moment after its end, so the end does not decide. A click records its
// variant's name and URL, and belongs to the test that had both most recently at its time.
func clicksOf(variant link.Variant, tests []link.Test, q clickstore.Query) clickstore.Query {
	q.Filters = append(slices.Clip(q.Filters),
		clickstore.Filter{Dimension: "variant", Values: []string{variant.Name}},
		clickstore.Filter{Dimension: "destination", Values: []string{variant.URL}})
	if start := tests[0].StartedAt; start.After(q.From) {
		q.From = start
	}
	for _, later := range tests[1:] {
		if later.Has(variant) && later.StartedAt.Before(q.To) {
			q.To = later.StartedAt
		}
	}
	return q
}

func (s *Service) countArm(ctx context.Context, q clickstore.Query, variant link.Variant) (arm Arm, err error) {
	if arm.Variant = variant; !q.From.Before(q.To) {
		return arm, nil
	}
	if arm.Converting, err = s.clicks.ConvertingVisitors(ctx, q); err != nil {
		return arm, err
	}
	totals, err := s.clicks.Totals(ctx, q)
	// Clicks may be erased, or found to be a bot's, between the two questions.
	arm.Counts, arm.Converting = totals.Counts, min(arm.Converting, totals.Visitors)
	return arm, err
}

func judge(arms []Arm) Experiment {
	seen := make([]sequential.Arm, len(arms))
	for i, a := range arms {
		arms[i].Low, arms[i].High = wilson(a.Rate(), float64(a.Visitors))
		seen[i] = sequential.Arm{Visitors: float64(a.Visitors), Converting: float64(a.Converting), Weight: float64(a.Weight)}
	}
	result := Experiment{Arms: arms}
	if winner := sequential.Winner(seen); winner >= 0 {
		result.Winner = arms[winner].Name
	}
	if more, known := sequential.Needed(seen); known {
		result.Needed = &more
	}
	return result
}

// wilson returns the Wilson score interval at 95% for a rate seen in n trials.
func wilson(rate, n float64) (low, high float64) {
	if n == 0 {
		return 0, 1
	}
	const z = 1.959964
	centre := (rate + z*z/(2*n)) / (1 + z*z/n)
	margin := z / (1 + z*z/n) * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	return max(0, min(rate, centre-margin)), min(1, max(rate, centre+margin))
}
