package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by the linker in a release build.
var version string

type versionCommand struct{}

func (versionCommand) Run(term console) error {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	_, err := fmt.Fprintf(term.out, "hoptrail %s %s %s/%s\n", cmp.Or(version, built, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
