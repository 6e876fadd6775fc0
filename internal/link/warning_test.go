package link

import (
	"strings"
	"testing"
)

func TestADestinationWithItsSchemeTwiceIsRefused(t *testing.T) {
	for _, url := range []string{
		"https://https://example.com/a", "http://HTTPS://example.com", "https://https//example.com/a", "https://http:/example.com",
		"https://www.https://example.com/a", "https://example.comhttps://example.com/a",
	} {
		if _, err := testPolicy().Destination("url", url); err == nil || !strings.Contains(err.Error(), "twice") {
			t.Errorf("%s gave the error %v", url, err)
		}
		if warnings := (&Settings{URL: url}).Warnings(); len(warnings) != 1 || warnings[0].Code != "doubled_scheme" {
			t.Errorf("a link that already leads to %s has the warnings %v", url, warnings)
		}
	}
}

func TestALikelyMistakeInADestinationGetsAWarning(t *testing.T) {
	for typed, want := range map[string]string{
		"https://example.com/a https://example.com/b":           "two_urls",
		"https://example.com/a,https://example.com/b":           "two_urls",
		"https://example.com/a?x=1; www.example.org":            "two_urls",
		"https://example.com/a，https://example.com/b":           "two_urls",
		"https://example.com/ahttps://example.com/a":            "two_urls",
		"example.com/a example.org/b":                           "two_urls",
		"brochure.pdf":                                          "file_name",
		"Price-List.2025.XLSX":                                  "file_name",
		"https://example.com/brochure.pdf":                      "",
		"https://example.com/q3 plan.pdf":                       "",
		"https://example.com/out?to=https://example.org/":       "",
		"https://archive.example/web/2020/https://example.org/": "",
		"https://httpbin.example/":                              "",
		"mailto:a@example.com?body=See https://example.com":     "",
	} {
		url, err := testPolicy().Destination("url", typed)
		got := ""
		for _, w := range (&Settings{URL: "https://example.com/", Variants: []Variant{{URL: url}, {URL: url}}}).Warnings() {
			got += w.Code
		}
		if err != nil || got != want {
			t.Errorf("%s has the warning %q and the error %v, want %q", typed, got, err, want)
		}
	}
}
