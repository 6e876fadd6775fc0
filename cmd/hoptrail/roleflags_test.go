package main

import (
	"io"
	"strings"
	"testing"
)

func TestOneCommandLineStartsEveryRole(t *testing.T) {
	flags := []string{
		"--listen", "127.0.0.1:1", "--base-url", "https://go.example.com", "--trusted-proxies", "10.0.0.0/8", "--initial-api-key", "key",
		"--kafka", "127.0.0.1:1", "--clickhouse", "clickhouse://127.0.0.1:1", "--redis", "redis://127.0.0.1:1", "--code-strategy", "md5",
	}
	for _, role := range []string{"redirector", "collector", "api"} {
		// A role that has read its flags misses the one that was left out.
		err := run(t.Context(), append([]string{role, "--mysql="}, flags...), console{out: io.Discard, err: io.Discard})
		if err == nil || !strings.Contains(err.Error(), "needs --mysql") {
			t.Errorf("%s: got %v, want it to ask for --mysql", role, err)
		}
		err = run(t.Context(), []string{role, "--no-such-flag"}, console{out: io.Discard, err: io.Discard})
		if err == nil || !strings.Contains(err.Error(), "unknown flag") {
			t.Errorf("%s: got %v, want it to refuse a flag that no command has", role, err)
		}
	}
}
