package stats

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hoptrail/hoptrail/internal/account"
	"github.com/hoptrail/hoptrail/internal/clickstore"
	"github.com/hoptrail/hoptrail/internal/fault"
)

// Experiment is the result of a link's A/B test.
type Experiment struct {
	Arms []Arm
	// Winner names the variant whose interval lies wholly above all others. It is empty while there is none.
	Winner string
}

// Arm is the result of one variant.
type Arm struct {
	Name string
	// URL and Weight are the variant's present settings. URL is empty if the link no longer has the variant.
	URL    string
	Weight int
	clickstore.Counts
	// Low and High bound the 95% confidence interval of the conversion rate.
	Low, High float64
}

// Variants compares the variants of the one link that the request names, by default over its whole life.
func (s *Service) Variants(ctx context.Context, req Request) (Experiment, error) {
	if err := req.Actor.Require(account.Members); err != nil {
		return Experiment{}, err
	}
	req.From, req.Traffic = cmp.Or(req.From, Beginning), clickstore.Human
	return answer(ctx, s, req, func(ctx context.Context, v *view) (Experiment, error) {
		ids := req.namedLinks()
		if len(ids) != 1 {
			return Experiment{}, fault.BadField("link", "Name exactly one link, with link=ID.")
		}
		links, err := s.links.LinksByID(ctx, ids)
		if err != nil {
			return Experiment{}, err
		}
		var arms []Arm
		for _, l := range links {
			for _, variant := range l.Variants {
				arms = append(arms, Arm{Name: variant.Name, URL: variant.URL, Weight: variant.Weight})
			}
		}
		groups, err := s.clicks.Breakdown(ctx, v.query, clickstore.Grouping{By: "variant", Sort: clickstore.ByClicks, Limit: defaultRows})
		for _, group := range groups {
			if at := slices.IndexFunc(arms, func(a Arm) bool { return a.Name == group.Value }); at >= 0 {
				arms[at].Counts = group.Counts
			} else if group.Value != "" {
				arms = append(arms, Arm{Name: group.Value, Counts: group.Counts})
			}
		}
		return judge(arms), err
	})
}

// fewestVisitors keeps a lucky start from being called a win.
const fewestVisitors = 30

func judge(arms []Arm) Experiment {
	for i := range arms {
		// One visitor always gets the same variant, so their further clicks are no further evidence.
		arms[i].Low, arms[i].High = wilson(arms[i].Rate(), float64(arms[i].Visitors))
	}
	// A variant that nobody has been sent to is not in the race.
	rivals := slices.DeleteFunc(slices.Clone(arms), func(a Arm) bool { return a.Clicks == 0 && a.Weight == 0 })
	slices.SortFunc(rivals, func(a, b Arm) int { return cmp.Compare(b.High, a.High) })
	enough := len(rivals) > 1 && !slices.ContainsFunc(rivals, func(a Arm) bool { return a.Visitors < fewestVisitors })
	if enough && rivals[0].Low > rivals[1].High {
		return Experiment{Arms: arms, Winner: rivals[0].Name}
	}
	return Experiment{Arms: arms}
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
