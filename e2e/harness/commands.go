package harness

import (
	"os/exec"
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

// Tool is the setting in which another program runs. The zero value is the test's own.
type Tool struct {
	Dir string
	// Env, unless it is nil, is the program's whole environment.
	Env []string
}

// Run fails the test unless a program succeeds, and returns its standard output.
func (tool Tool) Run(t testing.TB, command ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = tool.Dir, tool.Env, &complaints
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", command, err, printed, &complaints)
	}
	return string(printed)
}
