//go:build !unix

package redirector

import "math"

func fileLimit() (int, error) { return math.MaxInt32, nil }
