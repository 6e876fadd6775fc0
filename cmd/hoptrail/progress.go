package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress returns a bar for total things or bytes, or a spinner if total is -1. In a file or a pipe it draws rarely.
func (c console) progress(total int64, label string, bytes bool) *progressbar.ProgressBar {
	every := 10 * time.Second
	if file, ok := c.err.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			every = 100 * time.Millisecond
		}
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(c.err),
		progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(bytes),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(24),
		progressbar.OptionThrottle(every),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(c.err) }),
	)
}
