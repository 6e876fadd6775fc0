package link

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestTheFirstRuleThatAVisitorMeetsDecides(t *testing.T) {
	noon := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	rules, err := testPolicy().cleanRules([]Rule{
		{Name: "store", URL: "e.com/ios", Systems: []string{"ios"}, Devices: []string{"Mobile"}},
		{URL: "e.com/de", Languages: []string{"DE"}},
		{URL: "e.com/br", Languages: []string{"pt-br"}},
		{URL: "e.com/uk", Countries: []string{"uk"}, Regions: []string{"gb/England"}},
		{URL: "e.com/vip", Query: []Param{{Key: "vip"}, {Key: "by", Value: "a b"}}},
		{URL: "e.com/lunch", From: &noon, Until: new(noon.Add(time.Hour))},
	})
	if err != nil {
		t.Fatal(err)
	}
	l := Link{Settings: Settings{URL: "https://e.com/", Rules: rules}}
	for visitor, want := range map[Visitor]string{
		{OS: "iOS", Device: "mobile", Language: "de"}: "store",
		{OS: "iOS", Device: "tablet"}:                 "",
		{Language: "de-AT"}:                           "Rule 2",
		{Language: "pt-BR"}:                           "Rule 3",
		{Language: "pt"}:                              "",
		{Country: "GB", Region: "GB/England"}:         "Rule 4",
		{Country: "GB"}:                               "",
		{Query: "vip&by=a+b"}:                         "Rule 5",
		{Query: "vip&by=c"}:                           "",
		{Time: noon}:                                  "Rule 6",
		{Time: noon.Add(time.Hour)}:                   "",
	} {
		if got := l.Route(visitor); got.Rule != want || (want == "") != (got.URL == l.URL) {
			t.Errorf("%+v went to %+v, want the rule %q", visitor, got, want)
		}
	}
}

func TestABadRuleIsNamed(t *testing.T) {
	for cause, rule := range map[string]Rule{
		"no condition":      {URL: "e.com"},
		`"Germany" is not`:  {URL: "e.com", Countries: []string{"Germany"}},
		`"England" is not`:  {URL: "e.com", Regions: []string{"England"}},
		`"phone" is not`:    {URL: "e.com", Devices: []string{"phone"}},
		`"deutsch!" is not`: {URL: "e.com", Languages: []string{"deutsch!"}},
		"never lead":        {URL: "javascript:1", Devices: []string{"mobile"}},
	} {
		_, err := testPolicy().cleanRules([]Rule{{URL: "e.com", Devices: []string{"mobile"}}, rule})
		if err == nil || !strings.HasPrefix(err.Error(), "Rule 2: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want one about rule 2 with %q", err, cause)
		}
	}
}

func TestVariantsFollowTheirWeightsAndAVisitorKeepsTheirs(t *testing.T) {
	l := Link{ID: 7, Settings: Settings{Variants: []Variant{{Name: "A", Weight: 70}, {Name: "off"}, {Name: "B", Weight: 30}}}}
	shifted := Link{ID: 7, Settings: Settings{Variants: []Variant{{Name: "A", Weight: 8}, {Name: "B", Weight: 2}}}}
	counts := map[string]float64{}
	for i := range 10_000 {
		v := Visitor{Identity: strconv.Itoa(i)}
		got := l.Route(v).Variant
		counts[got]++
		if got != l.Route(v).Variant || (got == "A" && shifted.Route(v).Variant != "A") {
			t.Fatalf("visitor %d lost the variant %s", i, got)
		}
	}
	if len(counts) != 2 || math.Abs(counts["A"]-7000) > 150 {
		t.Errorf("10,000 visitors were shared as %v", counts)
	}
}
