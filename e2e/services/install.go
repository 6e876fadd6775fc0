package services

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

const (
	mysqlPackage      = "mysql-server=8.4.2"
	clickHouseVersion = "26.7.3-stable.1"
	kafkaVersion      = "4.1.1"
)

// toolPackages names the conda-forge package of each program that Tool installs.
var toolPackages = map[string]string{
	"caddy":          "caddy=2.11.2",
	"docker-compose": "docker-compose=5.5.1",
	"mailpit":        "mailpit=1.30.1",
	"nginx":          "nginx",
	"redis-server":   "redis-server=8.8.0",
	"wrk":            "wrk",
}

var (
	//go:embed files/pom.xml
	kafkaPOM []byte
	//go:embed files/clickhouse.c
	clickHouseMain []byte
)

// Tool returns the path of caddy, docker-compose, mailpit, nginx, redis-server or wrk, which it installs unless it is on PATH.
func Tool(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	spec, known := toolPackages[name]
	if !known {
		return "", fmt.Errorf("%s is not on PATH", name)
	}
	return installConda(spec, name)
}

func installConda(spec, program string) (string, error) {
	dir, err := install(strings.ReplaceAll(spec, "=", "-"), func(dir string) error {
		return run("", "micromamba", "create", "--quiet", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge", spec)
	})
	return filepath.Join(dir, "bin", program), err
}

// installKafka returns the class path of Kafka.
func installKafka() (string, error) {
	dir, err := install("kafka-"+kafkaVersion, func(dir string) error {
		if err := write(dir, "pom.xml", string(kafkaPOM)); err != nil {
			return err
		}
		return run(dir, "mvn", "--quiet", "--batch-mode", "-Dkafka.version="+kafkaVersion, "-DoutputDirectory=lib",
			"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies")
	})
	return filepath.Join(dir, "lib", "*"), err
}

func installClickHouse() (string, error) {
	dir, err := install("clickhouse-"+clickHouseVersion, func(dir string) error {
		if err := write(dir, "main.c", string(clickHouseMain)); err != nil {
			return err
		}
		archive := "chdb-lib-linux-x64-gnu-" + clickHouseVersion + ".tgz"
		for _, step := range [][]string{
			{"npm", "pack", "--silent", "@chdb/lib-linux-x64-gnu@" + clickHouseVersion},
			{"tar", "-xzf", archive, "--strip-components=1", "package/libchdb.so"},
			{"cc", "-o", "clickhouse", "main.c", "-L.", "-lchdb", "-ldl", "-Wl,-rpath,$ORIGIN"},
		} {
			if err := run(dir, step...); err != nil {
				return err
			}
		}
		return os.Remove(filepath.Join(dir, archive))
	})
	return filepath.Join(dir, "clickhouse"), err
}

// install has fill make a package's folder, unless an earlier run has finished doing so. HOPTRAIL_TEST_PACKAGES moves
// these folders, so that several checkouts can share them.
func install(name string, fill func(dir string) error) (string, error) {
	root := os.Getenv("HOPTRAIL_TEST_PACKAGES")
	if root == "" {
		root = filepath.Join(harness.Root(), ".cache", "packages")
	}
	dir := filepath.Join(root, name)
	lock := flock.New(dir + ".lock")
	if err := errors.Join(os.MkdirAll(root, 0o755), lock.Lock()); err != nil {
		return "", err
	}
	defer lock.Close()

	// A conda package holds its own path, so the marker names the folder that it is good for.
	if madeAt, _ := os.ReadFile(filepath.Join(dir, ".installed")); string(madeAt) == dir {
		return dir, nil
	}
	fmt.Fprintln(os.Stderr, "installing", name)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", fmt.Errorf("install %s: %w", name, err)
	}
	return dir, write(dir, ".installed", dir)
}

func run(dir string, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command[0], err, output)
	}
	return nil
}

func write(dir, name, content string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)
}
