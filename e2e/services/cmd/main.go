// Command cmd starts or stops the servers that the cluster tests use, and writes their settings to .cache/services.env.
// For the browser tests, it installs Mailpit and prints its path.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hoptrail/hoptrail/e2e/harness"
	"github.com/hoptrail/hoptrail/e2e/services"
)

var servers = []struct {
	name    string
	prepare func(string, services.Options) (*services.Server, error)
}{
	{"mysql", services.MySQL},
	{"kafka", services.Kafka},
	{"clickhouse", services.ClickHouse},
	{"redis", services.Redis},
}

func main() {
	cache := filepath.Join(harness.Root(), ".cache")
	err := errors.New("usage: go run ./e2e/services/cmd start|stop|mailpit")
	switch strings.Join(os.Args[1:], " ") {
	case "start":
		err = start(cache)
	case "stop":
		err = stop(cache)
	case "mailpit":
		var program string
		program, err = services.Tool("mailpit")
		fmt.Println(program)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// start leaves out each server for which the environment already has an address.
func start(cache string) error {
	lines := make([]string, len(servers))
	var group errgroup.Group
	for i, server := range servers {
		group.Go(func() error {
			variable, dir := "HOPTRAIL_"+strings.ToUpper(server.name), filepath.Join(cache, "services", server.name)
			given := os.Getenv(variable)
			// A shell may still hold the settings of an earlier start.
			own, _ := os.ReadFile(filepath.Join(dir, "address"))
			if given != "" && (own == nil || !strings.Contains(given, string(own))) {
				lines[i] = variable + "=" + given + "\n"
				return nil
			}
			s, err := server.prepare(dir, services.Options{})
			if err != nil {
				return err
			}
			lines[i] = variable + "=" + s.Setting + "\n"
			return s.Start()
		})
	}
	if err := errors.Join(group.Wait(), os.MkdirAll(cache, 0o755)); err != nil {
		return err
	}
	fmt.Println("The servers are running. Their settings are in .cache/services.env.")
	return os.WriteFile(filepath.Join(cache, "services.env"), []byte(strings.Join(lines, "")), 0o600)
}

// stop also deletes the servers' data: they are for tests and trials.
func stop(cache string) error {
	var group errgroup.Group
	for _, server := range servers {
		group.Go(func() error { return services.Stop(filepath.Join(cache, "services", server.name)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(cache, "services")), os.RemoveAll(filepath.Join(cache, "services.env")))
}
