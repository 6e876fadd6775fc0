package surface

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hoptrail/hoptrail/e2e/harness"
)

var (
	commandInHelp  = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*(?: [a-z][a-z-]*)*)(?: [<\[].*)?$`)
	flagInHelp     = regexp.MustCompile(`(?m)^  (?:-\w, |    )(--[a-z0-9-]+)`)
	variableInHelp = regexp.MustCompile(`\$(HOPTRAIL_\w+)`)
	flagLine       = regexp.MustCompile(`^flag ([a-z -]+) (--[a-z0-9-]+)$`)
)

// commandLine is what a program's help shows.
type commandLine struct {
	program         string
	commands, flags []string
	lines           []string
}

func readCommandLine(t *testing.T, program string) commandLine {
	c := commandLine{program: program}
	for _, found := range commandInHelp.FindAllStringSubmatch(harness.Tool{}.Run(t, program, "--help"), -1) {
		command := found[1]
		c.commands, c.lines = append(c.commands, command), append(c.lines, "command "+command)
		help := harness.Tool{}.Run(t, slices.Concat([]string{program}, strings.Fields(command), []string{"--help"})...)
		for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
			c.flags, c.lines = append(c.flags, flag[1]), append(c.lines, "flag "+command+" "+flag[1])
		}
		for _, variable := range variableInHelp.FindAllStringSubmatch(help, -1) {
			c.lines = append(c.lines, "variable "+command+" "+variable[1])
		}
	}
	slices.Sort(c.flags)
	c.flags = slices.Compact(c.flags)
	return c
}

// accepts reports whether a line names a flag that its command takes. Some are taken and left out of the help.
func (c commandLine) accepts(t *testing.T, line string) bool {
	parts := flagLine.FindStringSubmatch(line)
	if parts == nil || !slices.Contains(c.commands, parts[1]) {
		return false
	}
	// Either the value is refused or the help is printed, so the command never runs.
	cmd := exec.CommandContext(t.Context(), c.program, append(strings.Fields(parts[1]), parts[2]+"=0", "--help")...)
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return !strings.Contains(string(printed), "unknown flag")
}

// hiddenFlags tries every flag on every command.
func (c commandLine) hiddenFlags(t *testing.T) (lines []string) {
	for _, command := range c.commands {
		for _, flag := range c.flags {
			if line := "flag " + command + " " + flag; !slices.Contains(c.lines, line) && c.accepts(t, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
