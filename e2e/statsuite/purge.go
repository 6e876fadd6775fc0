package statsuite

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

// Purge checks that a purged link is in no answer from the moment of its purge, whether or not upkeep is running.
func Purge(t *testing.T, admin harness.Client) {
	c := admin.NewWorkspace(t, "Purging")
	mail, post, other := campaign(t, c)
	stored := func() int { return harness.Get[struct{ Clicks int }](t, admin, "/admin/usage").Clicks }
	before := stored()
	c.Call(t, http.MethodDelete, "/links/"+mail.ID+"?purge=true", nil).Expect(t, http.StatusNoContent)

	harness.Equal(t, "clicks that left the admin's count", before-stored(), 7)
	got := summary(t, c, march+"compare=previous")
	harness.Equal(t, "clicks, visitors and the week before", []int{got.Clicks, got.Visitors, got.Compared.Clicks}, []int{3, 3, 0})
	harness.Equal(t, "a filtered view", summary(t, c, march+"country=GB").Clicks, 0)
	harness.Equal(t, "the series", sum(column(items(t, c, "timeseries?"+march), clicksOf)), 3)
	harness.Equal(t, "links", column(items(t, c, "breakdown?by=link&"+march), valueOf), []string{post.ID, other.ID})
	harness.Equal(t, "single clicks", len(items(t, c, "clicks?"+march)), 3)
	harness.Equal(t, "the first day", harness.Get[harness.Object](t, c, "/stats/first-day")["date"], "2025-03-10")
	var heat int
	for _, hours := range harness.Get[struct{ Clicks [][]int }](t, c, "/stats/heatmap?"+march).Clicks {
		heat += sum(hours)
	}
	harness.Equal(t, "the heatmap", heat, 3)
	for _, export := range []string{"/stats/export?" + march, "/exports/clicks"} {
		file := string(c.Call(t, http.MethodGet, export, nil).Expect(t, http.StatusOK).Body)
		harness.Equal(t, "its campaign in "+export, strings.Contains(file, "春节"), false)
	}
}
