//go:build cluster

package cluster_test

import (
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/mailsuite"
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

func TestTheDoctorSignsInAtTheMailServerAndKeepsItsPasswordToItself(t *testing.T) {
	t.Parallel()
	inbox, p := mailsuite.NewInbox(t), harness.Prepare(t, "serve")
	p.Env = append(p.Env, inbox.Env()...)
	harness.Must(t, p.Start())
	expect := func(healthy bool, smtp, said string) {
		t.Helper()
		output, ok := harness.Finish(t, p.Env, "doctor", "--smtp", smtp)
		if ok != healthy || !strings.Contains(output, said) || strings.Contains(output, "secret") || !ok && !strings.Contains(output, "FAIL Mail") {
			t.Errorf("doctor should say %q, and succeed: %v\n%s", said, healthy, output)
		}
	}
	expect(true, inbox.Setting, "The mail server answers")
	expect(false, strings.Replace(inbox.Setting, "secret", "wrong-secret", 1), "535")
	expect(false, inbox.Setting+"?tls=true", "STARTTLS")
	expect(false, "smtp://"+inbox.Address, "530")
	harness.Must(t, inbox.Kill())
	expect(false, inbox.Setting, "connection refused")
}
