package single

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestRetentionDeletesOldClicksForGood(t *testing.T) {
	t.Parallel()
	p := harness.Serve(t)
	p.Create(t, harness.Object{"url": "https://example.com/", "slug": "old"})
	file := "slug,time,ip,user_agent,referrer\n"
	for _, age := range []int{400, 40, 20, 1} {
		file += fmt.Sprintf("old,%s,192.0.2.1,%q,\n", time.Now().UTC().AddDate(0, 0, -age).Format(time.RFC3339), harness.Browser)
	}
	stored := func() int { return harness.Get[struct{ Clicks int }](t, p.Client, "/admin/usage").Clicks }
	p.Call(t, "POST", "/imports/clicks", strings.NewReader(file)).Expect(t, 200)
	harness.Equal(t, "stored clicks", stored(), 4)

	p.Call(t, "PUT", "/admin/retention", harness.Object{"days": -1}).Expect(t, 422)
	p.Call(t, "PUT", "/admin/retention", harness.Object{"days": 30}).Expect(t, 200)
	harness.Equal(t, "what anyone is told", harness.Get[harness.Object](t, p.Anonymous(), "/instance")["retention_days"], 30.0)
	harness.Eventually(t, time.Minute, "stored clicks within the retention", 2, stored)

	p.Call(t, "PUT", "/admin/retention", harness.Object{"days": 0}).Expect(t, 200)
	p.Call(t, "POST", "/imports/clicks", strings.NewReader(file)).Expect(t, 200)
	harness.Equal(t, "stored clicks after importing them again", stored(), 2)
}
