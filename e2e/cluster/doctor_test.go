//go:build cluster

package cluster_test

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestTheDoctorAsksEveryServerOfACluster(t *testing.T) {
	t.Parallel()
	p := cluster.Fresh(t).Start(t, "serve")
	output, ok := harness.Finish(t, p.Env, "doctor", "--base-url", p.LinksURL)
	for _, line := range []string{"Kafka answers", "ClickHouse answers", "Redis answers", "MySQL agrees", "ClickHouse agrees"} {
		if !ok || !strings.Contains(output, line) {
			t.Fatalf("doctor should succeed and say %q:\n%s", line, output)
		}
	}
	nowhere := freeAddress(t)
	output, ok = harness.Finish(t, p.Env, "doctor", "--kafka", nowhere, "--redis", "redis://"+nowhere, "--clickhouse", "clickhouse://"+nowhere+"/hoptrail")
	if ok || strings.Count(output, "connection refused") != 3 {
		t.Errorf("doctor should name the cause for three servers:\n%s", output)
	}
}
