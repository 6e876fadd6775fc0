//go:build unix

package redirector

import (
	"math"
	"syscall"
)

// fileLimit returns how many files and connections the process may have open.
func fileLimit() (int, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	return int(min(limit.Cur, math.MaxInt32)), err
}
