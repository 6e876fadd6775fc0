//go:build cluster

package cluster_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/cluster"
	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

func TestMariaDBServesAsTheLinkStore(t *testing.T) {
	t.Parallel()
	mariaDB := privateServer(t, services.MariaDB, services.Options{})
	harness.Must(t, mariaDB.Start())

	t.Run("the store's own tests pass", func(t *testing.T) {
		printed := harness.Tool{Dir: harness.Root(), Env: append(os.Environ(), "HOPTRAIL_MYSQL="+mariaDB.Setting)}.
			Run(t, "go", "test", "-ldflags=-w", "-count=1", "-v", "-tags", "cluster", "-skip", "/sqlite", "./internal/sqlstore")
		if !strings.Contains(printed, "/mysql (") {
			t.Errorf("none ran on the server:\n%s", printed)
		}
	})

	t.Run("an install moves in whole", func(t *testing.T) {
		archive := filepath.Join(t.TempDir(), "backup.zst")
		machine := harness.Prepare(t, "serve", harness.GeoIPFlags(t)...)
		harness.Succeeds(t, "sample data", nil, "demo", "--data", machine.Data, "--clicks", "1000")
		harness.Must(t, machine.Start())
		install := harness.FillInstall(t, machine)
		checkTraffic := harness.BackUpBusy(t, machine.Client, archive)
		machine.Kill()

		stack := cluster.Fresh(t)
		stack.MySQL = mariaDB.Setting + "?ssl-mode=PREFERRED"
		harness.Succeeds(t, "Restored", stack.Env(), "restore", archive)
		c := stack.StartAll(t)
		install.Check(t, c.Client)
		checkTraffic(c.Client)
	})

	harness.Fails(t, "does not support TLS", nil, "reset-password", harness.OwnerEmail, "--mysql", mariaDB.Setting+"?ssl-mode=REQUIRED")
}

func TestEverySSLModeMeansWhatItDoesToMySQLsOwnClients(t *testing.T) {
	t.Parallel()
	var options services.Options
	options.CertFile, options.KeyFile = loopbackCertificate(t)
	otherCA, _ := loopbackCertificate(t)
	// This server refuses a connection that is not encrypted. Its certificate names 127.0.0.1, and not localhost.
	mysql := privateServer(t, services.MySQL, options)
	harness.Must(t, mysql.Start())
	named := "mysql://root@" + mysql.Address + "/hoptrail?"
	unnamed := strings.Replace(named, "127.0.0.1", "localhost", 1)

	stack := cluster.Fresh(t)
	stack.MySQL = named + "ssl-mode=REQUIRED"
	stack.Start(t, "api").SetUp(t)
	reset := func(address string) []string {
		return []string{"reset-password", harness.OwnerEmail, "--mysql", address}
	}
	for _, address := range []string{
		named + "ssl-mode=PREFERRED", unnamed + "sslMode=required",
		unnamed + "ssl-mode=VERIFY_CA&ssl-ca=" + options.CertFile, named + "ssl-mode=VERIFY_IDENTITY&ssl-ca=" + options.CertFile,
	} {
		harness.Succeeds(t, "password", nil, reset(address)...)
	}
	harness.Succeeds(t, "password", []string{"SSL_CERT_FILE=" + options.CertFile}, reset(named+"ssl-mode=VERIFY_IDENTITY")...)
	for address, cause := range map[string]string{
		named + "ssl-mode=DISABLED":                                     "insecure transport",
		named + "ssl-mode=VERIFY_CA":                                    "unknown authority",
		named + "ssl-ca=" + otherCA:                                     "unknown authority",
		named + "ssl-mode=VERIFY_IDENTITY&ssl-ca=" + otherCA:            "unknown authority",
		unnamed + "ssl-mode=VERIFY_IDENTITY&ssl-ca=" + options.CertFile: "wanted to match localhost",
		named + "ssl-mode=VERIFY_CA&ssl-ca=" + options.KeyFile:          "holds no PEM certificate",
		named + "ssl-mode=REQUIRED&tls=false":                           "not both",
		named + "ssl-mode=yes":                                          "must be DISABLED, PREFERRED",
	} {
		harness.Fails(t, cause, nil, reset(address)...)
	}

	stack = cluster.Fresh(t)
	stack.MySQL = strings.Split(stack.MySQL, "?")[0] + "?ssl-mode=DISABLED"
	stack.Start(t, "api").SetUp(t)
}

func TestRedisClusterDrawsAWarningAndLinksWork(t *testing.T) {
	t.Parallel()
	program, err := services.Tool("redis-server")
	harness.Must(t, err)
	address := freeAddress(t)
	background(t, nil, []string{program, "--bind", "127.0.0.1", "--port", portOf(address), "--cluster-enabled", "yes", "--cluster-port", portOf(freeAddress(t))})
	await(t, "Redis listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	stack := cluster.Fresh(t)
	for _, database := range []string{"/0", "/1"} {
		stack.Redis = "redis://" + address + database
		p := stack.Start(t, "serve")
		awaitOutput(t, p, "Redis Cluster is not supported")
		target := "https://example.com" + database
		p.Answers(t, "/"+p.Create(t, harness.Object{"url": target}).Slug, "302 "+target)
		p.Kill()
	}
}

func TestAnAPIStartsWithPortZeroForLinksAndWarns(t *testing.T) {
	t.Parallel()
	p := cluster.Fresh(t).Prepare(t, "api", "--listen", "127.0.0.1:0")
	p.Env = append(p.Env, "HOPTRAIL_BASE_URL=")
	harness.Must(t, p.Start())
	awaitOutput(t, p, "give the true one with --base-url")
	harness.Equal(t, "a short URL", p.Create(t, harness.Object{"url": "https://example.com/", "slug": "a"}).ShortURL, "http://127.0.0.1/a")
}
