//go:build !linux

package doctor

import "errors"

func freeBytes(string) (uint64, error) { return 0, errors.New("it is measured only on Linux") }

func clockState() (synchronised, known bool) { return false, false }
