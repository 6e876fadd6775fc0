package main

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"
)

// row is one line of the table. Only what and figure are needed.
type row struct {
	what     string
	figure   string
	baseline string
	// ratio is what target judges. Say in what which way round it is, unless it is the figure over the baseline.
	ratio  float64
	target target
}

// target is a goal in words, and whether it was met.
type target struct {
	text string
	met  func(ratio float64) bool
}

func atLeast(least float64) target {
	return target{fmt.Sprintf("at least %gx", least), func(ratio float64) bool { return ratio >= least }}
}

func atMost(most float64) target {
	return target{fmt.Sprintf("at most %gx", most), func(ratio float64) bool { return ratio <= most }}
}

// goal is a target that is no ratio, such as "100 MB or less".
func goal(text string, met bool) target { return target{text, func(float64) bool { return met }} }

// printTable writes Markdown that also reads well in a terminal.
func printTable(w io.Writer, rows []row) error {
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	line := func(cells ...any) { fmt.Fprintf(table, "| %s\t| %s\t| %s\t| %s\t| %s\t|\n", cells...) }
	line("What", "Figure", "Baseline", "Ratio", "Target")
	line("---", "---", "---", "---", "---")
	for _, r := range rows {
		ratio, verdict := "", ""
		if r.ratio != 0 {
			ratio = fmt.Sprintf("%.2fx", r.ratio)
		}
		if r.target.met != nil {
			verdict = r.target.text + ": MISSED"
			if r.target.met(r.ratio) {
				verdict = r.target.text + ": met"
			}
		}
		line(r.what, r.figure, r.baseline, ratio, verdict)
	}
	return table.Flush()
}

func showRate(perSecond float64) string { return fmt.Sprintf("%.0f/s", perSecond) }

func showBytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

// showTime keeps three digits.
func showTime(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
