package fault

import (
	"slices"
	"strings"
)

// fullDiskTexts are how the system, DuckDB, SQLite, MySQL and ClickHouse say it. Only the system's error has a type that
// can be named without importing a driver.
var fullDiskTexts = []string{"no space left on device", "disk quota exceeded", "database or disk is full", "error 1114 (hy000)", "code: 243,"}

// DiskFull reports whether an error was caused by a full disk.
func DiskFull(err error) bool {
	return err != nil && slices.ContainsFunc(fullDiskTexts, func(text string) bool { return strings.Contains(strings.ToLower(err.Error()), text) })
}
