//go:build cluster

package cluster_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
)

func TestABusyMachineMovesUpIntoAClusterAndBack(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	up, down := filepath.Join(dir, "up.zst"), filepath.Join(dir, "down.zst")
	machine := harness.Prepare(t, "serve", harness.GeoIPFlags(t)...)
	harness.Succeeds(t, "sample data", nil, "demo", "--data", machine.Data, "--clicks", "5000")
	harness.Must(t, machine.Start())
	// The sample's scanners are marked as people. That must last through both moves, and then be undone.
	const mailing = "traffic=all&tag=scanned-mailing"
	ruled := machine.ClicksBy(t, "bot_reason", mailing)
	mark := harness.Decode[struct{ ID string }](t, machine.Call(t, http.MethodPost, "/marks?bot_reason=scanner&"+mailing, harness.Object{"as": "human"}), http.StatusCreated)
	harness.Eventually(t, time.Minute, "scanners under the mark", 0, func() int64 { return machine.ClicksBy(t, "bot_reason", mailing)["scanner"] })
	install := harness.FillInstall(t, machine)
	checkTraffic := harness.BackUpBusy(t, machine.Client, up)
	machine.Kill()

	// A first start has made the cluster's secrets and its initial key, as it does under Docker Compose. It has also
	// marked the topic, the spool and the click store as those of an install that the archive then replaces.
	stack := cluster.Fresh(t)
	c := stack.StartAll(t)
	harness.Must(t, errors.Join(c.Redirector.Stop(), c.Collector.Stop(), c.API.Stop()))
	harness.Succeeds(t, "Restored", stack.Env(), "restore", up)
	harness.Fails(t, "not empty", stack.Env(), "restore", up)
	cluster.StartTogether(t, c.Redirector, c.Collector, c.API)
	install.Check(t, c.Client)
	checkTraffic(c.Client)

	checkTraffic = harness.BackUpBusy(t, c.Client, down)
	harness.Succeeds(t, "Wrote", stack.Env(), "backup", filepath.Join(dir, "direct.zst"))
	again := harness.Serve(t)
	harness.Must(t, again.Stop())
	harness.Succeeds(t, "Restored", nil, "restore", "--data", again.Data, down)
	harness.Must(t, again.Start())
	install.Check(t, again.Client)
	checkTraffic(again.Client)
	again.Call(t, http.MethodDelete, "/marks/"+mark.ID, nil).Expect(t, http.StatusOK)
	harness.Eventually(t, time.Minute, "the mailing with the mark undone", ruled, func() map[string]int64 { return again.ClicksBy(t, "bot_reason", mailing) })
}

func TestCommandsThatNeedAnInstallRefuseAMistypedDatabase(t *testing.T) {
	t.Parallel()
	stack, dir := cluster.Fresh(t), t.TempDir()
	harness.Must(t, stack.Start(t, "api").Stop())
	archive, log := filepath.Join(dir, "backup.zst"), filepath.Join(dir, "clicks.csv")
	harness.Must(t, os.WriteFile(log, []byte("slug,time\nmenu,2025-01-15\n"), 0o600))
	typo := stack.Name + "_typo"
	mistype := func(address string) string { return strings.Replace(address, stack.Name, typo, 1) }

	for flag, address := range map[string]string{"--mysql": stack.MySQL, "--clickhouse": stack.ClickHouse} {
		for _, command := range [][]string{{"backup", archive}, {"export", "links"}, {"import", "clicks", log}} {
			harness.Fails(t, typo, stack.Env(), append(command, flag, mistype(address))...)
		}
	}
	harness.Fails(t, typo, stack.Env(), "reset-password", "owner@example.com", "--mysql", mistype(stack.MySQL))
	if _, err := os.Stat(archive); err == nil {
		t.Error("a refused backup left an archive")
	}
}
