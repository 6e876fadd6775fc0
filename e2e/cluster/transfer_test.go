//go:build cluster

package cluster_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestFifteenYearsOfHistoryImportOnceIntoMySQLAndClickHouse(t *testing.T) {
	t.Parallel()
	api := cluster.Fresh(t).Start(t, "api")
	type counts struct{ Created, Unchanged, Failed int }
	imports := func(kind, file string, want counts) {
		t.Helper()
		harness.Equal(t, kind, harness.Decode[counts](t, api.Call(t, http.MethodPost, "/imports/"+kind, strings.NewReader(file)), http.StatusOK), want)
	}
	const links = "short link,url,clicks\nold.test/Kq7,example.com/a,5\nold.test/kQ7,example.com/b,6\n,example.com/c,\n"
	clicks := "slug,time,ip,user_agent\n"
	for month := range 180 {
		clicks += strings.Repeat(fmt.Sprintf("Kq7,%d-%02d-15,%s,%q\n", 2010+month/12, month%12+1, harness.London, harness.Browser), 2)
	}
	imports("links", links, counts{Created: 3})
	imports("links", links, counts{Unchanged: 3})
	imports("clicks", clicks, counts{Created: 360})
	imports("clicks", clicks, counts{Unchanged: 360})
	imports("clicks", string(api.Call(t, http.MethodGet, "/exports/clicks?format=xlsx", nil).Body), counts{Unchanged: 360})
	api.AwaitSummary(t, "from=2010-01-01", harness.Summary{Clicks: 360, Visitors: 180})

	totals, err := api.Do(t.Context(), http.MethodGet, api.AdminURL+"/yourls-api.php?action=db-stats&signature="+api.Key, nil)
	harness.Must(t, err)
	if !strings.Contains(string(totals.Body), "<total_links>3</total_links>") {
		t.Errorf("the totals are %s", totals.Body)
	}
}
