package stats

import "testing"

func TestALinkIsFoundByItsSlugAsPeopleTypeIt(t *testing.T) {
	row := Row{Value: "17", Label: "https://go.example.com/%E6%98%A5%E8%8A%82", Title: "Spring Sale"}
	for search, want := range map[string]bool{"春节": true, "%e6%98": true, "spring s": true, "17": true, "7": false, "秋": false} {
		if got := row.matches(search); got != want {
			t.Errorf("%s: found is %t", search, got)
		}
	}
}
