// Package doctor checks an install from the outside, and says how to mend what is wrong.
package doctor

import (
	"fmt"
	"io"
	"strings"
)

// Report writes each finding as it is made.
type Report struct {
	Out              io.Writer
	faults, warnings int
}

// OK records that a check passed.
func (r *Report) OK(area, format string, args ...any) {
	r.write("ok", area, fmt.Sprintf(format, args...), "")
}

// Warn records something that works, but deserves a look.
func (r *Report) Warn(area, problem, mend string) {
	r.warnings++
	r.write("WARN", area, problem, mend)
}

// Fail records something that does not work.
func (r *Report) Fail(area, problem, mend string) {
	r.faults++
	r.write("FAIL", area, problem, mend)
}

// Server records whether a server answered, and returns that.
func (r *Report) Server(area, name string, err error, mend string) bool {
	if err != nil {
		r.Fail(area, fmt.Sprintf("%s cannot be used: %v", name, err), mend)
		return false
	}
	r.OK(area, "%s answers.", name)
	return true
}

func (r *Report) write(level, area, text, mend string) {
	fmt.Fprintf(r.Out, "%-5s%-13s%s\n", level, area, strings.Join(strings.Fields(text), " "))
	if mend != "" {
		fmt.Fprintf(r.Out, "%18s%s\n", "", mend)
	}
}

// Finish sums the report up, and returns an error if a check failed.
func (r *Report) Finish() error {
	if r.faults > 0 {
		return fmt.Errorf("checks that failed: %d; warnings: %d", r.faults, r.warnings)
	}
	_, err := fmt.Fprintf(r.Out, "\nNo check failed. Warnings: %d.\n", r.warnings)
	return err
}
