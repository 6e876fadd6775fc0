package harness

import (
	"strings"
	"testing"
)

// Finish runs a command to its end, with settings as NAME=value, and returns what it printed and whether it succeeded.
func Finish(t testing.TB, env []string, args ...string) (output string, ok bool) {
	t.Helper()
	cmd, err := Command(args...)
	Must(t, err)
	cmd.Env = append(cmd.Env, env...)
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(printed), err == nil
}

// Succeeds fails the test unless the command succeeds and prints a text.
func Succeeds(t testing.TB, text string, env []string, args ...string) {
	t.Helper()
	if output, ok := Finish(t, env, args...); !ok || !strings.Contains(output, text) {
		t.Fatalf("%v should succeed and print %q:\n%s", args, text, output)
	}
}

// Fails fails the test unless the command fails and prints a text.
func Fails(t testing.TB, text string, env []string, args ...string) {
	t.Helper()
	if output, ok := Finish(t, env, args...); ok || !strings.Contains(output, text) {
		t.Fatalf("%v should fail and print %q:\n%s", args, text, output)
	}
}
