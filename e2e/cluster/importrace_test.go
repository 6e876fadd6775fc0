//go:build cluster

package cluster_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTwoAPIsThatImportOneFileAtOnceCreateEachRowOnce(t *testing.T) {
	t.Parallel()
	s := cluster.Fresh(t)
	apis := []*harness.Process{s.Prepare(t, "api"), s.Prepare(t, "api")}
	cluster.StartTogether(t, apis...)
	type counts struct {
		Created, Unchanged, Failed int
		Balances                   int `json:"balances_added"`
	}
	atOnce := func(route, file string, want counts) {
		t.Helper()
		reports, errs := make([]counts, 4), make([]error, 4)
		var running sync.WaitGroup
		for i := range reports {
			running.Go(func() {
				api := apis[i%2]
				reply, err := api.Do(t.Context(), http.MethodPost, api.AdminURL+"/api/v1/imports/"+route, strings.NewReader(file), "Authorization", "Bearer "+api.Key)
				if errs[i] = err; err == nil {
					errs[i] = json.Unmarshal(reply.Body, &reports[i])
				}
			})
		}
		running.Wait()
		harness.Must(t, errors.Join(errs...))
		var sum counts
		for _, r := range reports {
			sum = counts{sum.Created + r.Created, sum.Unchanged + r.Unchanged, sum.Failed + r.Failed, sum.Balances + r.Balances}
		}
		harness.Equal(t, route, sum, want)
	}
	links, clicks := "url,slug,Lifetime\n", "slug,time\n"
	for i := range 300 {
		links += fmt.Sprintf("example.com/%d,%s,5000\n", i, []string{"", fmt.Sprint("s", i)}[i%2])
		clicks += strings.Repeat(fmt.Sprintf("s1,%d\n", 1_700_000_000+i), 5)
	}
	atOnce("links", links, counts{Created: 300, Unchanged: 900})
	atOnce("clicks", clicks, counts{Created: 1500, Unchanged: 4500})
	atOnce("links?map=clicks:Lifetime", links, counts{Unchanged: 1200, Balances: 300})
}
